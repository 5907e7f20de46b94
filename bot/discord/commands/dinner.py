"""The controls on a dinner's card and on its decision. Each either opens a panel or a form, or changes the dinner."""

from datetime import datetime
from functools import partial
from typing import Any

from discord import ui
from msgspec.structs import replace

from bot.discord.cards import panels
from bot.discord.cards.controls import ID_TIME, Action, chosen_values, form_texts
from bot.discord.cards.forms import one_line_form
from bot.discord.cards.layout import Card
from bot.discord.cards.scheduling import times_chosen
from bot.discord.commands.base import Cog, Interaction, actor_of, control, dinner_of, routed, server_of
from bot.discord.commands.which_place import with_place
from bot.discord.commands.who import chosen_people
from bot.discord.delivery import public_message
from bot.discord.members import participants_for
from bot.discord.replies import Reply, acknowledge, confirm, defer_if_slow, is_on_private_card, send_ephemeral, show
from bot.services.dinners import lifecycle
from bot.services.dinners.picks import explain
from bot.services.servers import follow_places
from core.dinner import party, plans, rules, scheduling, voting
from core.dinner.change import Change
from core.dinner.model import Dinner
from core.errors import UserError
from core.requests.forms import read_time

_OPENERS = (
    Action.MORE,
    Action.ASK_VETO,
    Action.ASK_SUGGESTION,
    Action.ASK_TIME,
    Action.ASK_SWITCH,
    Action.ASK_ELSEWHERE,
    Action.CANCEL,
)
_CHANGES = {
    Action.CAN_MAKE: "Done.",
    Action.CHOOSE_DAY: "Done.",
    Action.VOTE: "Done.",
    Action.LOOSEN: "Done.",
    Action.JOIN: "Done.",
    Action.LEAVE: "Done.",
    Action.SEATS: "The seats have been changed.",
    Action.INVITE: "The card has the new diners. Anyone who is in stays.",
    Action.GUEST: "The head count has been changed. Any bill stays as it is until whoever paid changes it.",
    Action.VETO: "Off the list. Veto, on its card in `/place`, rules it out for good.",
    Action.SUGGEST: "It is on the card.",
    Action.MORE_PICKS: "There are new picks on the card.",
    Action.DECIDE: "Done. The result is in the channel.",
    Action.CHANGE_TIME: "It has the new time.",
    Action.BOOKED: "The decision shows it.",
    Action.SWITCH: "The decision has the new place.",
    Action.CALL_OFF: "The dinner is called off.",
}
"""The controls that change a dinner, each with the words that then replace the private panel that it was on."""


class DinnerControls(Cog):
    """Answers the presses on a dinner."""

    async def cog_load(self) -> None:
        self.bot.controls |= {action: routed(partial(self._open, action), None) for action in _OPENERS}
        self.bot.controls |= {action: routed(partial(self._change, action)) for action in _CHANGES}
        await super().cog_load()  # A method below takes the place of either.

    async def _open(self, action: Action, interaction: Interaction, dinner: Dinner) -> None:
        """Open a panel or a form. It needs no area, which could take longer to load than Discord waits."""
        opened = _opened_by(action, interaction, dinner, self.context.now())
        if isinstance(opened, ui.Modal):
            await show(interaction, opened)
        elif opened:
            await send_ephemeral(interaction, opened)
        else:
            defer_if_slow(interaction)
            await self._change(Action.CALL_OFF, interaction, dinner)

    async def _change(self, action: Action, interaction: Interaction, dinner: Dinner, argument: Any = "") -> None:
        """Change, save, then redraw."""
        now = await lifecycle.local_time(self.context, dinner)

        def transition(dinner: Dinner) -> Change:
            # The bot may have died before it noted which message this is.
            if pressed := public_message(interaction):
                decision = pressed if interaction.message and interaction.message.embeds else None
                dinner = replace(
                    dinner, message=dinner.message or pressed, announcement=dinner.announcement or decision
                )
            return _changed_by(action, interaction, dinner, now, argument)

        changed = await lifecycle.apply(self.context, dinner.server, dinner.id, transition)
        if is_on_private_card(interaction):
            await confirm(interaction, _CHANGES[action])
        await self.bot.notifier.send_due(dinner.server, dinner.id, interaction, redraw=True)
        waiting = changed.party.waiting.members
        if action in (Action.JOIN, Action.VOTE, Action.CAN_MAKE) and interaction.user.id in waiting:
            number = waiting.index(interaction.user.id) + 1
            await send_ephemeral(
                interaction, f"It is full. You are number {number} on the waiting list, and I'll tell you of a seat."
            )

    @control(Action.WHY, acknowledge)
    async def for_me(self, interaction: Interaction, dinner_id: int) -> Reply:
        await follow_places(self.context, server_of(interaction))
        dinner = await dinner_of(interaction, dinner_id)
        return panels.for_me_panel(dinner, await explain(self.context, dinner, interaction.user.id))

    @control(Action.SUGGEST, per_minute=20)
    async def suggest(self, interaction: Interaction, dinner: Dinner) -> Reply:
        voting.check_suggesting(dinner, actor_of(interaction))
        return await self._change_with_place(Action.SUGGEST, interaction, dinner)

    @control(Action.SWITCH_TO, per_minute=20)
    async def switch_to(self, interaction: Interaction, dinner: Dinner) -> Reply:
        plans.check_switching(dinner, actor_of(interaction), self.context.now())
        return await self._change_with_place(Action.SWITCH, interaction, dinner)

    async def _change_with_place(self, action: Action, interaction: Interaction, dinner: Dinner) -> Reply:
        name, town = form_texts(interaction)["text"], dinner.request.town
        return await with_place(
            interaction, name, lambda asked, place: self._change(action, asked, dinner, place), town
        )

    @control(Action.INVITE)
    async def invite(self, interaction: Interaction, dinner: Dinner) -> None:
        await self._change(Action.INVITE, interaction, dinner, await chosen_people(interaction))

    @control(Action.TIME)
    async def confirm_time(self, interaction: Interaction, dinner: Dinner) -> None:
        member = interaction.user.id
        now = await lifecycle.local_time(self.context, dinner)
        at = read_time(form_texts(interaction)["text"], now, instead_of=dinner.request.at)
        if rules.needs_confirming(dinner, member):
            trial = await lifecycle.complete(self.context, plans.change_time(dinner, actor_of(interaction), at, now))
            await send_ephemeral(interaction, panels.new_time_panel(dinner, trial.dinner))
        else:
            await self._change(Action.CHANGE_TIME, interaction, dinner, f"{at:{ID_TIME}}")


