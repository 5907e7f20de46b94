"""The controls on a dinner's card."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.cogs.base import Cog, Interaction, control, is_admin, server_of
from bot.cogs.who import seats_for, seats_sent_with
from bot.services import dinners
from bot.services.explanations import explain
from bot.views.ballot import more_panel, veto_panel, why_panel
from bot.views.cards import acknowledge, show, whisper
from bot.views.controls import Action, chosen_values, custom_id, form_values, text_form
from core.errors import UserError
from storage.state.dinners import Dinner, Stage


class Voting(Cog):
    @asynccontextmanager
    async def _changing(self, interaction: Interaction, dinner_id: str, done: str = "") -> AsyncIterator[Dinner]:
        """Acknowledge, change, save, then redraw. `done` replaces the private panel that the control was on."""
        await interaction.response.defer()
        async with dinners.changing(self.context, server_of(interaction), int(dinner_id)) as dinner:
            yield dinner
        if done and interaction.message and interaction.message.flags.ephemeral:
            await show(interaction, done)
        await self.bot.herald.update(dinner, interaction)

    async def _fetch(self, interaction: Interaction, dinner_id: str) -> Dinner:
        return await dinners.fetch(self.context, server_of(interaction), int(dinner_id))

    @control(Action.SEAT)
    async def seat(self, interaction: Interaction, dinner_id: str) -> None:
        seats = [seat for user in chosen_values(interaction) for seat in seats_sent_with(interaction, int(user)) or ()]
        async with self._changing(interaction, dinner_id) as dinner:
            await dinners.seat_party(self.context, dinner, interaction.user.id, seats)
        await self.bot.herald.invite(dinner, interaction.followup.send, but=interaction.user.id)

    @control(Action.VOTE)
    async def vote(self, interaction: Interaction, dinner_id: str, offer: str) -> None:
        async with self._changing(interaction, dinner_id) as dinner:
            await dinners.vote(self.context, dinner, interaction.user.id, int(offer))

    @control(Action.WHY)
    async def why(self, interaction: Interaction, dinner_id: str) -> None:
        await acknowledge(interaction)
        dinner = await self._fetch(interaction, dinner_id)
        await show(interaction, why_panel(await explain(self.context, dinner, interaction.user.id), dinner.source))

    @control(Action.ASK_VETO)
    async def ask_veto(self, interaction: Interaction, dinner_id: str) -> None:
        dinner = await self._fetch(interaction, dinner_id)
        dinners.voter(dinner, interaction.user.id)
        if not dinner.picks:
            raise UserError("There is nothing left to veto.")
        await whisper(interaction, veto_panel(dinner))

    @control(Action.VETO)
    async def veto(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(
            interaction, dinner_id, "Off the list. `/place veto` rules a place out for good."
        ) as dinner:
            await dinners.veto(self.context, dinner, interaction.user.id, [*map(int, chosen_values(interaction))])

    @control(Action.JOIN)
    async def join(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(interaction, dinner_id) as dinner:
            await dinners.join(self.context, dinner, *seats_for([interaction.user]))

    @control(Action.LEAVE)
    async def leave(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(interaction, dinner_id, "You have left this dinner.") as dinner:
            await dinners.leave(self.context, dinner, interaction.user.id)

    @control(Action.DECIDE)
    async def decide(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(interaction, dinner_id) as dinner:
            await dinners.decide_now(self.context, dinner, interaction.user.id)

    @control(Action.MORE)
    async def more(self, interaction: Interaction, dinner_id: str) -> None:
        dinner = await self._fetch(interaction, dinner_id)
        if not is_admin(interaction):
            dinners.check_steering(dinner, interaction.user.id)
        await whisper(interaction, more_panel(dinner))

    @control(Action.MORE_PICKS)
    async def more_picks(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(interaction, dinner_id, "There are new picks on the card.") as dinner:
            await dinners.more_picks(self.context, dinner, interaction.user.id)

    @control(Action.ASK_TIME)
    async def ask_time(self, interaction: Interaction, dinner_id: str) -> None:
        dinners.check_steering(await self._fetch(interaction, dinner_id), interaction.user.id)
        modal = text_form("Change the time", custom_id(Action.TIME, dinner_id), "When?", "8pm, tomorrow, fri 19:30")
        await interaction.response.send_modal(modal)

    @control(Action.TIME)
    async def change_time(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(interaction, dinner_id, "The card has the new time.") as dinner:
            await dinners.change_time(self.context, dinner, interaction.user.id, *form_values(interaction)["text"])

    @control(Action.LOOSEN)
    async def loosen(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(interaction, dinner_id) as dinner:
            await dinners.loosen(self.context, dinner, interaction.user.id)

    @control(Action.CANCEL)
    async def cancel(self, interaction: Interaction, dinner_id: str) -> None:
        async with self._changing(interaction, dinner_id, "The dinner is called off.") as dinner:
            # Otherwise the decision's own message would go on telling people to come.
            if dinner.stage is Stage.ANNOUNCED and interaction.message and interaction.message.flags.ephemeral:
                raise UserError("This dinner has since been decided. Press Call off under the decision.")
            dinners.cancel(dinner, interaction.user.id, is_admin(interaction))
