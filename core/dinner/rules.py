"""Who may do what to a dinner, and when."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from core.dinner.model import Dinner, Participant, Stage
from core.errors import UserError


@dataclass(frozen=True)
class Timing:
    """The hand-set lengths of time in a dinner's life."""

    shortest_vote: timedelta = timedelta(minutes=10)
    longest_vote: timedelta = timedelta(days=1)
    travel: timedelta = timedelta(hours=1)
    same_meal: timedelta = timedelta(hours=2)
    """Two times that are closer than this mean one meal."""
    ask_after: timedelta = timedelta(hours=2)
    weekly_notice: timedelta = timedelta(hours=7)
    nudge_before: timedelta = timedelta(minutes=30)
    fresh_news: timedelta = timedelta(minutes=30)
    """Nobody is reminded of what they were told less than this long before."""
    latest_reminder: timedelta = timedelta(minutes=10)


TIMING = Timing()


def default_deadline(meal_at: datetime, now: datetime) -> datetime:
    now = now.astimezone(UTC)
    return min(max(meal_at.astimezone(UTC) - TIMING.travel, now + TIMING.shortest_vote), now + TIMING.longest_vote)


def scheduling_deadline(first_at: datetime, now: datetime) -> datetime:
    """Halfway to setting out for the first alternative, which leaves the vote as long again."""
    now = now.astimezone(UTC)
    half = (first_at.astimezone(UTC) - TIMING.travel - now) / 2
    return now + min(max(half, TIMING.shortest_vote), TIMING.longest_vote)


def has_passed(at: datetime, now: datetime) -> bool:
    """`at` is on the wall clock, and `now` in the server's time zone. A meal for "now" gets a few minutes' grace."""
    return at.replace(tzinfo=now.tzinfo) < now - TIMING.shortest_vote


def check_new_time(at: datetime, now: datetime) -> None:
    if has_passed(at, now):
        raise UserError("That time has passed. Press Change time again.")


def check_scheduling(dinner: Dinner) -> None:
    if dinner.stage is not Stage.SCHEDULING:
        raise UserError("The day is no longer being chosen. The dinner's card says where things stand.")


def check_voting(dinner: Dinner) -> None:
    if dinner.stage is not Stage.VOTING:
        raise UserError("This vote has closed. `/history` shows what was decided, and `/dinner` starts another.")


def check_diner(dinner: Dinner, member: int) -> Participant:
    if participant := dinner.participant(member):
        return participant
    raise UserError("That is for the diners. Press Join to be one.")


def check_voter(dinner: Dinner, member: int) -> None:
    check_voting(dinner)
    check_diner(dinner, member)


def check_host_or_voter(dinner: Dinner, member: int) -> None:
    check_voting(dinner)
    if member != dinner.host:
        check_voter(dinner, member)


def check_cancelling(dinner: Dinner, member: int, is_admin: bool, announcement: int | None, now: datetime) -> None:
    """`announcement` is the decision's message, if that is where they asked."""
    if dinner.stage in (Stage.OVER, Stage.CANCELLED):
        raise UserError("That dinner is over.")
    if member != dinner.host and not is_admin:
        raise UserError("Only the person who called this dinner, or an admin, can cancel it.")
    # A meal for "now" has begun by the time that it is decided, and can still be taken back for a few minutes.
    if dinner.winner and now >= max(dinner.meal_at, dinner.deadline + TIMING.shortest_vote):
        raise UserError("This meal has begun. If you didn't go, say so when I ask how it was.")
    # Otherwise the decision's own message would go on telling people to come.
    if dinner.stage is Stage.ANNOUNCED and not announcement:
        raise UserError("This dinner has since been decided. Press Call off under the decision.")


def check_attended(dinner: Dinner, member: int) -> Participant:
    if participant := dinner.participant(member):
        return participant
    raise UserError("That is for those who were at this dinner. You can rate any place with `/rate`.")


def place_visited(dinner: Dinner, member: int) -> tuple[str, str]:
    """Return the ID and name of the place that this member may rate."""
    check_attended(dinner, member)
    if dinner.went_to is None:
        raise UserError("Someone said that you didn't go. If you did, say where with “Somewhere else”.")
    return dinner.went_to


def concerns_others(dinner: Dinner, member: int) -> bool:
    return any(other != member for other in dinner.party.members)
