"""Looking up a server's members, with no privileged intent."""

from collections.abc import Iterable, Sequence
from typing import Any

import discord
from msgspec.structs import replace

from bot.discord.channels import can_see
from core.dinner.model import Participant
from core.errors import UserError

_MEMBERS_A_QUERY = 100


def participants_for(users: Iterable[discord.Member | discord.User]) -> list[Participant]:
    return [Participant(user.id, user.display_name) for user in users if not user.bot]


async def members_by_id(guild: discord.Guild, ids: Iterable[int]) -> list[discord.Member]:
    """Those who are in the server. Asking the gateway for given IDs needs no privileged intent."""
    batches = discord.utils.as_chunks(ids, _MEMBERS_A_QUERY)
    return [member for batch in batches for member in await _query(guild, user_ids=batch)]


async def still_there(guild: discord.Guild, participants: Sequence[Participant], channel: int) -> list[Participant]:
    """Return those who are still in the server and can see the channel, under today's names."""
    members = await members_by_id(guild, [one.member for one in participants])
    names = {member.id: member.display_name for member in members if await can_see(member, channel, if_unknown=True)}
    return [replace(one, name=names[one.member]) for one in participants if one.member in names]


async def member_named(guild: discord.Guild, name: str) -> discord.Member | None:
    """By username, or by a display name that only one member has."""
    name = name.removeprefix("@").casefold()
    similar = await _query(guild, query=name) if name else []
    by_username = [one for one in similar if one.name.casefold() == name]
    exact = by_username or [one for one in similar if one.display_name.casefold() == name]
    return exact[0] if len(exact) == 1 else None


async def _query(guild: discord.Guild, **query: Any) -> list[discord.Member]:
    # Of a server that has the commands without the bot, Discord sends little but the ID. A query would time out.
    if guild.owner_id is None:
        raise UserError("I can't look up members until I am invited to this server. Mention each person instead.")
    return await guild.query_members(**query, limit=_MEMBERS_A_QUERY, cache=False)
