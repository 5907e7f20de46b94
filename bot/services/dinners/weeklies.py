"""Standing dinners, which post themselves."""

import dataclasses
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import reduce

from msgspec.structs import replace

from bot.services.context import Context
from bot.services.dinners.lifecycle import complete
from bot.services.places.editing import Editor
from bot.services.servers import open_server, with_places
from core.dinner import voting
from core.dinner.change import MessageKind
from core.dinner.model import Dinner, Participant, Party, Stage
from core.dinner.weekly import WEEK, Weekly, repeats, weekdays_of
from core.errors import UserError
from core.requests.reading import ParsedRequest
from core.requests.request import check_party_size
from storage.state.database import Session
from storage.state.dinners import save_change, weekly_dinners
from storage.state.outbox import new_id
from storage.state.weeklies import delete_weekly, leave_weekly, load_weeklies, save_weekly

StillThere = Callable[[Weekly], Awaitable[list[Participant]]]
"""Which of its diners are still in the server, and can see its channel."""
MOST_WEEKLIES = 10


async def editable(context: Context, editor: Editor) -> list[Weekly]:
    """Return the regulars that the member may see and change."""
    weeklies = await load_weeklies(context.db, editor.server)
    return [one for one in weeklies if editor.is_admin or one.involves(editor.member)]


async def fetch(context: Context, editor: Editor, weekly_id: int) -> Weekly:
    for weekly in await editable(context, editor):
        if weekly.id == weekly_id:
            return weekly
    raise UserError("That regular meal has stopped, or is not yours.")


async def start(
    context: Context, server_id: int, channel: int, host: int, party: Party, reading: ParsedRequest
) -> None:
    check_party_size(party.size)
    weekly = _scheduled(Weekly(new_id(), server_id, channel, host, party, reading.request, context.now()), reading)
    async with context.db.transaction() as writing:
        others = await load_weeklies(writing, server_id)
        if any(weekly.duplicates(other) for other in others):
            raise UserError("Some of these diners already have a regular meal then. `/plans` changes it.")
        if len(others) >= MOST_WEEKLIES:
            raise UserError(f"A server can have {MOST_WEEKLIES} regular meals. Stop one in `/plans`.")
        await save_weekly(writing, weekly)


async def change(context: Context, editor: Editor, weekly_id: int, edit: Callable[[Weekly], Weekly]) -> Weekly:
    """Change the meals whose votes have not opened yet."""
    async with _changing(context, editor.server, weekly_id) as (writing, _):
        weekly = edit(await fetch(context, editor, weekly_id))
        await save_weekly(writing, weekly)
    return weekly


async def edit(context: Context, editor: Editor, weekly_id: int, reading: ParsedRequest) -> Weekly:
    return await change(context, editor, weekly_id, lambda old: _scheduled(replace(old, due_at=context.now()), reading))


def _scheduled(weekly: Weekly, reading: ParsedRequest) -> Weekly:
    every_weeks = reading.every_weeks or 1
    weekdays = weekdays_of(reading.times, every_weeks)
    return replace(
        weekly, request=reading.request, weekdays=weekdays, every_weeks=every_weeks, week_of_month=reading.week_of_month
    )


async def stop(context: Context, editor: Editor, weekly_id: int, for_all: bool) -> list[Dinner]:
    """Stop it, or only leave it. Return the votes that end with it, as they also do when its last diner leaves."""
    async with _changing(context, editor.server, weekly_id) as (writing, votes):
        weekly = await fetch(context, editor, weekly_id)
        if for_all:
            await delete_weekly(writing, weekly)
        elif await leave_weekly(writing, weekly, editor.member):
            return []
        for dinner in votes:
            await save_change(writing, voting.call_off(dinner).sending(MessageKind.CALLED_OFF, editor.member))
        return votes


async def open_if_due(context: Context, weekly: Weekly, still_there: StillThere) -> Dinner | None:
    """Save the next dinner if its day has come. One that the bot slept through is skipped."""
    server = with_places(await open_server(context, weekly.server, weekly.request.town))
    meal, following = weekly.schedule(server.now.replace(tzinfo=None))
    change = None
    if meal and (coming := await still_there(weekly)):
        party, request = replace(weekly.party, participants=coming), replace(weekly.request, at=meal)
        opening = voting.start(
            new_id(), server.id, weekly.channel, weekly.host, party, request, server.now, weekly=weekly.id
        )
        # If its host is among those who have gone, another diner hosts.
        hosted = reduce(Dinner.without, {*weekly.party.members} - {*party.members}, opening.dinner)
        change = await complete(context, dataclasses.replace(opening, dinner=hosted))
    async with _changing(context, server.id, weekly.id) as (writing, _):
        current = {one.id: one for one in await load_weeklies(writing, server.id)}.get(weekly.id)
        # It may have been stopped, a date skipped or a diner forgotten while the picks were ranked.
        if current and replace(current, due_at=weekly.due_at) == weekly:
            await save_weekly(writing, current.waiting_for(following, server.now.tzinfo))
            opened = await weekly_dinners(writing, server.id, change.dinner.meal_at - WEEK) if change else []
            if change and not any(repeats(change.dinner, other) for other in opened):
                await save_change(writing, change)
                return change.dinner
    return None


@asynccontextmanager
async def _changing(context: Context, server_id: int, weekly_id: int) -> AsyncIterator[tuple[Session, list[Dinner]]]:
    """A transaction, with the weekly's open votes. Nobody else can change them or the weekly meanwhile."""

    async def open_votes() -> list[Dinner]:
        """A plan that nobody is in for yet counts as one."""
        opened = await weekly_dinners(context.db, server_id, context.now() - WEEK)
        own = (dinner for dinner in opened if dinner.weekly == weekly_id)
        return [one for one in own if one.stage is Stage.VOTING or (one.is_decided and not one.head_count)]

    async with context.lock("weekly", weekly_id), AsyncExitStack() as held:
        for dinner_id in sorted(dinner.id for dinner in await open_votes()):
            await held.enter_async_context(context.lock("dinner", dinner_id))
        async with context.db.transaction() as writing:
            yield writing, await open_votes()
