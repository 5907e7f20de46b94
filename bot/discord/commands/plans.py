"""/plans."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import partial

import discord
from discord import app_commands

from bot.discord.cards.controls import Action, chosen_values, form_texts
from bot.discord.cards.plans import history_card, plans_card, recurrence, regular_panel
from bot.discord.cards.text import plain
from bot.discord.channels import asker_can_see
from bot.discord.commands.base import Cog, Interaction, at_most, control, editor_of, form_for, server_of, snapshot_of
from bot.discord.commands.who import chosen_people
from bot.discord.drafts import Draft, Purpose
from bot.discord.replies import Reply, show
from bot.services.dinners import defaults, outings, weeklies
from bot.services.servers import stored_server
from core.dinner.model import Dinner
from core.dinner.weekly import Weekly
from core.requests.reading import ParsedRequest
from core.requests.request import ChannelDefaults


async def plans_reply(interaction: Interaction, remark: str = "") -> Reply:
    context, server_id = interaction.client.context, server_of(interaction)
    coming = await _visible(interaction, await outings.coming(context, server_id))
    regulars = await weeklies.editable(context, editor_of(interaction))
    stored = await stored_server(context, server_id)
    usual = stored.defaults_in(interaction.channel_id)
    return plans_card(remark, coming, regulars, usual, stored.spots, stored.settings.miles)


async def tell_regulars(interaction: Interaction, weekly: Weekly, news: str) -> None:
    """Say in its channel, without a ping, what was done to a regular. Others would wait for a card that never came."""
    if weekly.party.members != [interaction.user.id]:
        text = f"{plain(interaction.user.display_name, 24)} {news}: **{recurrence(weekly)}**."
        with suppress(discord.HTTPException):
            await interaction.client.get_partial_messageable(weekly.channel).send(text, silent=True)


async def _uses_miles(interaction: Interaction) -> bool:
    return (await stored_server(interaction.client.context, server_of(interaction))).settings.miles


async def _visible(interaction: Interaction, dinners: Sequence[Dinner]) -> list[Dinner]:
    """A dinner in a private channel or thread stays with those who were at it or can see that."""
    seen = {one for one in {dinner.channel for dinner in dinners} if await asker_can_see(interaction, one)}
    return [dinner for dinner in dinners if dinner.participant(interaction.user.id) or dinner.channel in seen]


class Plans(Cog):
    """The /plans command, and the controls on its cards."""

    @app_commands.command(
        description="Coming dinners, regular meals, this channel's defaults, past outings and who owes what"
    )
    @at_most(20, seconds=60)
    async def plans(self, interaction: Interaction) -> None:
        await show(interaction, await plans_reply(interaction))

    @control(Action.PLANS)
    async def back(self, interaction: Interaction) -> Reply:
        return await plans_reply(interaction)

    @control(Action.HISTORY, per_minute=20)
    async def history(self, interaction: Interaction) -> Reply:
        latest = await outings.latest(self.context, server_of(interaction))
        return history_card(await _visible(interaction, latest), self.context.now())

    @control(Action.REGULAR)
    async def regular(self, interaction: Interaction, weekly_id: int = 0) -> Reply:
        weekly = await weeklies.fetch(
            self.context, editor_of(interaction), weekly_id or int(chosen_values(interaction)[0])
        )
        return regular_panel(weekly, interaction.user.id, await _uses_miles(interaction))

    @control(Action.ASK_EDIT_REGULAR, None)
    async def edit_regular(self, interaction: Interaction, weekly_id: int) -> Reply:
        weekly = await weeklies.fetch(self.context, editor_of(interaction), weekly_id)
        reading = ParsedRequest(
            times=weekly.next_round,
            every_weeks=weekly.every_weeks,
            week_of_month=weekly.week_of_month,
            wishes=list(weekly.request.wishes),
        )
        return form_for(interaction, Draft(Purpose.REGULAR, reading, await _uses_miles(interaction), weekly.id))

    @control(Action.ADD_REGULARS)
    async def add_diners(self, interaction: Interaction, weekly_id: int) -> Reply:
        return await self._change(
            interaction, weekly_id, partial(Weekly.adding, invited=await chosen_people(interaction))
        )

    @control(Action.SKIP_WEEKLY)
    async def skip_date(self, interaction: Interaction, weekly_id: int) -> Reply:
        day = date.fromisoformat(chosen_values(interaction)[0])
        return await self._change(interaction, weekly_id, partial(Weekly.skipping, day=day))

    @control(Action.RESUME)
    async def resume(self, interaction: Interaction, weekly_id: int) -> Reply:
        return await self._change(interaction, weekly_id, Weekly.resumed)

    async def _change(self, interaction: Interaction, weekly_id: int, edit: Callable[[Weekly], Weekly]) -> Reply:
        await weeklies.change(self.context, editor_of(interaction), weekly_id, edit)
        return await self.regular(interaction, weekly_id)

    @control(Action.STOP_WEEKLY)
    async def stop_regular(self, interaction: Interaction, weekly_id: int) -> None:
        weekly = await weeklies.fetch(self.context, editor_of(interaction), weekly_id)
        await self._stop(interaction, weekly_id, for_all=True)
        await tell_regulars(interaction, weekly, "stopped this regular")

    @control(Action.LEAVE_WEEKLY)
    async def leave_regular(self, interaction: Interaction, weekly_id: int) -> None:
        await self._stop(interaction, weekly_id, for_all=False)

    async def _stop(self, interaction: Interaction, weekly_id: int, for_all: bool) -> None:
        votes = await weeklies.stop(self.context, editor_of(interaction), weekly_id, for_all)
        await show(interaction, await plans_reply(interaction, "Its open vote is called off." if votes else ""))
        for dinner in votes:
            await self.bot.notifier.send_due(dinner.server, dinner.id)

    @control(Action.ASK_DEFAULTS, None)
    async def ask_defaults(self, interaction: Interaction) -> Reply:
        usual = (await stored_server(self.context, server_of(interaction))).defaults_in(interaction.channel_id)
        tomorrow = self.context.now().date() + timedelta(days=1)
        times = [datetime.combine(tomorrow, usual.usual_time)] if usual.usual_time else []
        reading = ParsedRequest(times=times, wishes=list(usual.wishes))
        return form_for(interaction, Draft(Purpose.DEFAULTS, reading, await _uses_miles(interaction)))

    @control(Action.CLEAR_DEFAULTS)
    async def clear_defaults(self, interaction: Interaction) -> Reply:
        await defaults.set_defaults(
            self.context, editor_of(interaction), interaction.channel_id or 0, ChannelDefaults()
        )
        return await plans_reply(interaction)

    @control(Action.SPOT, per_minute=30)
    async def name_spot(self, interaction: Interaction) -> Reply:
        typed = form_texts(interaction)
        await snapshot_of(interaction)
        await defaults.name_spot(self.context, editor_of(interaction), typed["name"], typed["address"])
        return await plans_reply(interaction)

    @control(Action.REMOVE_SPOT)
    async def remove_spot(self, interaction: Interaction) -> Reply:
        await defaults.remove_spot(self.context, editor_of(interaction), chosen_values(interaction)[0])
        return await plans_reply(interaction)
