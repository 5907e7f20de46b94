"""The frame that every card shares."""

import re
from collections.abc import Sequence
from typing import Any

import discord
from discord import ui
from discord.ui.select import BaseSelect

from bot.discord.cards.controls import Button
from bot.discord.cards.text import web_address
from bot.wording import dotted
from core.places.place import Place

SAFFRON = discord.Colour(0xF2A33A)
GREEN = discord.Colour(0x3BA55D)
GREY = discord.Colour(0x80848E)
MOST_TEXT = 4000
Card = ui.LayoutView
Item = ui.Item[Any] | None
Part = str | Item
MessageParts = dict[str, Any]
"""The arguments that send or edit a message."""
_LONGEST_PHOTO, _LONGEST_BUTTON = 2048, 512
"""Discord's limits on their addresses."""


def card(*parts: Part, colour: discord.Colour = SAFFRON) -> Card:
    """Return a card of texts, rows and controls, less the empty ones. A control that is in no row gets its own."""
    view, container = Card(timeout=None), ui.Container[Any](accent_colour=colour)
    for part in filter(None, parts):
        if isinstance(part, str):
            part = ui.TextDisplay(part)
        if getattr(part, "options", True):
            container.add_item(ui.ActionRow(part) if isinstance(part, ui.Button | BaseSelect) else part)
    view.add_item(container)
    view.stop()  # Keeps discord.py from holding on to it: presses are routed by their ID.
    return view


def embed(text: str, colour: discord.Colour) -> discord.Embed:
    """Return the frame for a message that also has words of its own. Small print is in italics there."""
    return discord.Embed(description=re.sub(r"(?m)^-# (.*)", r"*\1*", text), colour=colour)


def row(*items: Item) -> Item:
    return ui.ActionRow(*filter(None, items)) if any(items) else None


def button_rows(*groups: Sequence[Button | None]) -> ui.View:
    """Return the buttons of a message that has words or an embed, and so is no card."""
    view = ui.View(timeout=None)
    for number, group in enumerate(groups):
        for one in filter(None, group):
            one.row = number
            view.add_item(one)
    view.stop()
    return view


def ruled(*parts: Part) -> list[Part]:
    """Put a separator above each part that is not empty."""
    return [piece for part in parts if part for piece in (ui.Separator(), part)]


def small(*parts: object) -> str:
    """Return a line of small print, or nothing if every part is empty."""
    return f"-# {text}" if (text := dotted(*parts)) else ""


def photo_of(place: Place) -> str | None:
    """Return the address of a place's photo, for an embed's thumbnail."""
    return web_address(place.photo_url, _LONGEST_PHOTO) or None


def beside_photo(text: str, place: Place) -> Part:
    """Return the text with the place's photo beside it, or alone if there is none. Discord loads the image."""
    photo = photo_of(place)
    return ui.Section(text, accessory=ui.Thumbnail(photo, description="From the place's own site")) if photo else text


def link_buttons(place: Place) -> list[Button]:
    """Return Book and Order, as far as the place has links for them."""
    links = {"Book": place.booking_url, "Order": place.ordering_url}
    return [
        ui.Button(label=label, url=url) for label, link in links.items() if (url := web_address(link, _LONGEST_BUTTON))
    ]
