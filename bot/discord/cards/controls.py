"""Buttons, selects and forms that carry all they need in their ID, and so outlive timeouts and restarts."""

from collections.abc import Collection, Iterator, Mapping
from enum import StrEnum, auto
from typing import Any

import discord
from discord import ui

from bot.discord.cards.text import clip

ID_TIME = "%Y%m%dT%H%M"
"""A time in a control's ID, where a colon would end the argument."""


class Action(StrEnum):
    """What a control does, which begins its ID. The values are in messages that Discord keeps: never change them."""

    CHOOSE_DINERS = "seat"
    CAN_MAKE = auto()
    CHOOSE_DAY = auto()
    VOTE = auto()
    WHY = auto()
    ASK_VETO = auto()
    VETO = auto()
    ASK_SUGGESTION = auto()
    SUGGEST = auto()
    SUGGEST_CHOSEN = auto()
    JOIN = auto()
    LEAVE = auto()
    DECIDE = auto()
    MORE = auto()
    MORE_PICKS = auto()
    ASK_TIME = auto()
    TIME = auto()
    CHANGE_TIME = auto()
    ASK_REFINE = auto()
    REFINE = auto()
    ANSWER = auto()
    LOOSEN = auto()
    CANCEL = auto()
    CALL_OFF = auto()
    JOIN_MEAL = auto()
    BOOKED = auto()
    PLAN = auto()
    DROP_OUT = auto()
    GUEST = auto()
    ASK_MOVE = auto()
    MOVE_TO = auto()
    MOVE = auto()
    ASK_SWITCH = auto()
    SWITCH = auto()
    STARS = auto()
    STAYED_HOME = auto()
    ASK_ELSEWHERE = auto()
    ELSEWHERE = auto()
    FACT = auto()
    ANSWER_FACT = auto()
    ASK_TASTE = auto()
    TASTE = auto()
    COMPARE = "duel"
    SHOW_TASTE = "portrait"
    FORGET = auto()
    LOVE = auto()
    ASK_FAVOURITES = auto()
    FAVOURITES = auto()
    SAVE = auto()
    SAVE_TEXT = auto()
    TOWN = auto()
    STOP_WEEKLY = auto()
    LEAVE_WEEKLY = auto()
    SKIP_WEEKLY = auto()
    CLEAR_DEFAULTS = auto()
    REMOVE_SPOT = auto()
    ANSWER_PLACE = auto()
    UNDO_PLACE = auto()
    SHARE_NEEDS = auto()
    MENU = auto()
    MENU_PAGE = auto()
    MENU_DRAFT = auto()
    MENU_TEXT = auto()
    GUIDE = auto()
    GUIDE_FILES = auto()
    RECORDS = auto()
    REMOVE_RECORDS = auto()


def custom_id(action: Action, *arguments: object) -> str:
    return ":".join(map(str, (action, *arguments)))


def button(
    label: str, action: Action, *arguments: object, style: discord.ButtonStyle = discord.ButtonStyle.secondary
) -> ui.Button[Any]:
    return ui.Button(label=clip(label, 80), style=style, custom_id=custom_id(action, *arguments))


def select(
    identifier: str, placeholder: str, labels: Mapping[str, str], chosen: Collection[str] = (), **limits: Any
) -> ui.Select[Any]:
    options = [
        discord.SelectOption(label=clip(label, 100), value=value, default=value in chosen)
        for value, label in labels.items()
    ]
    return ui.Select(custom_id=identifier, placeholder=clip(placeholder, 150), options=options, **limits)


def form(title: str, identifier: str, *fields: ui.Label[Any]) -> ui.Modal:
    modal = ui.Modal(title=title, custom_id=identifier, timeout=None)
    for field in fields:
        modal.add_item(field)
    modal.stop()  # Keeps discord.py from holding on to it.
    return modal


def text_form(title: str, identifier: str, label: str, example: str, longest: int = 100, hint: str = "") -> ui.Modal:
    """A form with one line to fill in. A phone shows some 30 characters of the example, and all of the hint."""
    field: ui.TextInput[Any] = ui.TextInput(custom_id="text", placeholder=example, max_length=longest)
    return form(title, identifier, ui.Label(text=label, description=hint or None, component=field))


def chosen_values(interaction: discord.Interaction[Any]) -> list[str]:
    data: Any = interaction.data
    return data.get("values", [])


def form_values(interaction: discord.Interaction[Any]) -> dict[str, list[str]]:
    data: Any = interaction.data
    return dict(_fields(data["components"]))


def _fields(components: list[dict[str, Any]]) -> Iterator[tuple[str, list[str]]]:
    for component in components:
        if "custom_id" in component:
            yield component["custom_id"], component.get("values") or list(filter(None, [component.get("value")]))
        else:
            yield from _fields(
                [component["component"]] if "component" in component else component.get("components", [])
            )
