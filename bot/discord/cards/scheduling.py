"""The part of a dinner's card that asks who can make which day."""

from collections.abc import Sequence
from datetime import datetime

from discord.utils import format_dt

from bot.discord.cards.controls import ALL, ID_TIME, Action, button, custom_id, select
from bot.discord.cards.layout import Part, row, small
from bot.discord.cards.text import lines, plain
from bot.wording import day_and_time, dotted, listed
from core.dinner.model import Dinner, Participant

_NONE = "none"


def day_question(dinner: Dinner) -> list[Part]:
    diners = dinner.party.participants
    tally = [dotted(f"**{day_and_time(at)}**", _names(dinner.able_to_make(at))) for at in dinner.alternatives]
    unable = _names([one for one in diners if one.can_make == []])
    silent = _names([one for one in diners if one.can_make is None])
    labels = {f"{at:{ID_TIME}}": day_and_time(at) for at in dinner.alternatives} | {_NONE: "None of these"}
    choice = select(custom_id(Action.CAN_MAKE, dinner.id), "Tick all that you can make", labels, most=ALL)
    closing = f"The one that most can make wins · closes {format_dt(dinner.deadline, 'R')}"
    buttons = {Action.JOIN: "I'm in", Action.CHOOSE_DAY: "Choose now", Action.CANCEL: "Call off"}
    return [
        lines(*tally, unable and f"**None of these** · {unable}"),
        choice,
        lines(
            small(silent and f"Waiting for {silent}", dinner.party.is_open and "anyone can join"),
            small(closing if dinner.party.is_open else f"{closing}, or once all have answered"),
        ),
        row(*(button(label, action, dinner.id) for action, label in buttons.items())),
    ]


def times_chosen(values: Sequence[str]) -> list[datetime]:
    return [datetime.fromisoformat(value) for value in values if value != _NONE]


def _names(participants: Sequence[Participant]) -> str:
    return listed([plain(one.name, 24) for one in participants], most=5)
