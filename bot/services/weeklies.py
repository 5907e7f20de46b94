"""Standing dinners, which post themselves."""

import logging
from collections.abc import Awaitable, Callable
from datetime import datetime, time, timedelta

from msgspec.structs import replace

from bot.services import dinners
from bot.services.context import Context
from bot.services.homes import Home, open_home
from core.errors import UserError
from core.group.request import Wishes
from storage.state.dinners import Party, Seat, new_id, save_dinner
from storage.state.weeklies import Weekly, delete_weekly, due_weeklies, load_weeklies, save_weekly, unseat

log = logging.getLogger(__name__)
StillThere = Callable[[int, list[Seat]], Awaitable[list[Seat]]]
"""Which of these diners are still in that server."""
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


async def leave(context: Context, server: int, weekly_id: int, member: int) -> None:
    async with context.db.transaction() as writing:
        for weekly in await load_weeklies(writing, server):
            if weekly.id == weekly_id:
                await unseat(writing, weekly, member)


async def open_due(context: Context, still_there: StillThere) -> None:
    """Leave a dinner for each one whose day has come. One that the bot slept through is skipped."""
    for weekly in await due_weeklies(context.db, context.now()):
        try:
            await _open_if_due(context, weekly, still_there)
        except UserError:
            log.debug("A weekly dinner in server %s waits for the server's area.", weekly.server)
        except Exception:
            log.exception("A weekly dinner in server %s will be tried again.", weekly.server)


def opens_at(meal: datetime) -> datetime:
    """Nobody wants the ping for lunch before dawn, so that vote opens the evening before."""
    opening = meal - NOTICE
    return opening if opening.hour >= 8 else datetime.combine(opening.date() - timedelta(days=1), time(19))


async def _open_if_due(context: Context, weekly: Weekly, still_there: StillThere) -> None:
    home = await open_home(context, weekly.server)
    now, at = home.now.replace(tzinfo=None), weekly.wishes.at
    while at < now:
        at += _WEEK
    dinner = None
    if opens_at(at) <= now:
        wishes, at = home.centred(replace(weekly.wishes, at=at)), at + _WEEK
        if seats := await still_there(home.id, weekly.party.seats):
            party = replace(weekly.party, seats=seats)
            dinner = await dinners.prepare(context, home, weekly.channel, weekly.host, party, wishes)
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
