"""The private side of "Suggest a place": the form, and the question about which place was meant."""

from discord import ui

from bot.discord.cards.controls import Action, custom_id, form, select
from bot.discord.cards.layout import GREY, card, row, small
from bot.discord.cards.saves import place_options
from bot.discord.cards.text import lines, plain, within
from bot.services.places.resolving import LONGEST_TEXT, MOST_CHOICES, NewPlace, WhichPlace
from core.geo import parse_point
from core.places.place import Place

_LONGEST_VALUE = 100
_NEW = "+"
"""It begins the value of the option that adds a place, and no place's ID."""


def suggestion_form(dinner_id: int) -> ui.Modal:
    field: ui.TextInput[ui.Modal] = ui.TextInput(custom_id="text", max_length=LONGEST_TEXT)
    label = ui.Label(
        text="Its name, or a link to it", description="The card will say who suggested it.", component=field
    )
    return form("Suggest a place", custom_id(Action.SUGGEST, dinner_id), label)


def which_place_panel(dinner_id: int, question: WhichPlace) -> ui.LayoutView:
    """Ask which place was meant. The select holds a new place's details, so that it works after a restart."""
    new, options = (
        question.new,
        place_options(question.choices[: MOST_CHOICES - bool(question.new)], question.whereabouts),
    )
    if new:
        options[_written(new)] = f"Add “{new.name}” as a new place"
    position = "{:.6f},{:.6f}".format(*new.position) if new and new.position else ""
    choice = select(custom_id(Action.SUGGEST_CHOSEN, dinner_id, position), "Choose the place", options)
    hint = "Or press Suggest a place again" if options else "Press Suggest a place again, and type its name"
    return card(lines(plain(question.problem, 300), small(hint)), row(choice) if options else None, colour=GREY)


def _written(new: NewPlace) -> str:
    """Write a new place as an option's value: the name's length, the name, and as much address as fits."""
    name = f"{_NEW}{len(new.name)} {new.name}"[:_LONGEST_VALUE]
    return name + within(new.address.split(", "), _LONGEST_VALUE - len(name), ", ")


def new_place_chosen(value: str, position: str) -> NewPlace | None:
    if not value.startswith(_NEW):
        return None
    length, _, text = value.removeprefix(_NEW).partition(" ")
    return NewPlace(text[: int(length)], parse_point(position), text[int(length) :])


def added_notice(place: Place) -> str:
    return (
        f"I didn't know **{plain(place.name)}**, so I added it to this server's places. "
        "`/place edit` gives it a cuisine and hours, and `/place remove` takes it away."
    )
