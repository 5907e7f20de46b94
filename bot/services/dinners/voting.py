"""A dinner's vote, from the invitation to the decision. Each step is saved with the messages that it makes due."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta

import numpy as np
from msgspec.structs import replace

from bot.services.context import Context
from bot.services.dinners.shortlists import MOST_PICKS, refresh_picks
from bot.services.places.place_ids import follow_places
from bot.services.servers import ServerContext, open_server
from core.errors import UserError
from core.ranking.fairness import compromises
from core.ranking.needs import doubts
from core.ranking.picks import Pick
from core.requests.request import DinnerRequest, check_party_size
from core.requests.times import parse_when
from storage.state.dinners import Dinner, Participant, Party, Stage, load_dinner, new_id, save_dinner, was_called_again
from storage.state.members import load_profiles
from storage.state.outbox import Kind

SHORTEST_VOTE = timedelta(minutes=10)
LONGEST_VOTE = timedelta(days=1)
TIME_TO_GET_THERE = timedelta(hours=1)
SAME_MEAL = timedelta(hours=2)
ASK_AFTER = timedelta(hours=2)


def default_deadline(meal_at: datetime, now: datetime) -> datetime:
    now = now.astimezone(UTC)
    return min(max(meal_at.astimezone(UTC) - TIME_TO_GET_THERE, now + SHORTEST_VOTE), now + LONGEST_VOTE)


async def prepare(
    context: Context,
    home: ServerContext,
    channel: int,
    host: int | None,
    party: Party,
    wishes: DinnerRequest,
    minutes: int = 0,
) -> Dinner:
    """A dinner that is not saved yet. With nobody seated, it waits for the host to pick the diners."""
    check_size(party)
    meal_at = wishes.at.replace(tzinfo=home.now.tzinfo)
    deadline = default_deadline(meal_at, home.now)
    if minutes:
        deadline = min(context.now() + timedelta(minutes=minutes), max(meal_at, deadline))
    stage = Stage.VOTING if party.seats else Stage.PICKING
    dinner = Dinner(new_id(), home.id, channel, host, party, wishes, meal_at, deadline, stage, due_at=deadline)
    if party.seats:
        await refresh_picks(context, home, dinner)
    return dinner


async def save(context: Context, dinner: Dinner) -> None:
    async with context.db.transaction() as writing:
        await save_dinner(writing, dinner)


def record_card(dinner: Dinner, message: int | None) -> None:
    """A dinner whose card never appeared is called off, rather than decided behind everyone's back."""
    dinner.message = message
    if message is None:
        call_off(dinner)
    elif dinner.stage is Stage.VOTING:
        # Nobody has just typed a weekly dinner, so its host needs the ping too.
        dinner.enqueue(Kind.INVITATION, None if dinner.weekly else dinner.host)


async def fetch(context: Context, server: int, dinner_id: int) -> Dinner:
    await follow_places(context, server)
    if dinner := await load_dinner(context.db, server, dinner_id):
        return dinner
    raise UserError("That dinner is gone. Start a new one with `/dinner`.")


@asynccontextmanager
async def changing(context: Context, server: int, dinner_id: int) -> AsyncIterator[Dinner]:
    """One change at a time, so that simultaneous clicks each count and only one of them can decide."""
    async with context.lock("dinner", dinner_id):
        dinner = await fetch(context, server, dinner_id)
        yield dinner
        await save(context, dinner)


def check_size(party: Party) -> None:
    check_party_size(len(party.seats) + party.guests)


def check_voting(dinner: Dinner) -> None:
    if dinner.stage is not Stage.VOTING:
        raise UserError("This vote has closed. `/history` shows what was decided, and `/dinner` starts another.")


def voter(dinner: Dinner, member: int) -> Participant:
    check_voting(dinner)
    if seat := dinner.seat_of(member):
        return seat
    raise UserError("That is for the diners. Press Join to be one.")


def check_steering(dinner: Dinner, member: int) -> None:
    check_voting(dinner)
    if member != dinner.host:
        voter(dinner, member)


async def seat_party(context: Context, dinner: Dinner, member: int, seats: list[Participant]) -> None:
    if member != dinner.host or dinner.stage is not Stage.PICKING:
        raise UserError("Only the person who called this dinner picks the diners, and only once.")
    if not seats:
        raise UserError("Bots don't eat. Pick at least one person.")
    dinner.party.seats, dinner.stage = seats, Stage.VOTING
    check_size(dinner.party)
    await _redraw(context, dinner)
    dinner.enqueue(Kind.INVITATION, member)


async def vote(context: Context, dinner: Dinner, member: int, offer: int) -> None:
    seat = voter(dinner, member)
    if dinner.offered[offer] not in seat.happiness:
        raise UserError("That pick has just left the list. Vote for one of the others.")
    seat.vote = dinner.offered[offer]
    dinner.votes_fell &= not all(one.vote for one in dinner.party.seats)
    await _close_if_all_voted(context, dinner)


