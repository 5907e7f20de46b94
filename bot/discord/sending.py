"""Sending a message once, even if an earlier try ended without Discord's answer.

Discord drops a repeated nonce for only a few minutes, and does not store it with the message. So before another try,
the bot looks for the message in the channel, by its mark: the ID of one of its controls, or else its words.
"""

import hashlib
from collections.abc import Awaitable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, TypeVar

import discord
from discord import ui

from bot.discord.replies import send_card

T = TypeVar("T")
Channel = discord.PartialMessageable | discord.DMChannel
CLOCKS_DIFFER_BY = timedelta(minutes=1)
_PAGE = 100
_THREAD_IS_ARCHIVED = 50083
_REFUSALS = {
    20009,  # Explicit content cannot be sent to that recipient.
    50007,  # Their DMs are closed.
    50027,  # The interaction's token has expired.
    50278,  # They share no server with the bot.
    _THREAD_IS_ARCHIVED,
    160005,  # The thread is locked.
    180000,  # The event is over.
    200000,  # AutoMod blocked it.
    240000,  # A link counts as harmful.
    400001,  # The server may not have uploads.
}
"""Discord's error codes that refuse a request, whichever HTTP status they come with."""


@dataclass(frozen=True)
class Outgoing:
    """One of the bot's own messages, on any try to send it."""

    client: discord.Client
    key: str
    """The same on every try, and for no other message."""
    tried_at: datetime | None = None
    """When the first try began, if this is a later one."""
    follows: int = 0
    """The ID of a message that is known to have come before it."""

    async def send(self, channel: Channel, mark: str = "", **what: Any) -> discord.Message | None:
        """Return the message, whichever try sent it, or None if Discord refuses it.

        Unless a mark is given, it is the first control's ID, or the words of a message without controls.
        """
        mark = mark or (control_ids(what["view"])[0] if "view" in what else what["content"].strip())
        if sent := await self.find(channel, mark):
            return sent
        # Discord compares nonces across channels, so each channel needs its own. It has at most 25 characters.
        nonce = hashlib.blake2b(f"{self.key} {channel.id}".encode(), digest_size=12).hexdigest()
        return await unless_refused(send_card(channel.send, nonce=nonce, **what))

    async def send_direct(self, member: int, **what: Any) -> discord.Message | None:
        direct = await self._open_dm(member)
        return await self.send(direct, **what) if direct else None

    async def find(self, channel: Channel, mark: str) -> discord.Message | None:
        """Return the message that an earlier try left. Without Read Message History, Discord lists none."""
        if self.tried_at is None:
            return None
        try:
            return await unless_refused(self._search(channel, mark, self.tried_at - CLOCKS_DIFFER_BY))
        except discord.HTTPException:
            # In an outage this fails too, and the message waits. Otherwise, only this history cannot be read.
            await self.client.application_info()
            return None

    async def find_direct(self, member: int, text: str) -> discord.Message | None:
        direct = await self._open_dm(member) if self.tried_at else None
        return await self.find(direct, text) if direct else None

    async def _search(self, channel: Channel, mark: str, since: datetime) -> discord.Message | None:
        """The first page is read whatever its age, in case the bot's clock is wrong."""
        read = 0
        async for message in channel.history(limit=None):
            is_recent, read = message.created_at >= since, read + 1
            # The same words may have been said before.
            has_words = message.content == mark and is_recent and message.id > self.follows
            has_control = mark in control_ids(ui.LayoutView.from_message(message))
            if message.author == self.client.user and (has_words or has_control):
                return message
            if read >= _PAGE and not is_recent:
                break
        return None

    async def _open_dm(self, member: int) -> discord.DMChannel | None:
        return await unless_refused(self.client.create_dm(discord.Object(member)))


async def edit_reopening(client: discord.Client, message: discord.PartialMessage, **what: Any) -> discord.Message:
    """Edit a message, even in a thread that has gone quiet. A new message reopens one by itself, but an edit fails."""
    try:
        return await send_card(message.edit, **what)
    except discord.HTTPException as error:
        if error.code != _THREAD_IS_ARCHIVED:
            raise
    await client.http.edit_channel(message.channel.id, archived=False)
    return await send_card(message.edit, **what)


async def unless_refused(request: Awaitable[T], optional: bool = False) -> T | None:
    """A refusal would only be repeated. Any other failure is raised, and the message is tried again.

    For an `optional` request, every failure but an outage counts as a refusal, such as a server's limit on events.
    """
    try:
        return await request
    except discord.HTTPException as error:
        if error.status in (403, 404) or error.code in _REFUSALS or (optional and error.status < 500):
            return None
        raise


def pinging(members: Iterable[int]) -> discord.AllowedMentions:
    return discord.AllowedMentions(everyone=False, roles=False, users=[*map(discord.Object, members)])


def control_ids(view: ui.View | ui.LayoutView) -> list[str]:
    return [identifier for part in view.walk_children() if (identifier := getattr(part, "custom_id", ""))]
