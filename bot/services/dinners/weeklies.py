"""Standing dinners, which post themselves."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import datetime, time, timedelta

from msgspec.structs import replace

from bot.services.context import Context
from bot.services.dinners import voting
from bot.services.servers import ServerContext, open_server
from core.errors import UserError
from core.requests.request import DinnerRequest
from storage.state.database import Session
from storage.state.dinners import Dinner, Participant, Party, Stage, new_id, save_dinner, weekly_dinners
from storage.state.outbox import Kind
from storage.state.weeklies import Weekly, delete_weekly, load_weeklies, save_weekly, unseat

StillThere = Callable[[int, list[Participant]], Awaitable[list[Participant]]]
"""Which of these diners are still in that server."""
NOTICE = timedelta(hours=7)
MOST_WEEKLIES = 10
_WEEK = timedelta(weeks=1)


async def start(
    context: Context, home: ServerContext, channel: int, host: int, party: Party, wishes: DinnerRequest
) -> bool:
    """Return False, having changed nothing, if the same dinner is already standing."""
    voting.check_size(party)
    weekly = Weekly(new_id(), home.id, channel, host, party, wishes, context.now())
    async with context.db.transaction() as writing:
        standing = await load_weeklies(writing, home.id)
        if any(_is_the_same(weekly, other) for other in standing):
            return False
        if len(standing) >= MOST_WEEKLIES:
            raise UserError(f"A server can have {MOST_WEEKLIES} weekly dinners. Stop one with `/weekly stop`.")
        await save_weekly(writing, weekly)
    return True


async def stop(context: Context, server: int, weekly_id: int, member: int, is_admin: bool) -> list[Dinner]:
    """Return the votes that end with it."""
    async with _changing(context, server, weekly_id) as (writing, weekly, votes):
        if weekly:
            if not is_admin and not weekly.involves(member):
                raise UserError("Only its diners, or an admin, can stop a weekly dinner.")
            await delete_weekly(writing, weekly)
            return await _call_off(writing, votes, member)
    return []


async def leave(context: Context, server: int, weekly_id: int, member: int) -> list[Dinner]:
    """Return the votes that end with it, if the member was its last diner."""
    async with _changing(context, server, weekly_id) as (writing, weekly, votes):
        if weekly:
            await unseat(writing, weekly, member)
            return [] if weekly.party.seats else await _call_off(writing, votes, member)
    return []


def opens_at(meal: datetime) -> datetime:
    """Nobody wants the ping for lunch before dawn, so that vote opens the evening before."""
    opening = meal - NOTICE
    return opening if opening.hour >= 8 else datetime.combine(opening.date() - timedelta(days=1), time(19))


async def open_if_due(context: Context, weekly: Weekly, still_there: StillThere) -> Dinner | None:
    """Save this week's dinner if its day has come. One that the bot slept through is skipped."""
    home = await open_server(context, weekly.server)
    now, at = home.now.replace(tzinfo=None), weekly.wishes.at
    while at < now:
        at += _WEEK
    dinner = None
    if opens_at(at) <= now:
        wishes, at = home.centred(replace(weekly.wishes, at=at)), at + _WEEK
        if seats := await still_there(home.id, weekly.party.seats):
            party = replace(weekly.party, seats=seats)
            dinner = await voting.prepare(context, home, weekly.channel, weekly.host, party, wishes)
            dinner.weekly = weekly.id
            dinner.enqueue(Kind.CARD)
    async with _changing(context, home.id, weekly.id) as (writing, current, _):
        # It may have been stopped, or a diner forgotten, while the picks were drawn.
        if current and (current.host, len(current.party.seats)) == (weekly.host, len(weekly.party.seats)):
            current.wishes = replace(current.wishes, at=at)
            current.due_at = opens_at(at).replace(tzinfo=home.now.tzinfo)
            await save_weekly(writing, current)
            if dinner and not await _was_opened(writing, dinner):
                await save_dinner(writing, dinner)
                return dinner
    return None


@asynccontextmanager
async def _changing(
    context: Context, server: int, weekly_id: int
) -> AsyncIterator[tuple[Session, Weekly | None, list[Dinner]]]:
    """A transaction, with the weekly as it now stands and its open votes, which nobody else can change meanwhile."""

    async def open_votes() -> list[Dinner]:
        opened = await weekly_dinners(context.db, server, context.now() - _WEEK)
        return [dinner for dinner in opened if dinner.weekly == weekly_id and dinner.stage is Stage.VOTING]

    async with context.lock("weekly", weekly_id), AsyncExitStack() as held:
        for dinner_id in sorted(dinner.id for dinner in await open_votes()):
            await held.enter_async_context(context.lock("dinner", dinner_id))
        async with context.db.transaction() as writing:
            weekly = next((one for one in await load_weeklies(writing, server) if one.id == weekly_id), None)
            yield writing, weekly, await open_votes()


async def _call_off(writing: Session, votes: list[Dinner], member: int) -> list[Dinner]:
    for dinner in votes:
        voting.call_off(dinner)
        dinner.enqueue(Kind.CALLED_OFF, member)
        await save_dinner(writing, dinner)
    return votes


def _is_the_same(one: Weekly, other: Weekly) -> bool:
    """Nobody eats two meals at once, so with a diner in common it is the same dinner asked for again."""
    apart = (one.wishes.at - other.wishes.at) % _WEEK
    same_meal = min(apart, _WEEK - apart) < voting.SAME_MEAL
    same_origin = one.channel == other.channel or one.host == other.host
    return same_meal and same_origin and bool(_members(one.party) & _members(other.party))


async def _was_opened(db: Session, dinner: Dinner) -> bool:
    """By the same weekly before a restore, or by another for the same people, such as one that has been stopped."""
    for other in await weekly_dinners(db, dinner.server, dinner.meal_at - _WEEK):
        same_meal = abs(other.meal_at - dinner.meal_at) < voting.SAME_MEAL
        seats_them = other.stage is not Stage.CANCELLED and _members(dinner.party) <= _members(other.party)
        if same_meal and (other.weekly == dinner.weekly or seats_them):
            return True
    return False


def _members(party: Party) -> set[int]:
    return {seat.member for seat in party.seats}