async def veto(context: Context, dinner: Dinner, member: int, offers: Collection[int]) -> None:
    voter(dinner, member)
    dinner.vetoed = sorted({*dinner.vetoed, *(dinner.offered[offer] for offer in offers)})
    await _redraw(context, dinner, dinner.picks)


async def join(context: Context, dinner: Dinner, seat: Participant) -> None:
    check_voting(dinner)
    if dinner.seat_of(seat.member):
        raise UserError("You are already in. Leave is under More…")
    dinner.party.seats.append(seat)
    check_size(dinner.party)
    dinner.party_changed = True
    await _redraw(context, dinner, _voted_for(dinner))


async def leave(context: Context, dinner: Dinner, member: int) -> None:
    dinner.party.seats.remove(voter(dinner, member))
    dinner.party_changed = True
    if not dinner.party.seats:
        call_off(dinner)
        return
    await _redraw(context, dinner, _voted_for(dinner))
    await _close_if_all_voted(context, dinner)


async def more_picks(context: Context, dinner: Dinner, member: int) -> None:
    """Lengthen the list or, once it is full, replace the picks that nobody voted for."""
    check_steering(dinner, member)
    before, kept = {pick.place_id for pick in dinner.picks}, dinner.picks
    if len(kept) >= MOST_PICKS:
        dinner.passed_over += [pick.place_id for pick in kept if not dinner.votes_for(pick)]
        kept = _voted_for(dinner)
    await _redraw(context, dinner, kept, MOST_PICKS)
    if {pick.place_id for pick in dinner.picks} <= before:
        raise UserError("There are no more places that fit. Try another time, or a new `/dinner` with wider limits.")


async def read_time(context: Context, dinner: Dinner, member: int, when: str) -> datetime:
    """For Friday's lunch, "1pm" is still on Friday and "sat" is still lunch."""
    check_steering(dinner, member)
    home = await open_server(context, dinner.server)
    return parse_when(when, home.now, instead_of=dinner.wishes.at).replace(tzinfo=None)


async def change_time(context: Context, dinner: Dinner, member: int, at: datetime) -> None:
    check_steering(dinner, member)
    home = await open_server(context, dinner.server)
    if at.replace(tzinfo=home.now.tzinfo) < home.now - SHORTEST_VOTE:
        raise UserError("That time has passed. Press Change time again.")
    await _rewish(context, dinner, replace(dinner.wishes, at=at), _voted_for(dinner), member)


async def loosen(context: Context, dinner: Dinner, member: int) -> None:
    check_steering(dinner, member)
    if dinner.impasse and dinner.impasse.loosened:
        await _rewish(context, dinner, dinner.impasse.loosened, by=member)


def concerns_others(dinner: Dinner, member: int) -> bool:
    return any(seat.member != member for seat in dinner.party.seats)


def check_cancelling(dinner: Dinner, member: int, is_admin: bool, announcement: int | None, now: datetime) -> None:
    """`announcement` is the decision's message, if that is where they asked."""
    if dinner.stage in (Stage.OVER, Stage.CANCELLED):
        raise UserError("That dinner is over.")
    if member != dinner.host and not is_admin:
        raise UserError("Only the person who called this dinner, or an admin, can cancel it.")
    # A meal for "now" has begun by the time that it is decided, and can still be taken back for a few minutes.
    if dinner.winner and now >= max(dinner.meal_at, dinner.deadline + SHORTEST_VOTE):
        raise UserError("This meal has begun. If you didn't go, say so when I ask how it was.")
    # Otherwise the decision's own message would go on telling people to come.
    if dinner.stage is Stage.ANNOUNCED and not announcement:
        raise UserError("This dinner has since been decided. Press Call off under the decision.")


def cancel(dinner: Dinner, member: int, is_admin: bool, announcement: int | None, now: datetime) -> None:
    check_cancelling(dinner, member, is_admin, announcement, now)
    dinner.announcement = announcement
    call_off(dinner)
    dinner.enqueue(Kind.CALLED_OFF, member)


async def decide_now(context: Context, dinner: Dinner, member: int) -> None:
    check_steering(dinner, member)
    if not dinner.picks:
        raise UserError("There is nothing to decide between yet.")
    await _decide(context, dinner)


async def advance(context: Context, dinner: Dinner) -> None:
    """Take the step that the clock has made due."""
    now = context.now()
    if dinner.stage in (Stage.DECIDED, Stage.ANNOUNCED):
        dinner.due_at = dinner.meal_at + ASK_AFTER
        if dinner.due_at <= now:
            dinner.stage, dinner.due_at = Stage.OVER, None
            dinner.enqueue(Kind.HOW_WAS_IT)
    elif dinner.stage in (Stage.PICKING, Stage.VOTING):
        await (_close_at_deadline if dinner.deadline <= now else _catch_up)(context, dinner)
        if dinner.stage is Stage.VOTING:
            dinner.enqueue(Kind.REDRAW)


