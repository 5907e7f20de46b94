"""/dinner."""

from functools import partial

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.discord.cards.dinner import dinner_card
from bot.discord.cards.layout import acknowledge, show
from bot.discord.commands import completions
from bot.discord.commands.base import PRICES, Cog, Interaction, Short, at_most, server_of
from bot.discord.commands.who import find_people
from bot.services.dinners import lifecycle
from bot.services.dinners.requests import read_server_request
from bot.services.servers import open_server
from core.dinner.events import card_shown
from core.dinner.model import Dinner
from core.requests.request import MAX_DINERS, RequestOptions

_ONE_MEAL = "This is one meal. /weekly start makes it repeat."


class DinnerCommand(Cog):
    """The /dinner command."""

    @app_commands.command(description="Pick where to eat, and put it to a vote")
    @app_commands.describe(
        who="Who, and what you like: @ben @chi fri 7, cheap, not pizza. Or: me, again, pick",
        when="7, 19:30, tomorrow, fri 8pm, lunch, now. The next dinner time if left out",
        near="A restaurant, an address or coordinates",
        within="How far, such as 3, 800 m or 2 mi",
        price="The most to pay",
        cuisine="One or more, such as thai, sushi",
        craving="A dish, such as ramen",
        guests="How many are coming who are not in this server",
        deadline="Minutes until the vote closes. An hour before the meal if left out",
    )
    @app_commands.choices(price=PRICES)
    @app_commands.autocomplete(near=completions.restaurants, cuisine=completions.cuisines, craving=completions.dishes)
    @at_most(20, seconds=60)
    async def dinner(
        self,
        interaction: Interaction,
        who: app_commands.Range[str, 1, 1500],
        when: Short = "",
        near: Short = "",
        within: Short = "",
        price: int | None = None,
        cuisine: Short = "",
        craving: Short = "",
        guests: app_commands.Range[int, 0, MAX_DINERS] = 0,
        deadline: app_commands.Range[int, 1, 10080] = 0,
    ) -> None:
        await acknowledge(interaction, public=True)
        options = RequestOptions(when, near, within, price, cuisine, craving, who, deadline)
        context, dinner = self.context, await self._start(interaction, options, guests, deadline)
        message: discord.InteractionMessage | None = None
        try:
            message = await show(interaction, dinner_card(dinner))
        finally:
            shown = partial(card_shown, message_id=message.id if message else None)
            await lifecycle.apply(context, dinner.server, dinner.id, shown)
        await context.after_rankings()  # In a rush, the others' cards come before this one's ping.
        await self.bot.notifier.send_due(dinner.server, dinner.id, interaction)

    async def _start(self, interaction: Interaction, options: RequestOptions, guests: int, deadline: int) -> Dinner:
        context, host, channel = self.context, interaction.user.id, interaction.channel_id or 0
        server = await open_server(context, server_of(interaction), needs_places=False)
        reading = await read_server_request(context, server, channel, options)
        coming = await find_people(interaction, reading.said)
        party = replace(coming.party, guests=guests or coming.party.guests)
        remark = " ".join(filter(None, [coming.remark, reading.remark, _ONE_MEAL * bool(reading.said.every_weeks)]))
        return await lifecycle.start(
            context, server, channel, host, party, reading.request, deadline, remark, reading.alternatives
        )
