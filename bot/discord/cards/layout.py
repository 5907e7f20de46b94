"""The frame that every reply shares, and how a reply is delivered."""

import asyncio
import io
import re
import zipfile
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import discord
from discord import ui
from discord.ui.select import BaseSelect

from bot.discord.cards.controls import AnyInteraction, Button
from bot.discord.cards.text import web_address, without_outside_links
from bot.wording import dotted
from core.errors import UserError
from core.places.place import Place

SAFFRON = discord.Colour(0xF2A33A)
GREEN = discord.Colour(0x3BA55D)
GREY = discord.Colour(0x80848E)
MOST_FILE_BYTES = 10_000_000
MOST_TEXT = 4000
Card = ui.LayoutView
Item = ui.Item[Any] | None
Part = str | Item
MessageParts = dict[str, Any]
"""The arguments that send or edit a message."""
T = TypeVar("T")
_BAD_LINK_CODES = {20009, 50035, 200000, 240000}
"""The errors that a photo or a link can cause: explicit content, an invalid form body, AutoMod, a harmful link."""
_ALREADY_RESPONDED = 40060
_LONGEST_PHOTO, _LONGEST_BUTTON = 2048, 512
"""Discord's limits on their addresses."""
_QUICK_SECONDS = 1.5
"""Half of the time that Discord allows for a first response."""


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


def uploads(files: Mapping[str, bytes]) -> list[discord.File]:
    return [discord.File(io.BytesIO(content), name) for name, content in files.items()]


async def send_card(send: Callable[..., Awaitable[T]], **what: Any) -> T:
    """Send or edit a message. One that is refused goes without its photos, and then without its outside links."""
    for file in (*what.get("files", ()), *what.get("attachments", ())):
        file.reset()  # An earlier try may have read it.
    try:
        return await send(**what)
    except discord.HTTPException as error:
        if error.code in _BAD_LINK_CODES and (_remove_photos(what) or _remove_outside_links(what)):
            return await send_card(send, **what)
        raise


def _parts_of(what: MessageParts) -> list[Any]:
    return list(what["view"].walk_children()) if what.get("view") else []


def _remove_photos(what: MessageParts) -> bool:
    """Return whether the message had any. The text beside each stays where it was."""
    if (embed := what.get("embed")) and (embed.thumbnail.url or embed.image.url):
        embed.set_thumbnail(url=None).set_image(url=None)
        return True
    sections: list[Any] = [part.parent for part in _parts_of(what) if isinstance(part, ui.Thumbnail)]
    for container in {section.parent for section in sections}:
        children = container.children
        container.clear_items()
        for child in children:
            for kept in child.children if child in sections else [child]:
                container.add_item(kept)
    return bool(sections)


def _remove_outside_links(what: MessageParts) -> bool:
    """Return whether the message had any, in its text or as buttons."""
    parts = _parts_of(what)
    texts = [(what["embed"], "description")] if what.get("embed") else []
    texts += [(part, "content") for part in parts if isinstance(part, ui.TextDisplay)]
    before = [getattr(*text) for text in texts]
    for part, name in texts:
        setattr(part, name, without_outside_links(getattr(part, name)))
    buttons: list[Any] = [part for part in parts if isinstance(part, ui.Button) and part.url]
    for button in buttons:
        its_row = button.parent
        (its_row or what["view"]).remove_item(button)
        if its_row and not its_row.children:  # Discord refuses an empty row.
            its_row.parent.remove_item(its_row)
    return bool(buttons) or before != [getattr(*text) for text in texts]


async def defer_if_slow(interaction: AnyInteraction) -> None:
    """Defer the reply unless it is ready soon, since deferring takes a round trip to Discord of its own."""
    interaction.extras["timer"] = asyncio.get_running_loop().call_later(_QUICK_SECONDS, _defer, interaction)


def _defer(interaction: AnyInteraction) -> asyncio.Task[Any]:
    public = interaction.extras.get("public")
    deferring = interaction.response.defer(ephemeral=not public, thinking=public is not None)
    return interaction.extras.setdefault("deferral", asyncio.create_task(deferring))


