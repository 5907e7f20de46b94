"""The panels that change a decided dinner, the news of such a change, and the reminders."""

from datetime import datetime

from discord import ButtonStyle, ui
from discord.utils import format_dt

from bot.discord.cards.controls import ID_TIME, Action, button
from bot.discord.cards.dinner import warnings
from bot.discord.cards.layout import card, row, rows, small
from bot.discord.cards.notices import card_link, closing
from bot.discord.cards.outing import head_count
from bot.discord.cards.text import day_and_time, directions_link, lines, plain
from bot.wording import attribution, dotted
from core.dinner import plans
from core.dinner.model import Dinner
from core.ranking.picks import Pick

_TURNING_OFF = "`/me reminders` turns these off"


def plan_panel(dinner: Dinner, member: int) -> ui.LayoutView:
    """Return the rarer controls of a decision, as far as this member may use them."""
    is_diner, in_charge = member in dinner.party.members, plans.is_in_charge(dinner, member)
    buttons = rows(
        [
            button("Bring a guest", Action.GUEST, dinner.id) if is_diner else None,
            button("One guest fewer", Action.GUEST, dinner.id, "fewer") if plans.has_guests(dinner, member) else None,
            button("Drop out", Action.DROP_OUT, dinner.id) if is_diner else None,
        ],
        [
            button("Change time", Action.ASK_MOVE, dinner.id) if in_charge else None,
            button("It's full", Action.ASK_SWITCH, dinner.id) if in_charge else None,
            button("Not booked", Action.BOOKED, dinner.id, "undo") if dinner.booked_for else None,
        ],
    )
    return card(head_count(dinner), *buttons)


def move_panel(dinner: Dinner, at: datetime, is_shut: bool) -> ui.LayoutView:
    confirm = button("Yes, move it", Action.MOVE, dinner.id, f"{at:{ID_TIME}}", style=ButtonStyle.primary)
    question = f"Move the meal to **{day_and_time(at)}**? The other diners will be told."
    return card(lines(question, "⚠ The place is shut then, going by its listed hours." * is_shut), row(confirm))


def switch_panel(dinner: Dinner, other: Pick) -> ui.LayoutView:
    confirm = button("Yes, switch", Action.SWITCH, dinner.id, dinner.number_of(other), style=ButtonStyle.primary)
    question = f"Switch to the runner-up, {_name(other)}? The other diners will be told, and it can't be undone."
    return card(question, row(confirm))


def moved(dinner: Dinner, winner: Pick) -> str:
    news = f"the meal at {_name(winner)} has moved to **{day_and_time(dinner.request.at)}**."
    return lines(news, warnings(winner) * (winner.open is False), _where_to_look(dinner))


def switched(dinner: Dinner, winner: Pick) -> str:
    news = f"the place was full, so the meal on {day_and_time(dinner.request.at)} is now at {_name(winner)}."
    return lines(news, _where_to_look(dinner))


def nudge(dinner: Dinner) -> ui.LayoutView:
    meal = card_link(dinner, f"the meal on {day_and_time(dinner.request.at)}")
    text = f"You have not voted on {meal} in <#{dinner.channel}>, and {closing(dinner)}."
    return card(lines(text, small(f"In that server, {_TURNING_OFF}")))


def reminder(dinner: Dinner, winner: Pick) -> str:
    place = winner.place
    return lines(
        f"see you at {_name(winner)} at {format_dt(dinner.meal_at, 't')}, {format_dt(dinner.meal_at, 'R')}.",
        plain(place.address, 150),
        dotted(directions_link(place), plain(place.phone, 30)),
        head_count(dinner),
        small(_TURNING_OFF),
        small(attribution(dinner.card.source)),
    )


def reminders_reply(wanted: bool) -> str:
    if wanted:
        return "I'll nudge you before a vote closes, and remind you before the meal."
    return lines(
        "No more nudges or reminders in this server. You will still hear of invitations, decisions and changes.",
        small("`/me reminders on:True` turns them back on."),
    )


def _name(pick: Pick) -> str:
    return f"**{plain(pick.place.name, 100)}**"


def _where_to_look(dinner: Dinner) -> str:
    link = card_link(dinner, "The decision", dinner.announcement)
    return small(f"{link} has the details and a new calendar file") if dinner.announcement else ""
