"""Standing dinners, which post themselves."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import date

from msgspec.structs import replace

from bot.services.context import Context
from bot.services.dinners.lifecycle import complete
from bot.services.dinners.requests import Reading, channel_defaults
from bot.services.places.editing import Editor
from bot.services.servers import ServerContext, open_server
from core.dinner import voting
from core.dinner.change import MessageKind
from core.dinner.model import Dinner, Participant, Party, Stage
from core.dinner.weekly import WEEK, Weekly, repeats, weekdays_of
from core.errors import UserError
from core.requests.request import check_party_size
from storage.state.database import Session
from storage.state.dinners import save_change, weekly_dinners
from storage.state.outbox import new_id
from storage.state.weeklies import delete_weekly, leave_weekly, load_weeklies, save_weekly

StillThere = Callable[[int, list[Participant]], Awaitable[list[Participant]]]
"""Which of these diners are still in that server."""
MOST_WEEKLIES = 10


async def standing(context: Context, server_id: int) -> list[Weekly]:
    return await load_weeklies(context.db, server_id)


async def start(
    context: Context, server: ServerContext, channel: int, host: int, party: Party, reading: Reading
) -> bool:
    """Return False, having changed nothing, if the same dinner is already standing."""
    check_party_size(party.size)
    request, every_weeks = reading.settled(), reading.said.every_weeks or 1
    weekly = Weekly(
        new_id(),
        server.id,
        channel,
        host,
        party,
        request,
        context.now(),
        weekdays=weekdays_of(reading.said.times, every_weeks),
        every_weeks=every_weeks,
        votes_that_morning=True,
    )
    async with context.db.transaction() as writing:
        others = await load_weeklies(writing, server.id)
        if any(weekly.duplicates(other) for other in others):
            return False
        if len(others) >= MOST_WEEKLIES:
            raise UserError(f"A server can have {MOST_WEEKLIES} weekly dinners. Stop one with `/weekly stop`.")
        await save_weekly(writing, weekly)
    return True


async def stop(context: Context, server_id: int, weekly_id: int, member: int, is_admin: bool) -> list[Dinner]:
    """Return the votes that end with it."""
    async with _changing(context, server_id, weekly_id) as (writing, weekly, votes):
        if weekly:
            _check_regular(weekly, member, is_admin)
            await delete_weekly(writing, weekly)
            return await _call_off(writing, votes, member)
    return []


async def skip(context: Context, editor: Editor, weekly_id: int, day: date, is_skipped: bool) -> None:
    async with _changing(context, editor.server, weekly_id) as (writing, weekly, _):
        if weekly:
            _check_regular(weekly, editor.member, editor.is_admin)
            await save_weekly(writing, weekly.skipping(day, is_skipped))


def _check_regular(weekly: Weekly, member: int, is_admin: bool) -> None:
    if not is_admin and not weekly.involves(member):
        raise UserError("Only its diners, or an admin, can stop a weekly dinner or skip a date.")


async def leave(context: Context, server_id: int, weekly_id: int, member: int) -> list[Dinner]:
    """Return the votes that end with it, if the member was its last diner."""
    async with _changing(context, server_id, weekly_id) as (writing, weekly, votes):
        if weekly and not await leave_weekly(writing, weekly, member):
            return await _call_off(writing, votes, member)
    return []


async def open_if_due(context: Context, weekly: Weekly, still_there: StillThere) -> Dinner | None:
    """Save the next dinner if its day has come. One that the bot slept through is skipped."""
    server = await open_server(context, weekly.server)
    meal, following = weekly.schedule(server.now.replace(tzinfo=None))
    change = None
    if meal and (coming := await still_there(server.id, weekly.party.participants)):
        party, request = replace(weekly.party, participants=coming), replace(weekly.request, at=meal)
        if weekly.host is None:  # Its spot was forgotten with its host.
            defaults, _ = await channel_defaults(context, server.id, weekly.channel)
            request = defaults.placing(request)
        opening = voting.start(
            new_id(), server.id, weekly.channel, weekly.host, party, request, server.now, weekly=weekly.id
        )
        change = await complete(context, opening, server)
    async with _changing(context, server.id, weekly.id) as (writing, current, _):
        # It may have been stopped, a date skipped or a diner forgotten while the picks were ranked.
        if current and (current.host, current.party, current.skipped) == (weekly.host, weekly.party, weekly.skipped):
            await save_weekly(writing, current.waiting_for(following, server.now.tzinfo))
            if change and not await _was_opened(writing, change.dinner):
                await save_change(writing, change)
                return change.dinner
    return None


@asynccontextmanager
async def _changing(
    context: Context, server_id: int, weekly_id: int
) -> AsyncIterator[tuple[Session, Weekly | None, list[Dinner]]]:
    """A transaction, with the weekly as it now stands and its open votes, which nobody else can change meanwhile."""

    async def open_votes() -> list[Dinner]:
        opened = await weekly_dinners(context.db, server_id, context.now() - WEEK)
        return [dinner for dinner in opened if dinner.weekly == weekly_id and dinner.stage is Stage.VOTING]

    async with context.lock("weekly", weekly_id), AsyncExitStack() as held:
        for dinner_id in sorted(dinner.id for dinner in await open_votes()):
            await held.enter_async_context(context.lock("dinner", dinner_id))
        async with context.db.transaction() as writing:
            weekly = next((one for one in await load_weeklies(writing, server_id) if one.id == weekly_id), None)
            yield writing, weekly, await open_votes()


async def _call_off(writing: Session, votes: list[Dinner], member: int) -> list[Dinner]:
    for dinner in votes:
        await save_change(writing, voting.call_off(dinner).sending(MessageKind.CALLED_OFF, member))
    return votes


async def _was_opened(db: Session, dinner: Dinner) -> bool:
    return any(repeats(dinner, other) for other in await weekly_dinners(db, dinner.server, dinner.meal_at - WEEK))
