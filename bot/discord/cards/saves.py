"""Asking for a list of favourites, and the invitation to a server to name them."""

from collections.abc import Sequence

from discord import ButtonStyle, ui

from bot.discord.cards.controls import (
    ALL,
    Action,
    Button,
    button,
    form,
    optional_field,
    place_options,
    select,
    text_field,
)
from bot.discord.cards.layout import GREEN, GREY, Card, card, row, small
from bot.discord.cards.questions import could_eat_parts
from bot.discord.cards.text import lines, plain, within
from bot.services.dinners.questions import CouldEat
from bot.services.places.saves import Saved
from bot.wording import counted, dotted
from core.places.place import Place

VISIBLE = "Everyone in this server can see what you save, with your name."


def invitation_card() -> Card:
    return card(
        "### Where do you love to eat?\n"
        "Name a few favourites, and I'll pick better dinners. Then try `/dinner @a @b fri 7`.",
        row(favourites_button("Name my favourites"), button("Set my diet and likes", Action.ASK_TASTE)),
        small("Favourites are visible in this server. Your diet and likes are private unless you share them."),
    )


def favourites_button(label: str, urged: bool = True) -> Button:
    return button(label, Action.ASK_FAVOURITES, style=ButtonStyle.primary if urged else ButtonStyle.secondary)


def favourites_form(loved_by_others: Sequence[Place]) -> ui.Modal:
    example = "Names or map links, one a line or with commas. Three to five is plenty."
    fields = [text_field("names", "Your favourite places to eat here", example, VISIBLE, 4000, not loved_by_others)]
    if options := place_options(loved_by_others):
        fields.append(
            optional_field("Others here love these. Do you?", select("places", "Tick any", options, most=ALL))
        )
    return form("Places you love", Action.FAVOURITES, *fields)


def saved_list(saved: Sequence[Saved]) -> str:
    names = (
        dotted(f"**{plain(one.place.name, 50)}**", plain(one.place.address.partition(",")[0], 40)) for one in saved
    )
    return lines(f"### Saved {counted(len(saved), 'favourite')}", within(names, 2500)) if saved else ""


def favourites_card(saved: Sequence[Saved], token: str, question: CouldEat) -> Card:
    if not saved:
        return card("Nothing was saved.", favourites_button("Try again"), colour=GREY)
    return card(
        saved_list(saved),
        small("Everyone in this server can see these in `/guide`, with your name."),
        row(
            button("Set my diet and likes", Action.ASK_TASTE, style=ButtonStyle.primary),
            favourites_button("Add more", urged=False),
            button("Undo", Action.UNDO_SAVES, token),
        ),
        *could_eat_parts(question),
        colour=GREEN,
    )