def _opened_by(action: Action, interaction: Interaction, dinner: Dinner, now: datetime) -> Card | ui.Modal | None:
    """Return what the control opens, if the member may use it. None calls off a dinner that needs no confirming."""
    actor = actor_of(interaction)
    match action:
        case Action.MORE if rules.has_been_eaten(dinner, now):
            return panels.guests_panel(dinner, rules.check_diner(dinner, actor.member))
        case Action.MORE:
            rules.check_ahead(dinner, now)
            rules.check_involved(dinner, actor)
            return panels.more_panel(dinner, actor)
        case Action.ASK_VETO:
            rules.check_changing_picks(dinner, actor)
            if not dinner.picks:
                raise UserError("There is nothing left to veto.")
            return panels.veto_panel(dinner)
        case Action.ASK_SUGGESTION:
            voting.check_suggesting(dinner, actor)
            return one_line_form(Action.SUGGEST, dinner.id)
        case Action.ASK_TIME:
            rules.check_changing_time(dinner, actor, now)
            return one_line_form(Action.TIME, dinner.id)
        case Action.ASK_ELSEWHERE:
            rules.check_diner(dinner, actor.member)
            return one_line_form(Action.ELSEWHERE, dinner.id)
        case Action.ASK_SWITCH:
            plans.check_switching(dinner, actor, now)
            return panels.switch_panel(dinner)
        case _:
            rules.check_cancelling(dinner, actor, now)
            return panels.call_off_panel(dinner) if rules.needs_confirming(dinner, actor.member) else None


def _changed_by(action: Action, interaction: Interaction, dinner: Dinner, now: datetime, argument: Any) -> Change:
    """Return the control's transition. `argument` is the end of its ID, or what its own method has looked up."""
    actor, chosen, [person] = actor_of(interaction), chosen_values(interaction), participants_for([interaction.user])
    match action:
        case Action.CAN_MAKE:
            return scheduling.answer(dinner, person, times_chosen(chosen), now)
        case Action.CHOOSE_DAY:
            return scheduling.choose_now(dinner, actor, now)
        case Action.VOTE:
            return party.vote(dinner, person, int(argument))
        case Action.LOOSEN:
            return voting.loosen(dinner, actor, now)
        case Action.JOIN:
            return party.join(dinner, person, now)
        case Action.LEAVE:
            return party.leave(dinner, actor.member, now)
        case Action.INVITE:
            return party.invite(dinner, actor, argument)
        case Action.GUEST:
            return party.count_guests(dinner, actor.member, int(argument), now)
        case Action.SEATS:
            typed = form_texts(interaction)["text"]
            return party.set_seats(dinner, actor, int(typed) if typed.isdecimal() else 0, now)
        case Action.VETO:
            return voting.veto(dinner, actor, [*map(int, chosen)])
        case Action.SUGGEST:
            return voting.suggest(dinner, actor, argument.id)
        case Action.MORE_PICKS:
            return voting.more_picks(dinner, actor)
        case Action.DECIDE:
            return voting.decide_now(dinner, actor)
        case Action.CHANGE_TIME:
            return plans.change_time(dinner, actor, datetime.fromisoformat(argument), now)
        case Action.BOOKED:
            return plans.note_booking(dinner, actor, argument != "undo", now)
        case Action.SWITCH:
            return plans.switch(
                dinner, actor, argument.id if argument else dinner.candidates[int(chosen[0])].place_id, now
            )
        case _:
            return plans.cancel(dinner, actor, now)
