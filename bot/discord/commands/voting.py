"""The controls on a dinner's card."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime

from bot.discord.cards.controls import ID_TIME, Action, chosen_values, custom_id, form_values, text_form
from bot.discord.cards.dinner import more_panel, veto_panel, why_panel
from bot.discord.cards.layout import acknowledge, send_ephemeral, show
from bot.discord.cards.notices import call_off_panel, new_time_panel
from bot.discord.commands.base import Cog, Interaction, control, is_admin, server_of
from bot.discord.commands.who import seats_for, seats_sent_with
from bot.discord.delivery import public_message
from bot.services.dinners import voting
from bot.services.dinners.explanations import explain
from core.errors import UserError
from storage.state.dinners import Dinner


class Voting(Cog):
    @asynccontextmanager
    async def _changing(self, interaction: Interaction, dinner_id: str, done: str = "") -> AsyncIterator[Dinner]:
        """Acknowledge, change, save, then redraw. `done` replaces the private panel that the control was on."""
        await interaction.response.defer()
        pressed = public_message(interaction)
        async with voting.changing(self.context, server_of(interaction), int(dinner_id)) as dinner:
            dinner.message = dinner.message or pressed  # The bot may have died before noting its card.
            yield dinner
        if done and not pressed:
            await show(interaction, done)
        await self.bot.notifier.update(dinner, interaction)

    async def _fetch(self, interaction: Interaction, dinner_id: str) -> Dinner:
        return await voting.fetch(self.context, server_of(interaction), int(dinner_id))

    @control(Action.SEAT)
    async def seat(self, interaction: Interaction, dinner_id: str) -> None:
        seats = [seat for user in chosen_values(interaction) for seat in seats_sent_with(interaction, int(user)) or ()]
        async with self._changing(interaction, dinner_id) as dinner:
            await voting.seat_party(self.context, dinner, interaction.user.id, seats)

    @control(Action.VOTE)
    async def vote(self, interaction: Interaction, dinner_id: str, offer: str) -> None:
        async with self._changing(interaction, dinner_id) as dinner:
            await voting.vote(self.context, dinner, interaction.user.id, int(offer))

    @control(Action.WHY)
    async def why(self, interaction: Interaction, dinner_id: str) -> None:
        await acknowledge(interaction)
        dinner = await self._fetch(interaction, dinner_id)
        await show(interaction, why_panel(await explain(self.context, dinner, interaction.user.id), dinner.source))

    @control(Action.ASK_VETO)
    async def ask_veto(self, interaction: Interaction, dinner_id: str) -> None:
        dinner = await self._fetch(interaction, dinner_id)
        voting.voter(dinner, interaction.user.id)
        if not dinner.picks:
            raise UserError("There is nothing left to veto.")
        await send_ephemeral(interaction, veto_panel(dinner))

    @control(Action.VETO)
    async def veto(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(
            interaction, dinner_id, "Off the list. `/place veto` rules a place out for good."
        ) as dinner:
            await voting.veto(self.context, dinner, interaction.user.id, [*map(int, chosen_values(interaction))])

    @control(Action.JOIN)
    async def join(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(interaction, dinner_id) as dinner:
            await voting.join(self.context, dinner, *seats_for([interaction.user]))

    @control(Action.LEAVE)
    async def leave(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(interaction, dinner_id, "You have left this dinner.") as dinner:
            await voting.leave(self.context, dinner, interaction.user.id)

    @control(Action.DECIDE)
    async def decide(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(interaction, dinner_id) as dinner:
            await voting.decide_now(self.context, dinner, interaction.user.id)

    @control(Action.MORE)
    async def more(self, interaction: Interaction, dinner_id: str) -> None:
        dinner = await self._fetch(interaction, dinner_id)
        if not is_admin(interaction):
            voting.check_steering(dinner, interaction.user.id)
        await send_ephemeral(interaction, more_panel(dinner))

    @control(Action.MORE_PICKS)
    async def more_picks(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(interaction, dinner_id, "There are new picks on the card.") as dinner:
            await voting.more_picks(self.context, dinner, interaction.user.id)

    @control(Action.ASK_TIME)
    async def ask_time(self, interaction: Interaction, dinner_id: str) -> None:
        voting.check_steering(await self._fetch(interaction, dinner_id), interaction.user.id)
        modal = text_form("Change the time", custom_id(Action.TIME, dinner_id), "When?", "8pm, tomorrow, fri 19:30")
        await interaction.response.send_modal(modal)

    @control(Action.TIME)
    async def confirm_time(self, interaction: Interaction, dinner_id: str) -> None:
        dinner, member = await self._fetch(interaction, dinner_id), interaction.user.id
        at = await voting.read_time(self.context, dinner, member, *form_values(interaction)["text"])
        if voting.concerns_others(dinner, member):
            await send_ephemeral(interaction, new_time_panel(dinner, at))
        else:
            await self.change_time(interaction, dinner_id, f"{at:{ID_TIME}}")

    @control(Action.CHANGE_TIME)
    async def change_time(self, interaction: Interaction, dinner_id: str, at: str) -> None:
        async with self._changing(interaction, dinner_id, "The card has the new time.") as dinner:
            await voting.change_time(self.context, dinner, interaction.user.id, datetime.fromisoformat(at))

    @control(Action.LOOSEN)
    async def loosen(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(interaction, dinner_id) as dinner:
            await voting.loosen(self.context, dinner, interaction.user.id)

    @control(Action.CANCEL)
    async def confirm_cancel(self, interaction: Interaction, dinner_id: str) -> None:
        dinner, member = await self._fetch(interaction, dinner_id), interaction.user.id
        announcement = public_message(interaction) if dinner.winner else None
        voting.check_cancelling(dinner, member, is_admin(interaction), announcement, self.context.now())
        if dinner.winner or voting.concerns_others(dinner, member):
            await send_ephemeral(interaction, call_off_panel(dinner, announcement))
        else:
            await self.call_off(interaction, dinner_id)

    @control(Action.CALL_OFF)
    async def call_off(self, interaction: Interaction, dinner_id: str, announcement: str = "0") -> None:
        async with self._changing(interaction, dinner_id, "The dinner is called off.") as dinner:
            member, now = interaction.user.id, self.context.now()
            voting.cancel(dinner, member, is_admin(interaction), int(announcement) or None, now)
