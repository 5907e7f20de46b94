"""Standing dinners, which post themselves."""

import logging
from datetime import datetime, time, timedelta

from msgspec.structs import replace

from bot.services import dinners
from bot.services.context import Context
from bot.services.homes import Home, open_home
from core.errors import UserError
from core.group.request import Wishes
from storage.state.dinners import Party, new_id, save_dinner
from storage.state.weeklies import Weekly, delete_weekly, due_weeklies, load_weeklies, save_weekly

log = logging.getLogger(__name__)
NOTICE = timedelta(hours=7)
MOST_WEEKLIES = 10
_WEEK = timedelta(weeks=1)


async def start(context: Context, home: Home, channel: int, host: int, party: Party, wishes: Wishes) -> Weekly:
    dinners.check_size(party)
    weekly = Weekly(new_id(), home.id, channel, host, party, wishes, context.now())
    async with context.db.transaction() as writing:
        if len(await load_weeklies(writing, home.id)) >= MOST_WEEKLIES:
            raise UserError(f"A server can have {MOST_WEEKLIES} weekly dinners. Stop one with `/weekly stop`.")
        await save_weekly(writing, weekly)
    return weekly


async def stop(context: Context, server: int, weekly_id: int, member: int, is_admin: bool) -> None:
    async with context.db.transaction() as writing:
        for weekly in await load_weeklies(writing, server):
            if weekly.id == weekly_id:
                if not is_admin and not weekly.involves(member):
                    raise UserError("Only its diners, or an admin, can stop a weekly dinner.")
                await delete_weekly(writing, weekly)


async def open_due(context: Context) -> None:
    """Leave a dinner for each one whose day has come. One that the bot slept through is skipped."""
    for weekly in await due_weeklies(context.db, context.now()):
        try:
            await _open_if_due(context, weekly)
        except UserError:
            log.debug("A weekly dinner in server %s waits for the server's area.", weekly.server)
        except Exception:
            log.exception("A weekly dinner in server %s will be tried again.", weekly.server)


def opens_at(meal: datetime) -> datetime:
    """Nobody wants the ping for lunch before dawn, so that vote opens the evening before."""
    opening = meal - NOTICE
    return opening if opening.hour >= 8 else datetime.combine(opening.date() - timedelta(days=1), time(19))


async def _open_if_due(context: Context, weekly: Weekly) -> None:
    home = await open_home(context, weekly.server)
    now, at = home.now.replace(tzinfo=None), weekly.wishes.at
    while at < now:
        at += _WEEK
    dinner = None
    if opens_at(at) <= now:
        wishes, at = replace(weekly.wishes, at=at), at + _WEEK
        dinner = await dinners.prepare(context, home, weekly.channel, weekly.host, weekly.party, wishes)
        dinner.due_at = context.now()
    async with context.db.transaction() as writing:
        for current in await load_weeklies(writing, home.id):
            # It may have been stopped, or a diner forgotten, while the picks were drawn.
            if current.id == weekly.id and len(current.party.seats) == len(weekly.party.seats):
                current.wishes = replace(current.wishes, at=at)
                current.due_at = opens_at(at).replace(tzinfo=home.now.tzinfo)
                await save_weekly(writing, current)
                if dinner:
                    await save_dinner(writing, dinner)
