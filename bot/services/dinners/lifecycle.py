"""Changing a dinner: load it, apply a transition, get the picks that it calls for, and save it with its messages."""

import dataclasses
from contextlib import nullcontext, suppress
from datetime import datetime

from msgspec.structs import replace

from bot.services.context import Context
from bot.services.dinners.picks import shortlist_for
from bot.services.servers import Snapshot, follow_places, open_server, stored_server
from core.dinner import events, reminders, voting
from core.dinner.change import Change, Message, MessageKind, Transition
from core.dinner.model import Dinner, Participant, Party, Stage
from core.dinner.rules import SAME_MEAL
from core.errors import UserError
from core.requests.reading import ParsedRequest
from core.requests.request import WHERE, Topic
from storage.state import dinners, members
from storage.state.database import Session
from storage.state.outbox import new_id
from storage.state.weeklies import load_weeklies, save_weekly


async def start(
    context: Context, server: Snapshot, channel: int, host: int, party: Party, reading: ParsedRequest, minutes: int = 0
) -> Dinner:
    request, times = reading.request, reading.times if len(reading.times) > 1 else []
    change = voting.start(new_id(), server.id, channel, host, party, request, server.now, minutes, alternatives=times)
    return await _save(context, await complete(context, change))


async def fetch(context: Context, server_id: int, dinner_id: int) -> Dinner:
    """Return the dinner as it is stored. It needs no area, so it is quick enough to come before a form."""
    if dinner := await dinners.load_dinner(context.db, server_id, dinner_id):
        return dinner
    raise UserError("That dinner is gone. Start a new one with `/dinner`.")


async def apply(context: Context, server_id: int, dinner_id: int, transition: Transition) -> Dinner:
    """Change a dinner under its lock, so that simultaneous clicks each count and only one of them can decide."""
    await follow_places(context, server_id)
    async with context.lock("dinner", dinner_id):
        before = await fetch(context, server_id, dinner_id)
        change = await _keeping_usual_spot(context, before, transition(before))
        return await _save(context, await complete(context, change), before)


async def _keeping_usual_spot(context: Context, before: Dinner, change: Change) -> Change:
    """A host who leaves takes their coordinates along, but the channel's default spot is not theirs."""
    if change.dinner.host == before.host:
        return change
    usual = (await stored_server(context, before.server)).defaults_in(before.channel)
    if before.request.wish(Topic.SPOT) not in usual.wishes:
        return change
    request = change.dinner.request.with_wishes(*(wish for wish in before.request.wishes if wish.topic in WHERE))
    return dataclasses.replace(change, dinner=replace(change.dinner, request=request))


async def advance(context: Context, server_id: int, dinner_id: int) -> None:
    """Take the step that the clock has made due."""
    dinner = await fetch(context, server_id, dinner_id)
    called_again = await dinners.was_called_again(context.db, dinner, SAME_MEAL)
    now = await local_time(context, dinner)
    await apply(context, server_id, dinner_id, lambda due: events.advance(due, now, called_again))


async def local_time(context: Context, dinner: Dinner) -> datetime:
    """Return the time in the dinner's town. While that is being rebuilt, the meal's own offset stands in."""
    with suppress(UserError):
        return (await open_server(context, dinner.server, dinner.request.town)).now
    return context.now().astimezone(dinner.meal_at.tzinfo)


async def last_party(context: Context, server_id: int, member: int) -> list[Participant]:
    """Return the member's last group, with nothing that belonged to that dinner alone."""
    if dinner := await dinners.last_dinner_of(context.db, server_id, member):
        return [Participant(one.member, one.name, guests=one.guests) for one in dinner.party.expected.participants]
    raise UserError("You have no earlier dinner to repeat. Mention the diners, or type `pick`.")


async def known_members(context: Context, server_id: int) -> list[int]:
    """The members who have a profile or have been to a dinner."""
    return await members.known_members(context.db, server_id)


async def complete(context: Context, change: Change) -> Change:
    """Give a change the picks that it calls for, until it calls for none."""
    while rerank := change.rerank:
        shortlist = None
        with suppress(UserError) if rerank.optional else nullcontext():
            shortlist = await shortlist_for(context, change.dinner, rerank)
        change = voting.with_picks(change, shortlist, context.now())
    return change


async def _save(context: Context, change: Change, before: Dinner | None = None) -> Dinner:
    change, after = change.then(lambda dinner: reminders.schedule(dinner, context.now())), change.dinner
    async with context.db.transaction() as writing:
        if before and before.due_at and not after.due_at and await _pauses_regular(writing, change):
            change = change.sending(MessageKind.PAUSED)
        # Last, so that not even the timing of a public message depends on anyone's needs.
        warnings = await _warnings(writing, before, after)
        await dinners.save_change(writing, Change(change.dinner, [*change.messages, *warnings]))
        if after.went_to and after.went_to != (before and before.went_to):
            # The diners of an open vote may now be going to one of its picks.
            await dinners.revisit_dinners(writing, after.server, Stage.VOTING)
    return change.dinner


async def _warnings(db: Session, before: Dinner | None, after: Dinner) -> list[Message]:
    """Return a private message for each who is new to the place, and has needs or limits that it may not meet."""
    if not (after.is_decided and after.message):
        return []
    is_same = before and before.message and before.winner_number == after.winner_number
    new = {*after.audience} - {*(before.audience if before and is_same else ())}
    return [Message(MessageKind.UNCONFIRMED_NEEDS, one) for one in await members.load_profiles(db, after.server, new)]


async def _pauses_regular(db: Session, ended: Change) -> bool:
    """Count a regular's meal that nobody was in for, and return whether that was one too many."""
    dinner, was_called_off = ended.dinner, any(one.kind is MessageKind.CALLED_OFF for one in ended.messages)
    for weekly in await load_weeklies(db, dinner.server) if dinner.weekly and not was_called_off else ():
        if weekly.id == dinner.weekly:
            await save_weekly(
                db, counted := replace(weekly, unanswered=0 if dinner.head_count else weekly.unanswered + 1)
            )
            return counted.is_paused and not weekly.is_paused
    return False
