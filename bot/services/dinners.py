"""A dinner's vote, from the invitation to the decision. Each step is saved before it is shown."""

from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta

import numpy as np
from msgspec.structs import replace

from bot.services.context import Context
from bot.services.homes import Home, open_home
from bot.services.shortlists import MOST_PICKS, draw
from core.errors import UserError
from core.group.fairness import compromises
from core.group.picks import Pick
from core.group.request import Wishes, check_party_size
from core.when import parse_when
from storage.state.dinners import Dinner, Party, Seat, Stage, load_dinner, new_id, save_dinner, was_called_again

SHORTEST_VOTE = timedelta(minutes=10)
LONGEST_VOTE = timedelta(days=1)
TIME_TO_GET_THERE = timedelta(hours=1)
SAME_MEAL = timedelta(hours=2)


def default_deadline(meal_at: datetime, now: datetime) -> datetime:
    now = now.astimezone(UTC)
    return min(max(meal_at.astimezone(UTC) - TIME_TO_GET_THERE, now + SHORTEST_VOTE), now + LONGEST_VOTE)


async def prepare(
    context: Context, home: Home, channel: int, host: int | None, party: Party, wishes: Wishes, minutes: int = 0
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
        await draw(context, home, dinner)
    return dinner


async def save(context: Context, dinner: Dinner) -> None:
    async with context.db.transaction() as writing:
        await save_dinner(writing, dinner)


async def record_card(context: Context, dinner: Dinner, message: int | None) -> None:
    """A dinner whose card never appeared is called off, rather than decided behind everyone's back."""
    async with changing(context, dinner.server, dinner.id) as saved:
        saved.message = message
        if message is None:
            call_off(saved)
        elif saved.stage is Stage.VOTING:
            saved.due_at = saved.deadline


async def fetch(context: Context, server: int, dinner_id: int) -> Dinner:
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


def voter(dinner: Dinner, member: int) -> Seat:
    check_voting(dinner)
    if seat := dinner.seat_of(member):
        return seat
    raise UserError("That is for the diners. Press Join to be one.")


def check_steering(dinner: Dinner, member: int) -> None:
    check_voting(dinner)
    if member != dinner.host:
        voter(dinner, member)


async def seat_party(context: Context, dinner: Dinner, member: int, seats: list[Seat]) -> None:
    if member != dinner.host or dinner.stage is not Stage.PICKING:
        raise UserError("Only the person who called this dinner picks the diners, and only once.")
    if not seats:
        raise UserError("Bots don't eat. Pick at least one person.")
    dinner.party.seats, dinner.stage = seats, Stage.VOTING
    check_size(dinner.party)
    await _redraw(context, dinner)


async def vote(context: Context, dinner: Dinner, member: int, offer: int) -> None:
    seat = voter(dinner, member)
    if dinner.offered[offer] not in seat.happiness:
        raise UserError("That pick has just left the list. Vote for one of the others.")
    seat.vote = dinner.offered[offer]
    await _close_if_all_voted(context, dinner)


async def veto(context: Context, dinner: Dinner, member: int, offers: Collection[int]) -> None:
    voter(dinner, member)
    dinner.vetoed = sorted({*dinner.vetoed, *(dinner.offered[offer] for offer in offers)})
    await draw(context, await open_home(context, dinner.server), dinner, kept=dinner.picks)


async def join(context: Context, dinner: Dinner, seat: Seat) -> None:
    check_voting(dinner)
    if dinner.seat_of(seat.member):
        raise UserError("You are already in. Leave is under More…")
    dinner.party.seats.append(seat)
    check_size(dinner.party)
    dinner.party_changed = True
    await _redraw(context, dinner)


async def leave(context: Context, dinner: Dinner, member: int) -> None:
    dinner.party.seats.remove(voter(dinner, member))
    dinner.party_changed = True
    if not dinner.party.seats:
        call_off(dinner)
        return
    await _redraw(context, dinner)
    await _close_if_all_voted(context, dinner)


async def more_picks(context: Context, dinner: Dinner, member: int) -> None:
    """Lengthen the list or, once it is full, replace the picks that nobody voted for."""
    check_steering(dinner, member)
    before, kept = {pick.place_id for pick in dinner.picks}, dinner.picks
    if len(kept) >= MOST_PICKS:
        dinner.passed_over += [pick.place_id for pick in kept if not dinner.votes_for(pick)]
        kept = [pick for pick in kept if dinner.votes_for(pick)]
    await draw(context, await open_home(context, dinner.server), dinner, MOST_PICKS, kept)
    if {pick.place_id for pick in dinner.picks} <= before:
        raise UserError("There are no more places that fit. Try another time, or a new `/dinner` with wider limits.")


async def change_time(context: Context, dinner: Dinner, member: int, when: str) -> None:
    check_steering(dinner, member)
    home = await open_home(context, dinner.server)
    # For Friday's lunch, "1pm" is still on Friday and "sat" is still lunch.
    at = parse_when(when, home.now, instead_of=dinner.wishes.at).replace(tzinfo=None)
    await _rewish(context, home, dinner, replace(dinner.wishes, at=at))


async def loosen(context: Context, dinner: Dinner, member: int) -> None:
    check_steering(dinner, member)
    if dinner.impasse and dinner.impasse.loosened:
        await _rewish(context, await open_home(context, dinner.server), dinner, dinner.impasse.loosened)


def cancel(dinner: Dinner, member: int, is_admin: bool) -> None:
    if dinner.stage in (Stage.OVER, Stage.CANCELLED):
        raise UserError("That dinner is over.")
    if member != dinner.host and not is_admin:
        raise UserError("Only the person who called this dinner, or an admin, can cancel it.")
    call_off(dinner)


async def decide_now(context: Context, dinner: Dinner, member: int) -> None:
    check_steering(dinner, member)
    if not dinner.picks:
        raise UserError("There is nothing to decide between yet.")
    await _decide(context, dinner)


async def catch_up(context: Context, dinner: Dinner) -> None:
    """Follow a change from outside the vote: the server's area or time zone, or a diner who was forgotten."""
    if dinner.stage is Stage.VOTING:
        dinner.due_at = dinner.deadline
        with suppress(UserError):
            await _rewish(context, await open_home(context, dinner.server), dinner, dinner.wishes, dinner.picks)
        await _close_if_all_voted(context, dinner)


async def close_at_deadline(context: Context, dinner: Dinner) -> None:
    if dinner.stage is Stage.VOTING and not await _was_abandoned(context, dinner):
        await _decide(context, dinner)
    if dinner.stage in (Stage.PICKING, Stage.VOTING):
        call_off(dinner)


async def _was_abandoned(context: Context, dinner: Dinner) -> bool:
    """A look at the options, or a first try at the command, must not go down as an outing."""
    if any(seat.vote for seat in dinner.party.seats):
        return False
    too_late = context.now() > max(dinner.meal_at, dinner.deadline) + SAME_MEAL
    alone = len(dinner.party.seats) + dinner.party.guests == 1
    return too_late or alone or await was_called_again(context.db, dinner, SAME_MEAL)


async def _close_if_all_voted(context: Context, dinner: Dinner) -> None:
    if not dinner.party.is_open and all(seat.vote for seat in dinner.party.seats):
        await _decide(context, dinner)


async def _decide(context: Context, dinner: Dinner) -> None:
    votes = [seat.vote for seat in dinner.party.seats]
    # A place may have closed, or a diner added a need, since the draw. A missing model must not stop the decision.
    with suppress(UserError):
        await draw(context, await open_home(context, dinner.server), dinner, kept=dinner.picks)
    dinner.votes_fell = votes != [seat.vote for seat in dinner.party.seats]
    if not dinner.picks or (dinner.votes_fell and context.now() < dinner.deadline):
        return
    voted_for = [pick for pick in dinner.picks if dinner.votes_for(pick)]
    winner = max(voted_for, key=lambda pick: (dinner.votes_for(pick), pick.least), default=dinner.picks[0])
    owed = compromises(np.array([seat.happiness[winner.place_id] for seat in dinner.party.seats]))
    for seat, amount in zip(dinner.party.seats, owed.tolist(), strict=True):
        seat.owed = amount
    dinner.winner, dinner.went_to = winner, (winner.place_id, winner.place.name)
    dinner.stage, dinner.due_at = Stage.DECIDED, context.now()


async def _rewish(context: Context, home: Home, dinner: Dinner, wishes: Wishes, kept: Sequence[Pick] = ()) -> None:
    meal_at = wishes.at.replace(tzinfo=home.now.tzinfo)
    if meal_at.timestamp() != dinner.meal_at.timestamp():
        dinner.meal_at = meal_at
        dinner.deadline = dinner.due_at = default_deadline(dinner.meal_at, home.now)
    dinner.wishes = home.centred(wishes)
    await draw(context, home, dinner, kept=kept)


async def _redraw(context: Context, dinner: Dinner) -> None:
    await draw(context, await open_home(context, dinner.server), dinner)


def call_off(dinner: Dinner) -> None:
    dinner.stage, dinner.due_at, dinner.went_to = Stage.CANCELLED, None, None
