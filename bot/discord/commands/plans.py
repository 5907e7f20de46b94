"""The controls on a dinner's decision."""

from collections.abc import Callable
from datetime import datetime

from msgspec.structs import replace

from bot.discord.cards.controls import Action, custom_id, form_values, text_form
from bot.discord.cards.layout import confirm, defer, send_ephemeral
from bot.discord.cards.plans import move_panel, plan_panel, switch_panel
from bot.discord.commands.base import Cog, Interaction, control, server_of
from bot.discord.delivery import public_message
from bot.discord.members import participants_for
from bot.services.dinners import lifecycle
from bot.services.dinners.plans import opening_of_picks
from core.dinner import plans
from core.dinner.change import Change
from core.dinner.model import Dinner
from core.errors import UserError
from core.requests.reading import read_time

Press = Callable[[Dinner, int, datetime], Change]
"""A transition, given the member who pressed and the time."""


class Plans(Cog):
    """Turns each press under a decision into a transition."""

    async def _save(self, interaction: Interaction, dinner_id: str, press: Press) -> Dinner:
        await defer(interaction)

        def on_this_decision(dinner: Dinner) -> Change:
            """Note the decision's message first, in case the bot died before doing so."""
            dinner = replace(dinner, announcement=dinner.announcement or public_message(interaction))
            return press(dinner, interaction.user.id, self.context.now())

        return await lifecycle.apply(self.context, server_of(interaction), int(dinner_id), on_this_decision)

    async def _apply(self, interaction: Interaction, dinner_id: str, press: Press, done: str = "") -> None:
        """Save the change and redraw. `done` replaces the private panel that the control was on."""
        dinner = await self._save(interaction, dinner_id, press)
        if done and not public_message(interaction):
            await confirm(interaction, done)
        await self.bot.notifier.send_due(dinner.server, dinner.id, interaction, redraw=True)

    async def _fetch_for_host(self, interaction: Interaction, dinner_id: str) -> Dinner:
        dinner = await lifecycle.fetch(self.context, server_of(interaction), int(dinner_id))
        plans.check_in_charge(dinner, interaction.user.id, self.context.now())
        return dinner

    @control(Action.JOIN_MEAL)
    async def join(self, interaction: Interaction, dinner_id: str) -> None:
        [newcomer] = participants_for([interaction.user])
        await self._apply(interaction, dinner_id, lambda dinner, _, now: plans.join(dinner, newcomer, now))

    @control(Action.BOOKED)
    async def note_booking(self, interaction: Interaction, dinner_id: str, undo: str = "") -> None:
        def press(dinner: Dinner, member: int, now: datetime) -> Change:
            return plans.note_booking(dinner, member, not undo, now)

        await self._apply(interaction, dinner_id, press, "The decision no longer says that a table is booked.")

    @control(Action.PLAN)
    async def more(self, interaction: Interaction, dinner_id: str) -> None:
        def look(dinner: Dinner, member: int, now: datetime) -> Change:
            plans.check_involved(dinner, member, now)
            return Change(dinner)

        dinner = await self._save(interaction, dinner_id, look)
        await send_ephemeral(interaction, plan_panel(dinner, interaction.user.id))

    @control(Action.DROP_OUT)
    async def drop_out(self, interaction: Interaction, dinner_id: str) -> None:
        await self._apply(interaction, dinner_id, plans.drop_out, "You have dropped out.")

    @control(Action.GUEST)
    async def count_guest(self, interaction: Interaction, dinner_id: str, fewer: str = "") -> None:
        press = plans.remove_guest if fewer else plans.add_guest
        await self._apply(interaction, dinner_id, press, "The decision has the new head count.")

    @control(Action.ASK_MOVE)
    async def ask_time(self, interaction: Interaction, dinner_id: str) -> None:
        await self._fetch_for_host(interaction, dinner_id)
        modal = text_form("Change the time", custom_id(Action.MOVE_TO, dinner_id), "When?", "8pm, tomorrow, fri 19:30")
        await interaction.response.send_modal(modal)

    @control(Action.MOVE_TO)
    async def confirm_time(self, interaction: Interaction, dinner_id: str) -> None:
        await interaction.response.defer()
        dinner, [when] = await self._fetch_for_host(interaction, dinner_id), form_values(interaction)["text"]
        at = read_time(when, await lifecycle.local_time(self.context, dinner.server), instead_of=dinner.request.at)
        opening = await opening_of_picks(self.context, dinner, at)
        is_shut = dinner.winner is not None and opening.get(dinner.winner.place_id) is False
        await send_ephemeral(interaction, move_panel(dinner, at, is_shut))

    @control(Action.MOVE)
    async def move(self, interaction: Interaction, dinner_id: str, when: str) -> None:
        await interaction.response.defer()
        dinner, at = await self._fetch_for_host(interaction, dinner_id), datetime.fromisoformat(when)
        zone = (await lifecycle.local_time(self.context, dinner.server)).tzinfo
        opening = await opening_of_picks(self.context, dinner, at)

        def press(dinner: Dinner, member: int, now: datetime) -> Change:
            return plans.move(dinner, member, at, opening, now.astimezone(zone))

        await self._apply(interaction, dinner_id, press, "The decision has the new time.")

    @control(Action.ASK_SWITCH)
    async def confirm_switch(self, interaction: Interaction, dinner_id: str) -> None:
        dinner = await self._fetch_for_host(interaction, dinner_id)
        if (other := plans.runner_up(dinner)) is None:
            raise UserError("No other pick is left. Call this dinner off, and start another with `/dinner`.")
        await send_ephemeral(interaction, switch_panel(dinner, other))

    @control(Action.SWITCH)
    async def switch(self, interaction: Interaction, dinner_id: str, number: str) -> None:
        def press(dinner: Dinner, member: int, now: datetime) -> Change:
            return plans.switch(dinner, member, int(number), now)

        await self._apply(interaction, dinner_id, press, "The decision has the new place.")