async def acknowledge(interaction: AnyInteraction) -> None:
    """Promise a new message as the reply, which is private unless `make_public` follows."""
    interaction.extras["public"] = False
    await defer_if_slow(interaction)


def make_public(interaction: AnyInteraction) -> None:
    """Make the promised reply public, unless Discord has already been told that it is private."""
    interaction.extras["public"] = "deferral" not in interaction.extras


async def _has_responded(interaction: AnyInteraction) -> bool:
    """Return whether the first response has been made. If it has not, the caller must make it now."""
    if timer := interaction.extras.get("timer"):
        timer.cancel()
    if deferral := interaction.extras.get("deferral"):
        await deferral
    return interaction.response.is_done() or "shown" in interaction.extras


async def acknowledge_privately(interaction: AnyInteraction) -> None:
    """Promise a control's reply. It will replace a private card, and leave a public one for the next person."""
    await (defer_if_slow(interaction) if is_on_private_card(interaction) else acknowledge(interaction))


async def show(interaction: AnyInteraction, reply: Card | str, files: Mapping[str, bytes] | None = None) -> None:
    """Give the promised reply, or replace the message whose control was used."""
    if isinstance(reply, str):
        if files and sum(map(len, files.values())) > MOST_FILE_BYTES:
            files = {"fairfork.zip": await asyncio.to_thread(_zipped, files)}
        reply = card(reply, *(ui.File(f"attachment://{name}") for name in files or ()))
    await respond(interaction, uploads(files or {}), view=reply)


async def respond(interaction: AnyInteraction, attachments: Sequence[discord.File] = (), **what: Any) -> int:
    """Send or edit the interaction's own message, and return its ID."""
    message_id = None
    if not await _has_responded(interaction):
        try:
            message_id = (await _first_response(interaction, attachments, **what)).message_id
        except discord.HTTPException as error:
            if error.code != _ALREADY_RESPONDED:  # After a 502, discord.py repeats a try that may have worked.
                raise
    message_id = message_id or (await send_card(interaction.edit_original_response, attachments=attachments, **what)).id
    interaction.extras["shown"] = True
    return message_id


async def _first_response(interaction: AnyInteraction, files: Sequence[discord.File], **what: Any) -> Any:
    if (public := interaction.extras.get("public")) is None:
        return await send_card(interaction.response.edit_message, attachments=files, **what)
    return await send_card(interaction.response.send_message, ephemeral=not public, files=files, **what)


async def follow_up(interaction: AnyInteraction, **what: Any) -> discord.WebhookMessage:
    """Send a further message, which Discord takes only after a first response."""
    if not await _has_responded(interaction):
        await _defer(interaction)
    return await send_card(interaction.followup.send, wait=True, **what)


def is_on_private_card(interaction: AnyInteraction) -> bool:
    return bool(interaction.message and interaction.message.flags.ephemeral)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    if packed.tell() > MOST_FILE_BYTES:
        raise UserError(f"Even zipped, that is over Discord's limit of {MOST_FILE_BYTES // 10**6} MB.")
    return packed.getvalue()


async def confirm(interaction: AnyInteraction, reply: Card | str) -> None:
    """Show that a change has been saved. If Discord fails, an error would only invite the same change again."""
    with suppress(discord.HTTPException):
        await show(interaction, reply)


async def send_ephemeral(interaction: AnyInteraction, reply: Card | str) -> None:
    """Send a private message, whether or not the interaction has been deferred or answered."""
    view = card(reply) if isinstance(reply, str) else reply
    if "timer" not in interaction.extras and not interaction.response.is_done():
        await send_card(interaction.response.send_message, view=view, ephemeral=True)
    elif "public" not in interaction.extras or "shown" in interaction.extras:
        await follow_up(interaction, view=view, ephemeral=True)
    elif interaction.extras["public"] and "deferral" in interaction.extras:
        # A promised message cannot turn private, and no other can be sent until it has been filled in.
        await show(interaction, "…")
        await follow_up(interaction, view=view, ephemeral=True)
        await interaction.delete_original_response()
    else:
        interaction.extras["public"] = False
        await show(interaction, view)
