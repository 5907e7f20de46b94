"""Answering an interaction: in time, in public or in private, and without what Discord refuses."""

import asyncio
import io
import zipfile
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import discord
from discord import ui

from bot.discord.cards.controls import AnyInteraction
from bot.discord.cards.layout import Card, MessageParts, card
from bot.discord.cards.text import without_outside_links
from core.errors import UserError

Reply = Card | ui.Modal | str | None
"""What a member is shown. None leaves things as they are."""
MOST_FILE_BYTES = 10_000_000
T = TypeVar("T")
_BAD_LINK_CODES = {20009, 50035, 200000, 240000}
"""The errors that a photo or a link can cause: explicit content, an invalid form body, AutoMod, a harmful link."""
_ALREADY_RESPONDED = 40060
_QUICK_SECONDS = 1.5
"""Half of the time that Discord allows for a first response."""


def defer_if_slow(interaction: AnyInteraction) -> None:
    """Defer the reply unless it is ready soon, since deferring takes a round trip to Discord of its own."""
    interaction.extras["timer"] = asyncio.get_running_loop().call_later(_QUICK_SECONDS, _defer, interaction)


def acknowledge(interaction: AnyInteraction) -> None:
    """Promise a new message as the reply, which is private unless `make_public` follows."""
    interaction.extras["public"] = False
    defer_if_slow(interaction)


def acknowledge_privately(interaction: AnyInteraction) -> None:
    """Promise a control's reply. It will replace a private card, and leave a public one for the next person."""
    if is_on_private_card(interaction):
        defer_if_slow(interaction)
    else:
        acknowledge(interaction)


def make_public(interaction: AnyInteraction) -> None:
    """Make the promised reply public, unless Discord has already been told that it is private."""
    interaction.extras["public"] = "deferral" not in interaction.extras


def is_on_private_card(interaction: AnyInteraction) -> bool:
    return bool(interaction.message and interaction.message.flags.ephemeral)


async def show(interaction: AnyInteraction, reply: Reply, files: Mapping[str, bytes] = {}) -> None:
    """Give the promised reply, replace the message whose control was used, or open a form."""
    if isinstance(reply, str):
        if sum(map(len, files.values())) > MOST_FILE_BYTES:
            files = {"fairfork.zip": await asyncio.to_thread(_zipped, files)}
        reply = card(reply, *(ui.File(f"attachment://{name}") for name in files))
    if isinstance(reply, ui.Modal):
        await interaction.response.send_modal(reply)
    elif reply:
        await respond(interaction, uploads(files), view=reply)


async def confirm(interaction: AnyInteraction, reply: Card | str) -> None:
    """Show that a change has been saved. If Discord fails, an error would only invite the same change again."""
    with suppress(discord.HTTPException):
        await show(interaction, reply)


async def respond(interaction: AnyInteraction, attachments: Sequence[discord.File] = (), **what: Any) -> int:
    """Send or edit the interaction's own message, and return its ID."""
    message_id = None
    if not await _has_responded(interaction):
        sending: Awaitable[Any]
        if (public := interaction.extras.get("public")) is None:
            sending = send_card(interaction.response.edit_message, attachments=attachments, **what)
        else:
            sending = send_card(interaction.response.send_message, ephemeral=not public, files=attachments, **what)
        try:
            message_id = (await sending).message_id
        except discord.HTTPException as error:
            if error.code != _ALREADY_RESPONDED:  # After a 502, discord.py repeats a try that may have worked.
                raise
    message_id = message_id or (await send_card(interaction.edit_original_response, attachments=attachments, **what)).id
    interaction.extras["shown"] = True
    return message_id


async def follow_up(interaction: AnyInteraction, **what: Any) -> discord.WebhookMessage:
    """Send a further message, which Discord takes only after a first response."""
    if not await _has_responded(interaction):
        await _defer(interaction)
    return await send_card(interaction.followup.send, wait=True, **what)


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


def _defer(interaction: AnyInteraction) -> asyncio.Task[Any]:
    public = interaction.extras.get("public")
    deferring = interaction.response.defer(ephemeral=not public, thinking=public is not None)
    return interaction.extras.setdefault("deferral", asyncio.create_task(deferring))


async def _has_responded(interaction: AnyInteraction) -> bool:
    """Return whether the first response has been made. If it has not, the caller must make it now."""
    if timer := interaction.extras.get("timer"):
        timer.cancel()
    if deferral := interaction.extras.get("deferral"):
        await deferral
    return interaction.response.is_done() or "shown" in interaction.extras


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
    buttons: list[Any] = [part for part in parts if isinstance(part, ui.Button) and part.url]
    had_any = bool(buttons)
    for part, name in texts:
        text = getattr(part, name)
        if (kept := without_outside_links(text)) != text:
            setattr(part, name, kept)
            had_any = True
    for button in buttons:
        its_row = button.parent
        (its_row or what["view"]).remove_item(button)
        if its_row and not its_row.children:  # Discord refuses an empty row.
            its_row.parent.remove_item(its_row)
    return had_any


def uploads(files: Mapping[str, bytes]) -> list[discord.File]:
    return [discord.File(io.BytesIO(content), name) for name, content in files.items()]


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    if packed.tell() > MOST_FILE_BYTES:
        raise UserError(f"Even zipped, that is over Discord's limit of {MOST_FILE_BYTES // 10**6} MB.")
    return packed.getvalue()
