"""Buttons, selects and forms that carry all they need in their ID, and so outlive timeouts and restarts."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from enum import StrEnum, auto
from itertools import islice
from typing import Any

import discord
from discord import ui

from bot.discord.cards.text import clip
from core.places.name_index import description
from core.places.place import Place
from core.requests.request import MAX_DINERS

Button = ui.Button[Any]
AnyInteraction = discord.Interaction[Any]
"""For the modules that the client imports, which cannot name its type."""

FormValues = defaultdict[str, list[str]]
"""What was typed or chosen, by field. One that was left out is empty."""
ALL = 25
"""The most options that a select can have."""
ID_TIME = "%Y%m%dT%H%M"
"""A time in a control's ID, where a colon would end the argument."""


class Action(StrEnum):
    """What a control does, which begins its ID. Discord keeps the IDs in old messages, so a value never changes."""

    ASK = auto()
    """Opens the simple form of the action that follows it in the ID."""
    POST = auto()
    DRAFT_DINERS = auto()
    ASK_EDIT_DRAFT = auto()
    TRIP = auto()
    EDIT = auto()
    CAN_MAKE = auto()
    CHOOSE_DAY = auto()
    VOTE = auto()
    WHY = auto()
    ASK_VETO = auto()
    VETO = auto()
    ASK_SUGGESTION = auto()
    SUGGEST = auto()
    JOIN = auto()
    LEAVE = auto()
    INVITE = auto()
    GUEST = auto()
    SEATS = auto()
    DECIDE = auto()
    MORE = auto()
    MORE_PICKS = auto()
    ASK_TIME = auto()
    TIME = auto()
    CHANGE_TIME = auto()
    ASK_EDIT = auto()
    LOOSEN = auto()
    CANCEL = auto()
    CALL_OFF = auto()
    BOOKED = auto()
    ASK_SWITCH = auto()
    SWITCH = auto()
    SWITCH_TO = auto()
    STARS = auto()
    STAYED_HOME = auto()
    ASK_ELSEWHERE = auto()
    ELSEWHERE = auto()
    ANSWER_FACT = auto()
    JUDGE_DISH = auto()

    ORDER = auto()
    ADD_DISHES = auto()
    REPEAT_ORDER = auto()
    ASK_TYPED_ORDER = auto()
    TYPED_ORDER = auto()
    CLOSE_ORDERS = auto()
    ASK_BILL = auto()
    BILL = auto()
    WITHDRAW_BILL = auto()
    BALANCES = auto()
    MARK_PAID = auto()
    UNDO_PAYMENT = auto()
    HOW_TO_PAY = auto()

    PLANS = auto()
    HISTORY = auto()
    REGULAR = auto()
    ASK_EDIT_REGULAR = auto()
    ADD_REGULARS = auto()
    STOP_WEEKLY = auto()
    LEAVE_WEEKLY = auto()
    SKIP_WEEKLY = auto()
    RESUME = auto()
    ASK_DEFAULTS = auto()
    CLEAR_DEFAULTS = auto()
    SPOT = auto()
    REMOVE_SPOT = auto()
    WHICH_PLACE = auto()
    PLACE = auto()
    SAVE = auto()
    UNSAVE = auto()
    SAY_WHY = auto()
    RATE = auto()
    VETO_PLACE = auto()
    COULD_EAT = auto()
    EDIT_PLACE = auto()
    DETAILS = auto()
    SET_FIELD = auto()
    REMOVE_PLACE = auto()
    UNDO_PLACE = auto()
    ASK_FAVOURITES = auto()
    FAVOURITES = auto()
    LOVE = auto()
    UNDO_SAVES = auto()
    ASK_TASTE = auto()
    TASTE = auto()
    SHARE_NEEDS = auto()
    COMPARE = "duel"
    SHOW_TASTE = "portrait"
    ME = auto()
    START = auto()
    REMINDERS = auto()
    LINK = auto()
    UNLINK = auto()
    IMPORT = auto()
    EXPORT = auto()
    ASK_FORGET = auto()
    FORGET = auto()
    RECORDS = auto()
    SEARCH_RECORDS = auto()
    REMOVE_RECORDS = auto()
    MENU = auto()
    GIVE_MENU = auto()
    REMOVE_MENU = auto()
    MENU_PAGE = auto()
    MENU_DRAFT = auto()
    MENU_TEXT = auto()
    GUIDE = auto()
    GUIDE_FILES = auto()
    POST_GUIDE = auto()
    ASK_TOWN = auto()
    FIND_TOWN = auto()
    TOWN = auto()


