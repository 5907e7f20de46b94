"""Reading who is coming from one string of mentions, with no privileged intent."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import discord

from bot.discord.channels import can_see
from bot.discord.commands.base import Interaction, guild_of
from bot.discord.members import member_named, members_by_id, participants_for, still_there
from bot.services.dinners import lifecycle
from core.dinner.model import Participant, Party
from core.requests.request import check_party_size

_TOKEN = re.compile(r"<(?:@[!&]?|#)\d{1,20}>|[^\s,;+&<@]+|@[^\s,;+&<@]+")
_MENTION = re.compile(r"<(@&|@|#)!?(\d+)>")
_SELF = {"me", "myself", "i", "solo", "alone"}
_EXCLUDING = {"not", "without", "except", "minus", "no"}
_FILLER = {"and", "with", "plus", "just", "only", "but", "for", "pick", "the", "of", "us", "too"}
_EVERYONE = {"@everyone", "@here", "everyone", "anyone"}
ROLE_REMARK = "A role brings only the members whom I know already. Others can press Join."


@dataclass(frozen=True)
class Who:
    """The people whom a text names, and a remark on any that it could not."""

    party: Party
    """Empty if the text named nobody."""
    remark: str


async def read_who(interaction: Interaction, text: str) -> Who:
    tokens = list(dict.fromkeys(_signed(_TOKEN.findall(text))))
    check_party_size(sum(token[0] in "<@" for token, _ in tokens) // 2)  # Bounds the look-ups. Some may be exclusions.
    found = await asyncio.gather(*(_party_of(interaction, token) for token, _ in tokens))
    coming = [party for party, (_, wanted) in zip(found, tokens, strict=True) if party and wanted]
    excluded = [party for party, (_, wanted) in zip(found, tokens, strict=True) if party and not wanted]
    left_out = {member for party in excluded for member in party.members}
    named = [one for party in coming for one in party.participants]
    if coming and not any(token.lower() == "again" for token, _ in tokens):
        named = [*participants_for([interaction.user]), *named]
    people = list({one.member: one for one in named if one.member not in left_out}.values())
    puzzling = [token for party, (token, _) in zip(found, tokens, strict=True) if party is None]
    remarks = [f"Left out, as I found no such person: {', '.join(puzzling)}."] if puzzling else []
    remarks += [ROLE_REMARK] * any(token.startswith("<@&") for token, _ in tokens)
    return Who(
        Party(people, sum(party.guests for party in coming), any(party.is_open for party in coming)), " ".join(remarks)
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
    party = await lifecycle.last_party(interaction.client.context, guild.id, interaction.user.id)
    return Party(await still_there(guild, party.participants), party.guests)


async def _party_of(interaction: Interaction, token: str) -> Party | None:
    guild, mention = guild_of(interaction), _MENTION.fullmatch(token)
    if token.lower() == "again":
        return await _last_party(interaction)
    if token.lower() in _SELF:
        return Party(participants_for([interaction.user]))
    if token.lower() in _EVERYONE:
        return Party(is_open=True)
    if mention is None:
        member = await member_named(guild, token) if token.startswith("@") else None
        return Party(people) if member and (people := participants_for([member])) else None
    kind, target = mention[1], int(mention[2])
    if kind == "@":
        return Party(people) if (people := await _user(interaction, target)) else None
    if kind == "@&":
        known = await members_by_id(guild, await lifecycle.known_members(interaction.client.context, guild.id))
        return Party(participants_for(member for member in known if member.get_role(target)), is_open=True)
    channel = guild.get_channel_or_thread(target)
    if not isinstance(channel, discord.VoiceChannel | discord.StageChannel):
        return Party(is_open=True)
    if not isinstance(interaction.user, discord.Member) or not await can_see(interaction.user, channel.id):
        return None
    occupants = await asyncio.gather(*(_user(interaction, member) for member in channel.voice_states))
    return Party([one for people in occupants for one in people])


def participants_sent_with(interaction: Interaction, user_id: int) -> list[Participant] | None:
    """Discord sends the members along with a picker's choice, and usually with mentions. A bot is no participant."""
    data: Any = interaction.data or {}
    resolved, key = data.get("resolved", {}), str(user_id)
    if key in resolved.get("members", {}) and (user := resolved.get("users", {}).get(key)):
        name = resolved["members"][key].get("nick") or user.get("global_name") or user["username"]
        return [] if user.get("bot") else [Participant(user_id, name)]
    return None


async def _user(interaction: Interaction, user_id: int) -> list[Participant]:
    if (people := participants_sent_with(interaction, user_id)) is not None:
        return people
    guild = guild_of(interaction)
    with suppress(discord.NotFound):
        return participants_for([guild.get_member(user_id) or await guild.fetch_member(user_id)])
    return []
