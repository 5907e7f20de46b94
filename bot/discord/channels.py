"""Who can see a channel, and whether the bot can post in it, by Discord's documented rules."""

import discord
from cachetools import TTLCache
from discord.channel import VocalGuildChannel

from bot.discord.cards.controls import AnyInteraction
from bot.discord.sending import unless_refused
from core.errors import UserError

_archived = TTLCache[int, discord.Thread | None](maxsize=10_000, ttl=60 * 60)
"""What Discord said of channels that its gateway leaves out. Refusals are kept too, since too many bring a ban."""


async def is_public(guild: discord.Guild, channel_id: int) -> bool:
    """Whether every member of the server can see the channel."""
    channel = await _find(guild, channel_id)
    if isinstance(channel, discord.Thread):
        channel = None if channel.is_private() else guild.get_channel(channel.parent_id)
    return channel is not None and channel.permissions_for(guild.default_role).view_channel


async def can_see(member: discord.Member, channel_id: int, if_unknown: bool = False) -> bool:
    """Return whether the member can see the channel, or `if_unknown` for one that the bot cannot find."""
    channel = await _find(member.guild, channel_id)
    if channel is None:
        return if_unknown
    if isinstance(channel, discord.Thread):
        parent = member.guild.get_channel(channel.parent_id)
        permissions = parent.permissions_for(member) if parent else discord.Permissions.none()
        return await _is_admitted(channel, member.id, permissions)
    # Being connected to a voice channel shows it, whatever its permissions say.
    connected = isinstance(channel, VocalGuildChannel) and member.id in channel.voice_states
    return connected or channel.permissions_for(member).view_channel


async def asker_can_see(interaction: AnyInteraction, channel_id: int) -> bool:
    member = interaction.user
    is_here = channel_id == interaction.channel_id
    return is_here or (isinstance(member, discord.Member) and await can_see(member, channel_id))


async def check_can_post(interaction: AnyInteraction) -> None:
    """Refuse unless the bot may post here by itself. A reply to a command needs no permission."""
    allowed, channel = interaction.app_permissions, interaction.channel
    may_send = allowed.send_messages_in_threads if isinstance(channel, discord.Thread) else allowed.send_messages
    if not (allowed.view_channel and may_send):
        raise UserError("I may not post in this channel by myself. Give me View Channel and Send Messages here.")
    if isinstance(channel, discord.Thread) and interaction.client.user:
        if channel.locked and not allowed.manage_threads:
            raise UserError("This thread is locked, so I can't post in it. Unlock it, or use a channel.")
        if not await _is_admitted(channel, interaction.client.user.id, allowed):
            raise UserError("I am not in this private thread, so I can't post in it. Mention me here to add me.")


async def _find(guild: discord.Guild, channel_id: int) -> discord.abc.GuildChannel | discord.Thread | None:
    """The gateway sends only active threads, so an archived one has to be asked for."""
    if channel := guild.get_channel_or_thread(channel_id):
        return channel
    if channel_id not in _archived:
        found = await unless_refused(guild.fetch_channel(channel_id))
        _archived[channel_id] = found if isinstance(found, discord.Thread) else None
    return _archived.get(channel_id)


async def _is_admitted(thread: discord.Thread, user_id: int, permissions: discord.Permissions) -> bool:
    """Return whether the user can see the thread. A private one admits its members and those who manage threads."""
    if not permissions.view_channel or not thread.is_private() or permissions.manage_threads:
        return permissions.view_channel
    return await unless_refused(thread.fetch_member(user_id)) is not None
