"""The transitions that change who is coming, before or after the decision."""

from datetime import datetime
from functools import reduce

from msgspec.structs import replace

from core.dinner.change import Change, MessageKind, Rerank
from core.dinner.model import Actor, Dinner, Participant, Party, Stage, Status, Vote
from core.dinner.plans import revised, with_head_count
from core.dinner.rules import check_ahead, check_diner, check_host, check_voting, has_been_eaten
from core.dinner.voting import call_off, decide_if_all_voted
from core.errors import UserError
from core.requests.request import MAX_DINERS, Topic, Wish, check_party_size

MOST_PARTICIPANTS = 2 * MAX_DINERS
"""With those who have not answered, and the waiting list."""


def with_joined(dinner: Dinner, joining: Participant) -> Dinner:
    """Return the dinner with this member in or, if a meet-up has no seat for them, on its waiting list."""
    known = dinner.participant(joining.member)
    if known and known.status is not Status.INVITED:
        return dinner
    if not known and len(dinner.party.participants) >= MOST_PARTICIPANTS:
        raise UserError("This meal is full, and so is its waiting list.")
    one = known or replace(joining, is_uninvited=True)
    heads = dinner.head_count + 1 + one.guests
    if dinner.request.is_meetup and (heads > dinner.request.seats or dinner.party.waiting.members):
        others = [other for other in dinner.party.participants if other is not known]
        return dinner.with_participants([*others, replace(one, status=Status.WAITLISTED)])
    after = replace(dinner, party=dinner.party.adding(one)).attended_by(one.member)
    check_party_size(after.head_count)
    return after


def join(dinner: Dinner, joining: Participant, now: datetime) -> Change:
    check_ahead(dinner, now)
    if (after := with_joined(dinner, joining)) == dinner:
        raise UserError(
            "You are already in." if dinner.diner(joining.member) else "You are on the waiting list already."
        )
    return _follow_party(dinner, after)


def vote(dinner: Dinner, voter: Participant, number: int) -> Change:
    """A vote says that the voter is in. One from the waiting list is not counted."""
    check_voting(dinner)
    shown = {dinner.number_of(pick): pick.place_id for pick in dinner.picks}
    if number not in shown:
        raise UserError("That pick has just left the list. Vote for one of the others.")
    after = with_joined(dinner, voter)
    if after.diner(voter.member):
        after = replace(after, votes=after.votes | {voter.member: Vote(shown[number], [*dinner.shown])})
    return _follow_party(dinner, after)


def leave(dinner: Dinner, member: int, now: datetime) -> Change:
    check_ahead(dinner, now)
    if not (diner := dinner.participant(member)):
        raise UserError("That is fine. You were not being counted.")
    if diner.order and dinner.bill:
        raise UserError("Your order has been paid for. Tell whoever paid, who can withdraw the bill.")
    if diner.order and dinner.orders_closed:
        raise UserError("Your order has gone in. Tell the host, who can open the orders again.")
    return _follow_party(dinner, dinner.without(member))


def invite(dinner: Dinner, actor: Actor, invited: list[Participant]) -> Change:
    """Invite these to a vote, and nobody else. Those who are in stay."""
    check_voting(dinner)
    check_host(dinner, actor)
    dropped = {*dinner.party.who_are(Status.INVITED).members} - {one.member for one in invited}
    new = [replace(one, status=Status.INVITED) for one in invited if not dinner.participant(one.member)]
    after = dinner.with_participants(
        reduce(Party.adding, new, reduce(Party.without, dropped, dinner.party)).participants
    )
    check_party_size(after.party.expected.size)
    change = _follow_party(dinner, after)
    return change.sending(MessageKind.INVITATION, actor.member) if new else change


def count_guests(dinner: Dinner, member: int, more: int, now: datetime) -> Change:
    """After the meal, it only corrects the count for the bill."""
    diner = check_diner(dinner, member)
    guests = diner.guests + more
    if guests < 0:
        raise UserError("You are not bringing a guest.")
    after = dinner.with_participant(diner, guests=guests, spare_seats=min(diner.spare_seats, guests))
    check_party_size(after.head_count)
    if has_been_eaten(dinner, now):
        return Change(after)
    check_ahead(dinner, now)
    if more > 0 and after.head_count > dinner.request.seats:
        raise UserError("There is no seat left for a guest.")
    return _follow_party(dinner, after)


def set_seats(dinner: Dinner, actor: Actor, seats: int, now: datetime) -> Change:
    check_ahead(dinner, now)
    check_host(dinner, actor)
    if not max(dinner.head_count, 2) <= seats <= MAX_DINERS:
        raise UserError(f"Give a number from {max(dinner.head_count, 2)} to {MAX_DINERS}.")
    return _follow_party(
        dinner, replace(dinner, request=dinner.request.with_wishes(Wish(Topic.SEATS, amount=float(seats))))
    )


def seat_waiting(dinner: Dinner) -> Change:
    """Give any free seats to the waiting list, in its order."""
    change = Change(dinner)
    for one in dinner.party.waiting.participants:
        if change.dinner.head_count + 1 + one.guests > dinner.request.seats:
            break
        seated = change.dinner.with_participant(one, status=Status.IN)
        change = Change(seated, change.messages).sending(MessageKind.SEATED, one.member)
    return change


def _follow_party(before: Dinner, after: Dinner) -> Change:
    """Pick again if other people are expected or, after the decision, bring the order and head count up to date.

    The last one out calls the dinner off.
    """

    def follow(dinner: Dinner) -> Change:
        party, was = dinner.party.expected, before.party.expected
        if not party.members or (before.is_decided and before.votes and not dinner.head_count):
            return call_off(dinner).sending(MessageKind.CALLED_OFF)
        if dinner.stage is Stage.SCHEDULING:
            return Change(dinner)
        if dinner.stage is Stage.VOTING:
            is_same = (party.members, party.guests) == (was.members, was.guests)
            return Change(dinner, rerank=None if is_same else Rerank(dinner.picks_with_votes)).then(decide_if_all_voted)
        change = with_head_count(revised(dinner), before)
        # A dinner for one has had no server event.
        return change.sending(MessageKind.EVENT) if len(before.audience) < 2 <= len(dinner.audience) else change

    return seat_waiting(after).then(follow)