def call_off(dinner: Dinner) -> None:
    dinner.stage, dinner.due_at, dinner.went_to = Stage.CANCELLED, None, None
    dinner.enqueue(Kind.REDRAW)


async def _catch_up(context: Context, dinner: Dinner) -> None:
    """Follow a change from outside the vote: the server's places or time zone, or a diner who was forgotten."""
    dinner.due_at = dinner.deadline
    if dinner.stage is Stage.VOTING:
        with suppress(UserError):
            await _rewish(context, dinner, dinner.wishes, dinner.picks)
        await _close_if_all_voted(context, dinner)


async def _close_at_deadline(context: Context, dinner: Dinner) -> None:
    if dinner.stage is Stage.VOTING and not await _was_abandoned(context, dinner):
        await _decide(context, dinner)
    if not dinner.winner and dinner.deadline <= context.now():
        call_off(dinner)


async def _was_abandoned(context: Context, dinner: Dinner) -> bool:
    """A look at the options, or a first try at the command, must not go down as an outing."""
    if _voted_for(dinner):
        return False
    too_late = context.now() > max(dinner.meal_at, dinner.deadline) + SAME_MEAL
    alone = len(dinner.party.seats) + dinner.party.guests == 1
    return too_late or alone or not dinner.message or await was_called_again(context.db, dinner, SAME_MEAL)


async def _close_if_all_voted(context: Context, dinner: Dinner) -> None:
    if not dinner.party.is_open and all(seat.vote for seat in dinner.party.seats):
        await _decide(context, dinner)


async def _decide(context: Context, dinner: Dinner) -> None:
    # A place may have closed, or a diner added a need, since the draw. A missing model must not stop the decision.
    with suppress(UserError):
        if await _redraw(context, dinner, dinner.picks):
            return
    if not dinner.picks:
        return
    winner = max(_voted_for(dinner), key=lambda pick: (dinner.votes_for(pick), pick.least), default=dinner.picks[0])
    owed = compromises(np.array([seat.happiness[winner.place_id] for seat in dinner.party.seats]))
    for seat, amount in zip(dinner.party.seats, owed.tolist(), strict=True):
        seat.owed = amount
    dinner.winner, dinner.went_to = winner, (winner.place_id, winner.place.name)
    dinner.stage, dinner.due_at = Stage.DECIDED, dinner.meal_at + ASK_AFTER
    for kind in (Kind.REDRAW, Kind.DECISION, Kind.EVENT):
        dinner.enqueue(kind)
    # Last, so that not even the timing of a public message depends on anyone's needs.
    profiles = await load_profiles(context.db, dinner.server, [seat.member for seat in dinner.party.seats])
    for member, profile in profiles.items():
        if doubts(winner.place, profile.preferences.needs):
            dinner.enqueue(Kind.UNCONFIRMED_NEEDS, member)


async def _rewish(
    context: Context, dinner: Dinner, wishes: DinnerRequest, kept: Sequence[Pick] = (), by: int | None = None
) -> None:
    home = await open_server(context, dinner.server)
    if wishes.at != dinner.wishes.at:
        dinner.enqueue(Kind.NEW_TIME, by)
    meal_at = wishes.at.replace(tzinfo=home.now.tzinfo)
    if meal_at.timestamp() != dinner.meal_at.timestamp():
        dinner.meal_at = meal_at
        dinner.deadline = dinner.due_at = default_deadline(dinner.meal_at, home.now)
    dinner.wishes = home.centred(wishes)
    await _redraw(context, dinner, kept)


async def _redraw(context: Context, dinner: Dinner, kept: Sequence[Pick] = (), count: int = 0) -> bool:
    """Draw again. Those whose pick goes are asked to vote again and given time to; return whether there are any."""
    voters = [seat for seat in dinner.party.seats if seat.vote]
    await refresh_picks(context, await open_server(context, dinner.server), dinner, count, kept)
    if not (without_a_vote := [seat.member for seat in voters if not seat.vote]):
        return False
    dinner.votes_fell = True
    dinner.deadline = dinner.due_at = max(dinner.deadline, context.now() + SHORTEST_VOTE)
    dinner.enqueue(Kind.VOTES_FELL)
    for member in without_a_vote:
        dinner.enqueue(Kind.VOTE_AGAIN, member)
    return True


def _voted_for(dinner: Dinner) -> list[Pick]:
    return [pick for pick in dinner.picks if dinner.votes_for(pick)]