def custom_id(action: Action, *arguments: object) -> str:
    return ":".join(map(str, (action, *arguments)))


def button(
    label: str, action: Action, *arguments: object, style: discord.ButtonStyle = discord.ButtonStyle.secondary
) -> Button:
    return ui.Button(label=clip(label, 80), style=style, custom_id=custom_id(action, *arguments))


def select(
    identifier: str, placeholder: str, labels: Mapping[str, str], chosen: Collection[str] = (), most: int = 1
) -> ui.Select[Any]:
    """Return a list from which up to `most` options may be chosen.

    It has the first `ALL` of the labels. A card leaves out one that has none.
    """
    options = [
        discord.SelectOption(label=clip(label, 100), value=value, default=value in chosen)
        for value, label in islice(labels.items(), ALL)
    ]
    return ui.Select(
        custom_id=identifier, placeholder=clip(placeholder, 150), options=options, max_values=min(most, len(options))
    )


def people_select(identifier: str, placeholder: str | None, chosen: Sequence[int | str] = ()) -> ui.UserSelect[Any]:
    users = [discord.Object(member, type=discord.User) for member in chosen[:MAX_DINERS]]
    return ui.UserSelect(custom_id=identifier, placeholder=placeholder, max_values=MAX_DINERS, default_values=users)


def optional_field(label: str, choice: ui.Select[Any] | ui.UserSelect[Any], hint: str | None = None) -> ui.Label[Any]:
    """Return a select as a field of a form, which may be left empty."""
    choice.required, choice.min_values = False, 0
    return ui.Label(text=label, description=hint, component=choice)


def form(title: str, identifier: str, *fields: ui.Label[Any]) -> ui.Modal:
    modal = ui.Modal(title=title, custom_id=identifier, timeout=None)
    for field in fields:
        modal.add_item(field)
    modal.stop()  # Keeps discord.py from holding on to it.
    return modal


def text_field(
    name: str, label: str, example: str = "", hint: str = "", longest: int = 100, required: bool = True, text: str = ""
) -> ui.Label[Any]:
    """Return a line to fill in. A phone shows some 30 characters of the example, and all of the hint."""
    style = discord.TextStyle.paragraph if longest > 1000 else discord.TextStyle.short
    field: ui.TextInput[Any] = ui.TextInput(
        custom_id=name,
        style=style,
        placeholder=example or None,
        max_length=longest,
        required=required,
        default=text[:longest] or None,
    )
    return ui.Label(text=label, description=hint or None, component=field)


def file_field(label: str, hint: str, required: bool = True) -> ui.Label[Any]:
    return ui.Label(text=label, description=hint, component=ui.FileUpload(custom_id="file", required=required))


def place_key(place: Place) -> str:
    """Name a place in a control's ID. One whose own ID would not fit goes by its name."""
    return place.id if len(place.id) <= 70 else place.name[:70]


def place_options(places: Sequence[Place]) -> dict[str, str]:
    """Return a select's labels by place ID."""
    return {place.id: description(place) for place in places}


def chosen_values(interaction: AnyInteraction) -> list[str]:
    data: Any = interaction.data
    return data.get("values", [])


def form_values(interaction: AnyInteraction) -> FormValues:
    """Return what was typed or chosen in a form. `form` puts each field in a label."""
    data: Any = interaction.data
    fields = (label["component"] for label in data["components"])
    return FormValues(
        list, {one["custom_id"]: [one["value"]] if one.get("value") else one.get("values", []) for one in fields}
    )


def form_texts(interaction: AnyInteraction) -> defaultdict[str, str]:
    """Return what was typed in each field. One that was left out is empty."""
    return defaultdict(str, {name: "".join(values).strip() for name, values in form_values(interaction).items()})
