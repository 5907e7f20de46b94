"""The server's scheduled event for a decided dinner."""

from datetime import datetime
from typing import Any

import discord

from bot.discord.cards.outing import MEAL_LENGTH, event_name, location
from bot.discord.cards.text import unlinked
from bot.discord.channels import is_public
from bot.discord.sending import unless_refused
from core.dinner.model import Dinner
from core.ranking.picks import Pick


async def sync_event(guild: discord.Guild, dinner: Dinner, winner: Pick, now: datetime, is_retry: bool) -> int | None:
    """Create the dinner's event or bring it up to date, and return its ID if that is new."""
    name, is_ahead = unlinked(event_name(dinner, winner), 100), now < dinner.meal_at
    details: dict[str, Any] = {
        "name": name,
        "start_time": dinner.meal_at if is_ahead else discord.utils.MISSING,
        "end_time": dinner.meal_at + MEAL_LENGTH,
        "location": unlinked(location(dinner, winner), 100),
    }
    if is_retry:  # An event has no nonce. What an earlier try made is needed even if only to be taken back.
        for made in await unless_refused(guild.fetch_scheduled_events()) or ():
            if (made.creator_id, made.name, made.start_time) == (guild.me.id, name, dinner.meal_at):
                return made.id
    if not dinner.is_decided:
        return None
    if dinner.event:
        event = await unless_refused(guild.fetch_scheduled_event(dinner.event))
        if event is None:  # One that an admin deleted stays so.
            return None
        if event.status is discord.EventStatus.scheduled or not is_ahead:
            await unless_refused(event.edit(**details))
            return None
        await unless_refused(event.delete())  # One that has begun cannot be given a new start.
    # The whole server sees an event, so a dinner for one, or in a private channel, gets none.
    is_wanted = (
        is_ahead
        and (len(dinner.audience) > 1 or (dinner.party.is_open and not dinner.weekly))
        and guild.me.guild_permissions.create_events
    )
    if not (is_wanted and await is_public(guild, dinner.channel)):
        return None
    details |= {"entity_type": discord.EntityType.external, "privacy_level": discord.PrivacyLevel.guild_only}
    event = await unless_refused(guild.create_scheduled_event(**details), optional=True)
    return event.id if event else None
