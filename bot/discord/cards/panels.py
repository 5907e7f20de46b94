"""The private panels and the forms behind a dinner's buttons."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot import place_wording
from bot.discord.cards.controls import ALL, ID_TIME, Action, button, custom_id, people_select, select
from bot.discord.cards.layout import MOST_TEXT, Card, Item, card, row, ruled, small
from bot.discord.cards.notices import the_meal
from bot.discord.cards.orders import order_lines
from bot.discord.cards.outing import bill_stands, head_count
from bot.discord.cards.published_menu import CAUTION
from bot.discord.cards.text import lines, plain, within
from bot.services.dinners.picks import Explanation
from bot.wording import attribution, bar, capitalised, day_and_time
from core.dinner import rules
from core.dinner.model import Actor, Dinner, Participant
from core.dinner.plans import replacements
from core.ranking.picks import Pick
from core.taste.model import display_score


def more_panel(dinner: Dinner, actor: Actor) -> Card:
    """Return the rarer controls of a vote or a decision, as far as this member may use them."""
    is_host, is_voting, is_meetup = rules.leads(dinner, actor), not dinner.winner, dinner.request.is_meetup
    may_steer = is_voting and rules.may_steer(dinner, actor)
    is_booked = dinner.booked_for and not dinner.is_booked_wrongly
    diner = dinner.diner(actor.member)

    def offer(allowed: object, label: str, action: Action, *arguments: object) -> Item:
        return button(label, action, dinner.id, *arguments) if allowed else None

    return card(
        head_count(dinner),
        row(
            offer(is_voting and dinner.picks and (is_host or not is_meetup), "Veto", Action.ASK_VETO),
            offer(dinner.winner, "For me", Action.WHY),
            offer(may_steer and dinner.picks, "Decide now", Action.DECIDE),
            offer(may_steer, "More picks", Action.MORE_PICKS),
        ),
        row(
            offer((may_steer or is_host) and not (is_voting and is_meetup), "Change time", Action.ASK_TIME),
            offer(is_host and is_voting, "Edit", Action.ASK_EDIT),
            offer(is_host and dinner.winner, "It's full", Action.ASK_SWITCH),
            offer(is_booked, "Not booked", Action.BOOKED, "undo"),
            offer(not (is_voting or is_booked or dinner.request.is_night_in), "I've booked", Action.BOOKED),
        ),
        _guest_row(dinner, diner) if diner else None,
        people_select(custom_id(Action.INVITE, dinner.id), "Choose the diners", dinner.party.expected.members)
        if is_host and is_voting
        else None,
        row(
            button("Seats", Action.ASK, Action.SEATS, dinner.id) if is_host and is_meetup else None,
            offer(is_host, "Call off", Action.CANCEL),
        ),
    )


def guests_panel(dinner: Dinner, diner: Participant) -> Card:
    """Return what is left of More… after the meal."""
    hint = small("That meal is over. Guests count when the bill is put in, or changed.")
    return card(lines(head_count(dinner), hint), _guest_row(dinner, diner))


def _guest_row(dinner: Dinner, diner: Participant) -> Item:
    fewer = button("One guest fewer", Action.GUEST, dinner.id, -1) if diner.guests else None
    return row(button("Bring a guest", Action.GUEST, dinner.id, 1), fewer)


def veto_panel(dinner: Dinner) -> Card:
    choice = select(custom_id(Action.VETO, dinner.id), "Take off the list", _options(dinner, dinner.picks), most=ALL)
    return card("Nobody will see that it was you. The next best place takes its spot.", choice)


def switch_panel(dinner: Dinner) -> Card:
    return card(
        lines("Where instead? The other diners will be told.", dinner.order_list and "⚠ The orders start again."),
        select(custom_id(Action.SWITCH, dinner.id), "Go here instead", _options(dinner, replacements(dinner))),
        button("Name another place", Action.ASK, Action.SWITCH_TO, dinner.id),
    )


def _options(dinner: Dinner, picks: list[Pick]) -> dict[str, str]:
    return {str(dinner.number_of(pick)): pick.place.name for pick in picks}


def new_time_panel(dinner: Dinner, moved: Dinner) -> Card:
    at = moved.request.at
    confirm = button("Yes, move it", Action.CHANGE_TIME, dinner.id, f"{at:{ID_TIME}}", style=ButtonStyle.primary)
    question = f"Move {the_meal(dinner)} to **{day_and_time(at)}**? The other diners will be told."
    warning = moved.is_at_shut_place and "⚠ The place is shut then, going by its listed hours."
    return card(lines(question, warning), confirm)


def call_off_panel(dinner: Dinner) -> Card:
    confirm = button("Yes, call it off", Action.CALL_OFF, dinner.id, style=ButtonStyle.danger)
    question = f"Call off {the_meal(dinner)}? The diners will be told, and it can't be undone."
    return card(lines(question, bill_stands(dinner)), confirm)


def for_me_panel(dinner: Dinner, explanations: Sequence[Explanation]) -> Card:
    room = (MOST_TEXT - 200) // len(explanations)
    is_scored = any(one.happiness is not None for one in explanations)
    footer = lines(
        is_scored and small("50 is an average place for you"), small(CAUTION), small(attribution(dinner.card.source))
    )
    return card("### For you", *ruled(*(_explained(one, not dinner.winner, room) for one in explanations), footer))


def _explained(explanation: Explanation, can_veto: bool, room: int) -> str:
    happiness, stars = explanation.happiness, explanation.expected_stars
    parts = [f"**{plain(explanation.place.name, 70)}**"]
    if explanation.objections:
        objections = place_wording.objections(explanation.objections)
        parts.append(f"⚠ Not for you: {objections}.{' Veto, under More…, takes it off in secret.' if can_veto else ''}")
    elif happiness is not None:
        parts.append(f"{bar(display_score(happiness))} {display_score(happiness)}")
    if explanation.unconfirmed:
        parts.append(f"⚠ {place_wording.not_confirmed(explanation.unconfirmed)}")
    reasons = capitalised(plain(", ".join(map(place_wording.reason, explanation.reasons[:3])), 200))
    parts += [
        order_lines(explanation.order, alone=True, warned_of=explanation.unconfirmed),
        small(reasons, stars and f"you might give it {stars:.1f}★"),
    ]
    return within(parts, room)
