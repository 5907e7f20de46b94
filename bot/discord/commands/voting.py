"""The controls on a dinner's card."""

from datetime import datetime
from functools import partial

from msgspec.structs import replace

from bot.discord.cards.controls import ID_TIME, Action, chosen_values, custom_id, form_values, text_form
from bot.discord.cards.dinner import more_panel, veto_panel, why_panel
from bot.discord.cards.layout import acknowledge, confirm, defer, send_ephemeral, show
from bot.discord.cards.notices import call_off_panel, new_time_panel
from bot.discord.cards.scheduling import times_chosen
from bot.discord.cards.suggestion import added_notice, new_place_chosen, suggestion_form, which_place_panel
from bot.discord.commands.base import Cog, Interaction, control, editor_of, is_admin, server_of
from bot.discord.commands.who import participants_sent_with
from bot.discord.delivery import public_message
from bot.discord.members import participants_for
from bot.services.dinners import lifecycle, member_suggestions
from bot.services.dinners.explanations import explain
from bot.services.places.resolving import NewPlace, Resolved, WhichPlace
from core.dinner import rules, scheduling, voting
from core.dinner.change import Change, Transition
from core.dinner.model import Dinner
from core.errors import UserError
from core.requests.reading import read_time


class Voting(Cog):
    """Turns each press on a dinner's card into a transition."""

    async def _apply(self, interaction: Interaction, dinner_id: str, transition: Transition, done: str = "") -> None:
        """Acknowledge, change, save, then redraw. `done` replaces the private panel that the control was on."""
        await defer(interaction)
        server_id, pressed = server_of(interaction), public_message(interaction)

        def on_this_card(dinner: Dinner) -> Change:
            """Note the card first, in case the bot died before doing so."""
            return transition(replace(dinner, message=dinner.message or pressed))

        await lifecycle.apply(self.context, server_id, int(dinner_id), on_this_card)
        if done and not pressed:
            await confirm(interaction, done)
        await self.bot.notifier.send_due(server_id, int(dinner_id), interaction, redraw=True)

    async def _fetch(self, interaction: Interaction, dinner_id: str) -> Dinner:
        return await lifecycle.fetch(self.context, server_of(interaction), int(dinner_id))

    async def _local_time(self, interaction: Interaction) -> datetime:
        """Return the server's time. That may load its model, so the press is acknowledged first."""
        await defer(interaction)
        return await lifecycle.local_time(self.context, server_of(interaction))

    @control(Action.CHOOSE_DINERS)
    async def choose_party(self, interaction: Interaction, dinner_id: str) -> None:
        users = map(int, chosen_values(interaction))
        chosen = [one for user in users for one in participants_sent_with(interaction, user) or ()]
        await self._apply(
            interaction, dinner_id, lambda dinner: voting.choose_party(dinner, interaction.user.id, chosen)
        )

    @control(Action.CAN_MAKE)
    async def say_which_days(self, interaction: Interaction, dinner_id: str) -> None:
        member, now = interaction.user.id, await self._local_time(interaction)
        times = times_chosen(chosen_values(interaction))
        await self._apply(interaction, dinner_id, lambda dinner: scheduling.answer(dinner, member, times, now))

    @control(Action.CHOOSE_DAY)
    async def choose_day(self, interaction: Interaction, dinner_id: str) -> None:
        member, now = interaction.user.id, await self._local_time(interaction)
        await self._apply(interaction, dinner_id, lambda dinner: scheduling.choose_now(dinner, member, now))

    @control(Action.VOTE)
    async def vote(self, interaction: Interaction, dinner_id: str, number: str) -> None:
        await self._apply(interaction, dinner_id, lambda dinner: voting.vote(dinner, interaction.user.id, int(number)))

    @control(Action.WHY)
    async def why(self, interaction: Interaction, dinner_id: str) -> None:
        await acknowledge(interaction)
        dinner = await self._fetch(interaction, dinner_id)
        await show(interaction, why_panel(await explain(self.context, dinner, interaction.user.id), dinner.card.source))

    @control(Action.ASK_VETO)
    async def ask_veto(self, interaction: Interaction, dinner_id: str) -> None:
        dinner = await self._fetch(interaction, dinner_id)
        rules.check_voter(dinner, interaction.user.id)
        if not dinner.picks:
            raise UserError("There is nothing left to veto.")
        await send_ephemeral(interaction, veto_panel(dinner))

    @control(Action.VETO)
    async def veto(self, interaction: Interaction, dinner_id: str) -> None:
        numbers = [*map(int, chosen_values(interaction))]
        done = "Off the list. `/place veto` rules a place out for good."
        await self._apply(
            interaction, dinner_id, lambda dinner: voting.veto(dinner, interaction.user.id, numbers), done
        )

    @control(Action.ASK_SUGGESTION)
    async def ask_suggestion(self, interaction: Interaction, dinner_id: str) -> None:
        voting.check_suggesting(await self._fetch(interaction, dinner_id), interaction.user.id)
        await interaction.response.send_modal(suggestion_form(int(dinner_id)))

    @control(Action.SUGGEST)
    async def suggest_typed(self, interaction: Interaction, dinner_id: str) -> None:
        await interaction.response.defer()
        dinner, text = await self._fetch(interaction, dinner_id), "".join(form_values(interaction)["text"])
        found = await member_suggestions.find(self.context, dinner, interaction.user.id, text)
        await self._suggest(interaction, dinner, found)

    @control(Action.SUGGEST_CHOSEN)
    async def suggest_chosen(self, interaction: Interaction, dinner_id: str, position: str = "") -> None:
        await interaction.response.defer()
        dinner, [value] = await self._fetch(interaction, dinner_id), chosen_values(interaction)
        new = new_place_chosen(value, position)
        found = new or await member_suggestions.find_chosen(self.context, dinner, interaction.user.id, value)
        await self._suggest(interaction, dinner, found)

    async def _suggest(self, interaction: Interaction, dinner: Dinner, found: Resolved) -> None:
        if isinstance(found, WhichPlace):
            await send_ephemeral(interaction, which_place_panel(dinner.id, found))
            return
        place, notice = found, ""
        if isinstance(place, NewPlace):
            place = await member_suggestions.add(self.context, dinner, editor_of(interaction), place)
            notice = added_notice(place)
        transition = partial(voting.suggest, member=interaction.user.id, place_id=place.id)
        await self._apply(interaction, str(dinner.id), transition, notice or "It is on the card.")
        if notice and public_message(interaction):
            await send_ephemeral(interaction, notice)

    @control(Action.JOIN)
    async def join(self, interaction: Interaction, dinner_id: str) -> None:
        await self._apply(
            interaction, dinner_id, lambda dinner: voting.join(dinner, *participants_for([interaction.user]))
        )

    @control(Action.LEAVE)
    async def leave(self, interaction: Interaction, dinner_id: str) -> None:
        done = "You have left this dinner."
        await self._apply(interaction, dinner_id, lambda dinner: voting.leave(dinner, interaction.user.id), done)

    @control(Action.DECIDE)
    async def decide(self, interaction: Interaction, dinner_id: str) -> None:
        done = "Done. The result is in the channel."
        await self._apply(interaction, dinner_id, lambda dinner: voting.decide_now(dinner, interaction.user.id), done)

    @control(Action.MORE)
    async def more(self, interaction: Interaction, dinner_id: str) -> None:
        dinner = await self._fetch(interaction, dinner_id)
        if not is_admin(interaction):
            rules.check_host_or_voter(dinner, interaction.user.id)
        await send_ephemeral(interaction, more_panel(dinner, interaction.user.id, is_admin(interaction)))

    @control(Action.MORE_PICKS)
    async def more_picks(self, interaction: Interaction, dinner_id: str) -> None:
        done = "There are new picks on the card."
        await self._apply(interaction, dinner_id, lambda dinner: voting.more_picks(dinner, interaction.user.id), done)

    @control(Action.ASK_TIME)
    async def ask_time(self, interaction: Interaction, dinner_id: str) -> None:
        rules.check_host_or_voter(await self._fetch(interaction, dinner_id), interaction.user.id)
        modal = text_form("Change the time", custom_id(Action.TIME, dinner_id), "When?", "8pm, tomorrow, fri 19:30")
        await interaction.response.send_modal(modal)

    @control(Action.TIME)
    async def confirm_time(self, interaction: Interaction, dinner_id: str) -> None:
        dinner, member = await self._fetch(interaction, dinner_id), interaction.user.id
        rules.check_host_or_voter(dinner, member)
        [when], now = form_values(interaction)["text"], await self._local_time(interaction)
        at = read_time(when, now, instead_of=dinner.request.at)
        if rules.concerns_others(dinner, member):
            await send_ephemeral(interaction, new_time_panel(dinner, at))
        else:
            await self.change_time(interaction, dinner_id, f"{at:{ID_TIME}}")

    @control(Action.CHANGE_TIME)
    async def change_time(self, interaction: Interaction, dinner_id: str, at: str) -> None:
        member, now = interaction.user.id, await self._local_time(interaction)
        done = "The card has the new time."
        await self._apply(
            interaction,
            dinner_id,
            lambda dinner: voting.change_time(dinner, member, datetime.fromisoformat(at), now),
            done,
        )

    @control(Action.LOOSEN)
    async def loosen(self, interaction: Interaction, dinner_id: str) -> None:
        now = await self._local_time(interaction)
        await self._apply(interaction, dinner_id, lambda dinner: voting.loosen(dinner, interaction.user.id, now))

    @control(Action.CANCEL)
    async def confirm_cancel(self, interaction: Interaction, dinner_id: str) -> None:
        dinner, member = await self._fetch(interaction, dinner_id), interaction.user.id
        announcement = public_message(interaction) if dinner.winner else None
        rules.check_cancelling(dinner, member, is_admin(interaction), announcement, self.context.now())
        if dinner.winner or rules.concerns_others(dinner, member):
            await send_ephemeral(interaction, call_off_panel(dinner, announcement))
        else:
            await self.call_off(interaction, dinner_id)

    @control(Action.CALL_OFF)
    async def call_off(self, interaction: Interaction, dinner_id: str, announcement: str = "0") -> None:
        member, admin = interaction.user.id, is_admin(interaction)
        done = "The dinner is called off."
        await self._apply(
            interaction,
            dinner_id,
            lambda dinner: voting.cancel(dinner, member, admin, int(announcement) or None, self.context.now()),
            done,
        )
