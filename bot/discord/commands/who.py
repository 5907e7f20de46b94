"""Reading who is coming from one string of mentions, with no privileged intent."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import discord

from bot.discord.commands.base import Interaction, guild_of
from bot.discord.commands.channels import can_see
from core.errors import UserError
from core.requests.request import check_party_size
from storage.state.dinners import Participant, Party, last_party
from storage.state.members import known_members

_TOKEN = re.compile(r"<(?:@[!&]?|#)\d{1,20}>|[^\s,;+&<@]+|@[^\s,;+&<@]+")
_MENTION = re.compile(r"<(@&|@|#)!?(\d+)>")
_SELF = {"me", "myself", "i", "solo", "alone"}
_EXCLUDING = {"not", "without", "except", "minus", "no"}
_FILLER = {"and", "with", "plus", "just", "only", "but", "for", "pick", "the", "of", "us", "too"}
_EVERYONE = {"@everyone", "@here", "everyone", "anyone"}
_IDS_A_QUERY = 100
ROLE_REMARK = "A role brings only the members whom I know already. Others can press Join."


@dataclass(frozen=True)
class Who:
    party: Party
    """Empty if the text named nobody."""
    remark: str


def seats_for(users: Iterable[discord.Member | discord.User]) -> list[Participant]:
    return [Participant(user.id, user.display_name) for user in users if not user.bot]


async def read_who(interaction: Interaction, text: str) -> Who:
    tokens = list(dict.fromkeys(_signed(_TOKEN.findall(text))))
    check_party_size(sum(token[0] in "<@" for token, _ in tokens) // 2)  # Bounds the look-ups. Some may be exclusions.
    found = await asyncio.gather(*(_party_of(interaction, token) for token, _ in tokens))
    coming = [party for party, (_, wanted) in zip(found, tokens, strict=True) if party and wanted]
    left_out = {
        s.member for party, (_, wanted) in zip(found, tokens, strict=True) if party and not wanted for s in party.seats
    }
    named = [seat for party in coming for seat in party.seats]
    if coming and not any(token.lower() == "again" for token, _ in tokens):
        named = [*seats_for([interaction.user]), *named]
    seats = list({seat.member: seat for seat in named if seat.member not in left_out}.values())
    puzzling = [token for party, (token, _) in zip(found, tokens, strict=True) if party is None]
    remarks = [f"Left out, as I found no such person: {', '.join(puzzling)}."] if puzzling else []
    remarks += [ROLE_REMARK] * any(token.startswith("<@&") for token, _ in tokens)
    return Who(
        Party(seats, sum(party.guests for party in coming), any(party.is_open for party in coming)), " ".join(remarks)
    )


def _signed(tokens: Sequence[str]) -> Iterable[tuple[str, bool]]:
    """Each name, and whether it is wanted. "Without" holds until the next "me", "with" or "plus"."""
    wanted = True
    for token in tokens:
        word = token.lower().strip(".!?()")
        if word in _EXCLUDING or word in ("with", "plus"):
            wanted = word not in _EXCLUDING
        elif word == "-me":
            yield "me", False
        elif word and word not in _FILLER:
            yield token.strip(".!?()"), wanted
            wanted |= word in _SELF


async def _last_party(interaction: Interaction) -> Party:
    """Those of the last group who are still in the server, under today's names."""
    guild = guild_of(interaction)
    if party := await last_party(interaction.client.context.db, guild.id, interaction.user.id):
        return Party(await still_there(guild, party.seats), party.guests)
    raise UserError("You have no earlier dinner to repeat. Mention the diners, or type `pick`.")


async def _party_of(interaction: Interaction, token: str) -> Party | None:
    guild, mention = guild_of(interaction), _MENTION.fullmatch(token)
    if token.lower() == "again":
        return await _last_party(interaction)
    if token.lower() in _SELF:
        return Party(seats_for([interaction.user]))
    if token.lower() in _EVERYONE:
        return Party(is_open=True)
    if mention is None:
        member = await member_named(guild, token) if token.startswith("@") else None
        return Party(seats) if member and (seats := seats_for([member])) else None
    kind, target = mention[1], int(mention[2])
    if kind == "@":
        return Party(seats) if (seats := await _user(interaction, target)) else None
    if kind == "@&":
        known = await members_by_id(guild, await known_members(interaction.client.context.db, guild.id))
        return Party(seats_for(member for member in known if member.get_role(target)), is_open=True)
    channel = guild.get_channel_or_thread(target)
    if not isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        return Party(is_open=True)
    if not isinstance(interaction.user, discord.Member) or not await can_see(interaction.user, channel.id):
        return None
    occupants = await asyncio.gather(*(_user(interaction, member) for member in channel.voice_states))
    return Party([seat for seats in occupants for seat in seats])


def seats_sent_with(interaction: Interaction, user_id: int) -> list[Participant] | None:
    """Discord sends the members along with a picker's choice, and usually with mentions. A bot has no seat."""
    data: Any = interaction.data or {}
    resolved, key = data.get("resolved", {}), str(user_id)
    if key in resolved.get("members", {}) and (user := resolved.get("users", {}).get(key)):
        name = resolved["members"][key].get("nick") or user.get("global_name") or user["username"]
        return [] if user.get("bot") else [Participant(user_id, name)]
    return None


async def _user(interaction: Interaction, user_id: int) -> list[Participant]:
    if (seats := seats_sent_with(interaction, user_id)) is not None:
        return seats
    guild = guild_of(interaction)
    with suppress(discord.NotFound):
        return seats_for([guild.get_member(user_id) or await guild.fetch_member(user_id)])
    return []


async def members_by_id(guild: discord.Guild, ids: Sequence[int]) -> list[discord.Member]:
    """Those who are in the server. Asking the gateway for given IDs needs no privileged intent."""
    batches = (list(ids[start : start + _IDS_A_QUERY]) for start in range(0, len(ids), _IDS_A_QUERY))
    return [m for batch in batches for m in await guild.query_members(user_ids=batch, limit=_IDS_A_QUERY, cache=False)]


async def still_there(guild: discord.Guild, seats: Sequence[Participant]) -> list[Participant]:
    found = {seat.member: seat for seat in seats_for(await members_by_id(guild, [seat.member for seat in seats]))}
    return [found[seat.member] for seat in seats if seat.member in found]


async def member_named(guild: discord.Guild, name: str) -> discord.Member | None:
    """By username, or by a display name that only one member has."""
    name = name.removeprefix("@").casefold()
    similar = await guild.query_members(name, limit=100, cache=False) if name else []
    exact = [m for m in similar if m.name.casefold() == name] or [
        m for m in similar if m.display_name.casefold() == name
    ]
    return exact[0] if len(exact) == 1 else None
