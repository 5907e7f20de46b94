"""The transitions between the decision and the meal: who is coming, the booking, another time or another place."""

from collections.abc import Mapping
from datetime import datetime

from msgspec.structs import replace

from core.dinner.change import Change, MessageKind
from core.dinner.model import Dinner, Participant, Stage
from core.dinner.rules import TIMING, check_diner, check_new_time
from core.dinner.voting import call_off, with_winner
from core.errors import UserError
from core.places.hours import closes_at, hours_on
from core.ranking.picks import Pick
from core.requests.request import check_party_size


def check_planned(dinner: Dinner, now: datetime) -> None:
    """Plans can change after the meal's time too, since a place is often found to be full at its door."""
    if dinner.stage not in (Stage.DECIDED, Stage.ANNOUNCED) or now >= dinner.meal_at + TIMING.ask_after:
        raise UserError("That dinner is over. `/dinner` starts another.")


def check_involved(dinner: Dinner, member: int, now: datetime) -> None:
    check_planned(dinner, now)
    if member != dinner.host:
        check_diner(dinner, member)


def is_in_charge(dinner: Dinner, member: int) -> bool:
    """Whether the member is the host, or any diner once the host has been forgotten."""
    return member == dinner.host or (dinner.host is None and member in dinner.party.members)


def check_in_charge(dinner: Dinner, member: int, now: datetime) -> None:
    check_planned(dinner, now)
    if not is_in_charge(dinner, member):
        raise UserError("Only the person who called this dinner can change its time or place.")


def join(dinner: Dinner, participant: Participant, now: datetime) -> Change:
    check_planned(dinner, now)
    if dinner.participant(participant.member):
        raise UserError("You are already in. Drop out is under More…")
    dinner = _revised(dinner).with_participants([*dinner.party.participants, participant])
    check_party_size(dinner.party.size)
    change = Change(dinner).sending(MessageKind.REDRAW)
    # A dinner for one has had no server event.
    return change.sending(MessageKind.EVENT) if len(dinner.party.participants) == 2 else change


def drop_out(dinner: Dinner, member: int, now: datetime) -> Change:
    check_planned(dinner, now)
    check_diner(dinner, member)
    dinner = _revised(dinner).without(member)
    return Change(dinner).sending(MessageKind.REDRAW) if dinner.party.participants else call_off(dinner)


def add_guest(dinner: Dinner, member: int, now: datetime) -> Change:
    check_planned(dinner, now)
    check_party_size(dinner.party.size + 1)
    return _count_guests(dinner, check_diner(dinner, member), 1)


def has_guests(dinner: Dinner, member: int) -> bool:
    """Whether the member is bringing a guest. Those that the request named are the host's."""
    diner, brought = dinner.participant(member), sum(one.guests for one in dinner.party.participants)
    return bool(diner and diner.guests) or (is_in_charge(dinner, member) and dinner.party.guests > brought)


def remove_guest(dinner: Dinner, member: int, now: datetime) -> Change:
    check_planned(dinner, now)
    if not has_guests(dinner, member):
        raise UserError("You are not bringing a guest.")
    return _count_guests(dinner, dinner.participant(member), -1)


def _count_guests(dinner: Dinner, diner: Participant | None, more: int) -> Change:
    diners = [
        replace(one, guests=max(one.guests + more, 0)) if one == diner else one for one in dinner.party.participants
    ]
    party = replace(dinner.party, participants=diners, guests=dinner.party.guests + more)
    return Change(replace(_revised(dinner), party=party)).sending(MessageKind.REDRAW)


def note_booking(dinner: Dinner, member: int, is_booked: bool, now: datetime) -> Change:
    """A booking is for the head count as it stands, so that the decision can say when that has changed."""
    check_involved(dinner, member, now)
    return Change(replace(_revised(dinner), booked_for=dinner.party.size * is_booked)).sending(MessageKind.REDRAW)


def move(dinner: Dinner, member: int, at: datetime, opening: Mapping[str, bool | None], now: datetime) -> Change:
    """Move the meal to `at`, on the wall clock. `now` is in the server's zone; `opening` says which picks are open."""
    check_in_charge(dinner, member, now)
    check_new_time(at, now)
    if at == dinner.request.at:
        raise UserError("The meal is at that time already.")

    def at_that_time(pick: Pick) -> Pick:
        is_open = opening.get(pick.place_id)
        closes = closes_at(pick.place, at) if is_open else None
        return replace(pick, open=is_open, closes=closes, hours=hours_on(pick.place, at.date()))

    meal_at = at.replace(tzinfo=now.tzinfo)
    dinner = _revised(dinner).showing([*map(at_that_time, dinner.picks)])
    dinner = replace(dinner, request=replace(dinner.request, at=at), meal_at=meal_at, due_at=meal_at + TIMING.ask_after)
    return _tell_of_new_plan(dinner, MessageKind.MOVED, member)


def runner_up(dinner: Dinner) -> Pick | None:
    """The best other pick that is not shut, by votes and then from the top of the card. A suggestion needs a vote."""
    others = [
        pick
        for pick in dinner.picks
        if pick != dinner.winner
        and not dinner.candidates[dinner.number_of(pick)].passed_over
        and pick.open is not False
        and (dinner.votes_for(pick) or not dinner.suggestion_of(pick))
    ]
    return max(others, key=lambda pick: (dinner.votes_for(pick), not pick.ruled_out), default=None)


def switch(dinner: Dinner, member: int, number: int, now: datetime) -> Change:
    """Go to the runner-up, as the winner is full. `number` is the one offered, so a second press is refused."""
    check_in_charge(dinner, member, now)
    if (pick := runner_up(dinner)) is None or dinner.number_of(pick) != number:
        raise UserError("The plan has changed since. Press More… under the decision again.")
    candidates = [
        replace(one, passed_over=True) if n == dinner.winner_number else one for n, one in enumerate(dinner.candidates)
    ]
    dinner = with_winner(replace(_revised(dinner), candidates=candidates), pick)
    return _tell_of_new_plan(dinner, MessageKind.SWITCHED, member)


def _tell_of_new_plan(dinner: Dinner, news: MessageKind, member: int) -> Change:
    """Announce a new time or place, and drop the booking, which was for the old one."""
    change = Change(replace(dinner, booked_for=0))
    return change.sending(MessageKind.REDRAW).sending(news, member).sending(MessageKind.EVENT)


def _revised(dinner: Dinner) -> Dinner:
    """The dinner as its next revision. The tally is frozen, or it would show how someone who drops out had voted."""
    votes = {pick.place_id: dinner.votes_for(pick) for pick in dinner.picks}
    tally = [votes.get(one.place_id, 0) for one in dinner.candidates]
    return replace(dinner, tally=tally, revision=dinner.revision + 1)
