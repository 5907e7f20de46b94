"""/weekly."""

from datetime import date

from discord import app_commands

from bot.discord.cards.controls import Action, chosen_values
from bot.discord.cards.layout import acknowledge, show
from bot.discord.cards.regulars import weeklies_card
from bot.discord.channels import check_can_post
from bot.discord.commands import completions
from bot.discord.commands.base import PRICES, Cog, Interaction, Short, at_most, control, editor_of, is_admin, server_of
from bot.discord.commands.who import find_people
from bot.services.dinners import weeklies
from bot.services.dinners.requests import read_server_request
from bot.services.servers import open_server, settings_of
from core.dinner.model import Dinner
from core.errors import UserError
from core.requests.request import RequestOptions

_STARTED = "Started. I'll post a vote here before each meal."
ALREADY_STANDING = "Not added: some of these diners already have a weekly dinner then. To change it, stop it first."


class Weeklies(Cog):
    """The /weekly commands, and the controls on their list."""

    weekly = app_commands.Group(name="weekly", description="A standing dinner that posts itself")

    @weekly.command(description="Post a dinner in this channel every week")
    @app_commands.describe(
        who="Who, when and what you like: @ben @chi mon-fri 12:15, near the office",
        when="The days and time, such as thu 7pm, mon-fri 12:15 or every other thu",
        near="A restaurant, an address or coordinates",
        within="How far, such as 3, 800 m or 2 mi",
        price="The most to pay",
    )
    @app_commands.choices(price=PRICES)
    @app_commands.autocomplete(near=completions.restaurants)
    @at_most(10, seconds=60)
    async def start(
        self,
        interaction: Interaction,
        who: app_commands.Range[str, 1, 1500],
        when: Short = "",
        near: Short = "",
        within: Short = "",
        price: int | None = None,
    ) -> None:
        await acknowledge(interaction)
        server = await open_server(self.context, server_of(interaction))
        await check_can_post(interaction)
        channel, options = interaction.channel_id or 0, RequestOptions(when, near, within, price, text=who)
        reading = await read_server_request(self.context, server, channel, options)
        coming = await find_people(interaction, reading.said)
        if not coming.party.participants:
            raise UserError(f"Mention the regulars in `who`. {coming.remark}")
        is_new = await weeklies.start(self.context, server, channel, interaction.user.id, coming.party, reading)
        remark = " ".join(filter(None, [_STARTED, coming.remark, reading.remark]))
        await self._show(interaction, remark if is_new else ALREADY_STANDING, server.zone_is_guessed)

    @weekly.command(description="See the weekly dinners, and skip a date, leave or stop one")
    async def stop(self, interaction: Interaction) -> None:
        await acknowledge(interaction)
        await self._show(interaction)

    @control(Action.STOP_WEEKLY)
    async def stop_one(self, interaction: Interaction, weekly_id: str) -> None:
        await interaction.response.defer()
        server, member = server_of(interaction), interaction.user.id
        ended = await weeklies.stop(self.context, server, int(weekly_id), member, is_admin(interaction))
        await self._show_ended(interaction, ended)

    @control(Action.SKIP_WEEKLY)
    async def skip_date(self, interaction: Interaction) -> None:
        [choice] = chosen_values(interaction)
        weekly_id, day, skip = choice.split(":")
        await interaction.response.defer()
        await weeklies.skip(self.context, editor_of(interaction), int(weekly_id), date.fromisoformat(day), bool(skip))
        await self._show(interaction)

    @control(Action.LEAVE_WEEKLY)
    async def leave_one(self, interaction: Interaction) -> None:
        [weekly_id] = chosen_values(interaction)
        await interaction.response.defer()
        ended = await weeklies.leave(self.context, server_of(interaction), int(weekly_id), interaction.user.id)
        await self._show_ended(interaction, ended)

    async def _show_ended(self, interaction: Interaction, votes: list[Dinner]) -> None:
        await self._show(interaction, "Its open vote is called off." if votes else "")
        for dinner in votes:
            await self.bot.notifier.send_due(dinner.server, dinner.id)

    async def _show(self, interaction: Interaction, remark: str = "", zone_is_guessed: bool = False) -> None:
        standing = await weeklies.standing(self.context, server_of(interaction))
        theirs = [weekly for weekly in standing if is_admin(interaction) or weekly.involves(interaction.user.id)]
        miles = (await settings_of(self.context, server_of(interaction))).miles
        await show(interaction, weeklies_card(theirs, interaction.user.id, remark, zone_is_guessed, miles))
