"""Who may do what to a dinner, and when."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from core.dinner.model import EXPECTED, Actor, Dinner, Participant, Stage, Status
from core.errors import UserError

SHORTEST_VOTE, LONGEST_VOTE = timedelta(minutes=10), timedelta(days=1)
TRAVEL = timedelta(hours=1)
SAME_MEAL = timedelta(hours=2)
"""Two times that are closer than this mean one meal."""


def default_deadline(meal_at: datetime, now: datetime) -> datetime:
    now = now.astimezone(UTC)
    return min(max(meal_at.astimezone(UTC) - TRAVEL, now + SHORTEST_VOTE), now + LONGEST_VOTE)


def scheduling_deadline(first_at: datetime, now: datetime) -> datetime:
    """Halfway to setting out for the first alternative, which leaves the vote as long again."""
    now = now.astimezone(UTC)
    half = (first_at.astimezone(UTC) - TRAVEL - now) / 2
    return now + min(max(half, SHORTEST_VOTE), LONGEST_VOTE)


def has_passed(at: datetime, now: datetime) -> bool:
    """`at` is on the wall clock, and `now` in the server's time zone. A meal for "now" gets a few minutes' grace."""
    return at.replace(tzinfo=now.tzinfo) < now - SHORTEST_VOTE


def has_been_eaten(dinner: Dinner, now: datetime) -> bool:
    return bool(dinner.winner) and dinner.stage is not Stage.CANCELLED and now >= dinner.ends_at


def check_scheduling(dinner: Dinner) -> None:
    if dinner.stage is not Stage.SCHEDULING:
        raise UserError("The day is no longer being chosen. The dinner's card says where things stand.")


def check_voting(dinner: Dinner) -> None:
    if dinner.stage is not Stage.VOTING:
        raise UserError("This vote has closed. `/plans` shows what was decided, and `/dinner` starts another.")


def check_participant(dinner: Dinner, member: int, allowed: Iterable[Status] = Status) -> Participant:
    """Return the member's seat, or refuse them with advice that they can still follow."""
    participant = dinner.participant(member)
    if participant and participant.status in allowed:
        return participant
    if dinner.stage is Stage.OVER:
        raise UserError("That is for those who were at this dinner. Whoever paid can add you. `/rate` takes any place.")
    if participant and participant.status is Status.WAITLISTED:
        raise UserError("You are on the waiting list, so you have no seat yet.")
    raise UserError("That is for the diners. Press I'm in to be one.")


def check_diner(dinner: Dinner, member: int) -> Participant:
    return check_participant(dinner, member, [Status.IN])


def check_ahead(dinner: Dinner, now: datetime) -> None:
    """Plans can change after the meal's time too, since a place is often found to be full at its door."""
    if not (dinner.is_being_planned or (dinner.is_decided and now < dinner.ends_at)):
        raise UserError("That dinner is over. `/dinner` starts another.")


def check_decided(dinner: Dinner, now: datetime) -> None:
    check_ahead(dinner, now)
    if not dinner.is_decided:
        raise UserError("That dinner has no place yet.")


def check_involved(dinner: Dinner, actor: Actor) -> None:
    if not leads(dinner, actor):
        check_participant(dinner, actor.member, EXPECTED)


def leads(dinner: Dinner, actor: Actor) -> bool:
    return actor.is_admin or actor.member == dinner.host


def may_steer(dinner: Dinner, actor: Actor) -> bool:
    """Whether they may close, move or widen a vote. Besides the host and admins, only diners who were named may."""
    participant = dinner.participant(actor.member)
    return leads(dinner, actor) or bool(participant and not participant.is_uninvited and not dinner.party.is_open)


def check_changing_picks(dinner: Dinner, actor: Actor) -> None:
    """Refuse a veto or a suggestion, unless it is a participant's or, at a meet-up, the host's."""
    check_voting(dinner)
    check_involved(dinner, actor)
    if dinner.request.is_meetup:
        check_host(dinner, actor)


def check_steering(dinner: Dinner, actor: Actor) -> None:
    check_voting(dinner)
    if not may_steer(dinner, actor):
        check_host(dinner, actor)


def check_host(dinner: Dinner, actor: Actor) -> None:
    if not leads(dinner, actor):
        raise UserError("Only this dinner's host, or an admin, can do that.")


def check_changing_time(dinner: Dinner, actor: Actor, now: datetime) -> None:
    check_ahead(dinner, now)
    if dinner.is_decided:
        check_host(dinner, actor)
    else:
        check_steering(dinner, actor)


def check_cancelling(dinner: Dinner, actor: Actor, now: datetime) -> None:
    check_ahead(dinner, now)
    check_host(dinner, actor)
    # A meal for "now" has begun by the time that it is decided, and can still be taken back for a few minutes.
    if dinner.winner and now >= max(dinner.meal_at, dinner.deadline + SHORTEST_VOTE):
        raise UserError("This meal has begun. If you didn't go, say so when I ask how it was.")


def place_visited(dinner: Dinner, member: int) -> tuple[str, str]:
    """Return the ID and name of the place that this member may rate."""
    check_diner(dinner, member)
    if dinner.went_to is None:
        raise UserError("Someone said that you didn't go. If you did, say where with “Somewhere else”.")
    return dinner.went_to


def needs_confirming(dinner: Dinner, member: int) -> bool:
    """Return whether to ask before the member moves or calls off the dinner. A vote of their own is only a look."""
    return dinner.is_decided or dinner.party.members != [member]
