"""Finding the people whom a request names, with no privileged intent."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import discord
from discord.channel import VocalGuildChannel

from bot.discord.cards.controls import chosen_values
from bot.discord.channels import asker_can_see, can_see
from bot.discord.commands.base import Interaction, guild_of, server_of
from bot.discord.members import member_named, members_by_id, participants_for, still_there
from bot.services.dinners import lifecycle
from core.dinner.model import Participant, Party
from core.errors import UserError
from core.requests.reading import ParsedRequest
from core.requests.request import check_party_size

_MENTION = re.compile(r"<(@&|@|#)!?(\d{1,20})>")
_EVERYONE = {"@everyone", "@here", "everyone", "anyone"}


async def find_people(
    interaction: Interaction, said: ParsedRequest, unread: Sequence[str] = (), must_see: bool = True
) -> tuple[Party, str]:
    """Return the party, and a remark on any who were left out.

    The caller is in it, unless they say not or repeat a group. With `must_see`, it takes only those who can see this
    channel. Otherwise someone's tastes could be probed without their knowing.
    """
    tokens = [*said.mentions, *said.out]
    check_party_size(len(tokens) // 2)  # Bounds the look-ups. Some may be exclusions.
    found = await asyncio.gather(*(_party_of(interaction, token, must_see) for token in tokens))
    parties = dict(zip(tokens, found, strict=True))
    is_open = not (said.mentions or said.again or said.caller_in or said.picks_diners or said.party or said.guests)
    coming = participants_for([interaction.user]) if said.caller_in or not said.again else []
    if said.again:
        last = await lifecycle.last_party(interaction.client.context, server_of(interaction), interaction.user.id)
        coming += await still_there(guild_of(interaction), last, interaction.channel_id or 0)
    left_out = [interaction.user.id] if said.caller_out else []
    for token, party in parties.items():
        if party and token in said.out:
            left_out += party.members
        elif party:
            coming += party.participants
            is_open |= party.is_open
    people = list({one.member: one for one in coming if one.member not in left_out}.values())
    unknown = [_MENTION.sub("someone you mentioned", token) for token in tokens if not parties[token]] + [*unread]
    where = " who can see this channel" if must_see else ""
    remark = f"Left out, as I found no such person{where}: {', '.join(dict.fromkeys(unknown))}." if unknown else ""
    return Party(people, is_open).sized(said.party, said.guests), remark


async def chosen_people(interaction: Interaction, in_form: Sequence[str] = ()) -> list[Participant]:
    """Return those chosen in a picker who are people and can see this channel."""
    if people := await _people(interaction, map(int, in_form or chosen_values(interaction)), must_see=True):
        return people
    raise UserError("Choose at least one person who can see this channel.")


async def _party_of(interaction: Interaction, token: str, must_see: bool) -> Party | None:
    """Return those whom one name or mention stands for, or None if it is nobody's."""
    guild, mention = guild_of(interaction), _MENTION.fullmatch(token)
    if token.lower() in _EVERYONE:
        return Party(is_open=True)
    if mention is None:
        member = token.startswith("@") and await member_named(guild, token)
        people = await _visible(interaction, [member] if member else [], must_see)
    elif mention[1] == "@":
        people = await _person(interaction, int(mention[2]), must_see)
    elif mention[1] == "@&":  # Without a privileged intent, a role brings only the members who are known already.
        known = await members_by_id(guild, await lifecycle.known_members(interaction.client.context, guild.id))
        with_role = [one for one in known if one.get_role(int(mention[2]))]
        return Party(await _visible(interaction, with_role, must_see), is_open=True)
    elif isinstance(channel := guild.get_channel(int(mention[2])), VocalGuildChannel):
        is_visible = await asker_can_see(interaction, channel.id)
        people = await _people(interaction, channel.voice_states, must_see) if is_visible else []
    else:
        return Party(is_open=True)
    return Party(people) if people else None


async def _people(interaction: Interaction, ids: Iterable[int], must_see: bool) -> list[Participant]:
    return [*chain(*await asyncio.gather(*(_person(interaction, one, must_see) for one in ids)))]


async def _person(interaction: Interaction, user_id: int, must_see: bool) -> list[Participant]:
    """Return the member alone, or nobody if they are a bot, are not in the server or may not be taken."""
    data: Any = interaction.data
    member, user = (data.get("resolved", {}).get(table, {}).get(str(user_id), {}) for table in ("members", "users"))
    # Discord may send the member along, with their permissions here. Those do not say who is in a private thread.
    is_private_thread = getattr(interaction.channel, "type", None) is discord.ChannelType.private_thread
    if user and "permissions" in member and not is_private_thread:
        is_hidden = must_see and not discord.Permissions(int(member["permissions"])).view_channel
        name = member.get("nick") or user.get("global_name") or user["username"]
        return [] if is_hidden or user.get("bot") else [Participant(user_id, name)]
    guild = guild_of(interaction)
    with suppress(discord.NotFound):
        return await _visible(interaction, [guild.get_member(user_id) or await guild.fetch_member(user_id)], must_see)
    return []


async def _visible(interaction: Interaction, members: Sequence[discord.Member], must_see: bool) -> list[Participant]:
    channel = interaction.channel_id or 0
    return participants_for(
        [one for one in members if not must_see or one == interaction.user or await can_see(one, channel)]
    )
