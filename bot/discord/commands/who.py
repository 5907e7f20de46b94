"""Finding the people whom a request names, with no privileged intent."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import discord

from bot.discord.channels import can_see
from bot.discord.commands.base import Interaction, guild_of
from bot.discord.members import member_named, members_by_id, participants_for, still_there
from bot.services.dinners import lifecycle
from core.dinner.model import Participant, Party
from core.requests.reading import read_people
from core.requests.request import check_party_size
from core.requests.understood import Understood

_MENTION = re.compile(r"<(@&|@|#)!?(\d{1,20})>")
_EVERYONE = {"@everyone", "@here", "everyone", "anyone"}
ROLE_REMARK = "A role brings only the members whom I know already. Others can press Join."


@dataclass(frozen=True)
class Who:
    """The people whom a text names, and a remark on any that it could not."""

    party: Party
    """Empty if the text named nobody."""
    remark: str


async def read_who(interaction: Interaction, text: str) -> Who:
    """Find the people in a text that should name nothing else."""
    said = read_people(text)
    return await find_people(interaction, said, unread=said.unread)


async def find_people(
    interaction: Interaction, said: Understood, earlier: Party | None = None, unread: Sequence[str] = ()
) -> Who:
    """Build the party. Whoever names others is in it, unless they say not, repeat a group or change `earlier`."""
    tokens = [*said.mentions, *said.out]
    check_party_size(len(tokens) // 2)  # Bounds the look-ups. Some may be exclusions.
    found = dict(zip(tokens, await asyncio.gather(*(_party_of(interaction, one) for one in tokens)), strict=True))
    coming = [party for token in said.mentions if (party := found[token])]
    caller = Party(participants_for([interaction.user]))
    if said.again:
        coming.insert(0, await _last_party(interaction))
    elif not earlier and (coming or said.guests or said.party):
        coming.insert(0, caller)
    coming += [caller] * said.caller_in
    coming = [earlier, *coming] if earlier else coming
    excluded = [party for token in said.out if (party := found[token])] + [caller] * said.caller_out
    left_out = {member for party in excluded for member in party.members}
    named = {one.member: one for party in coming for one in party.participants}
    people = [one for member, one in named.items() if member not in left_out]
    guests = said.guests or sum(party.guests for party in coming)
    if said.party:
        guests = max(said.party - len(people), said.guests)
    puzzling = [*(token for token in tokens if found[token] is None), *unread]
    remarks = [f"Left out, as I found no such person: {', '.join(puzzling)}."] if puzzling else []
    remarks += [ROLE_REMARK] * any(token.startswith("<@&") for token in tokens)
    return Who(Party(people, guests, any(party.is_open for party in coming)), " ".join(remarks))


async def _last_party(interaction: Interaction) -> Party:
    """Return those of the last group who are still in the server, under today's names."""
    guild = guild_of(interaction)
    party = await lifecycle.last_party(interaction.client.context, guild.id, interaction.user.id)
    return Party(await still_there(guild, party.participants), party.guests)


async def _party_of(interaction: Interaction, token: str) -> Party | None:
    guild, mention = guild_of(interaction), _MENTION.fullmatch(token)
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
    """Return the member if Discord sent them along, as it does with a picker's choice. A bot gives an empty list."""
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
