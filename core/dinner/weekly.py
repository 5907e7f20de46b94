"""A standing dinner, which opens a vote before each of its meals."""

from calendar import SATURDAY
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from functools import reduce
from itertools import islice, pairwise, takewhile

import msgspec
from dateutil.rrule import MO, MONTHLY, WEEKLY, rrule, weekday
from msgspec.structs import replace

from core.dinner.model import Dinner, Participant, Party, Stage
from core.dinner.rules import SAME_MEAL
from core.errors import UserError
from core.requests.request import DinnerRequest, check_party_size

WEEK = timedelta(weeks=1)
_WEEKLY_NOTICE, _MONTHLY_NOTICE = timedelta(hours=7), timedelta(days=5)
"""A meet-up gets the second too."""
MOST_WEEKS_APART = 8
UNANSWERED_TO_PAUSE = 3
_MORNING, _EVENING = time(9), time(19)
_EARLIEST_LUNCH = time(10, 30)


class Weekly(msgspec.Struct, frozen=True):
    """A regular: the same people, asked to the same meal every week or month."""

    id: int
    server: int
    channel: int
    host: int | None
    party: Party
    request: DinnerRequest
    """Its time is the next meal on the wall clock, so that 19:00 stays 19:00 when the clocks change."""
    due_at: datetime
    weekdays: tuple[int, ...] = ()
    """Monday is 0. If there are none, it is the weekday of the request."""
    every_weeks: int = 1
    week_of_month: int | None = None
    """For a monthly meal, 1 to 4, or -1 for the last."""
    skipped: tuple[date, ...] = ()
    unanswered: int = 0
    """How many of its meals in a row nobody was in for."""

    @property
    def is_paused(self) -> bool:
        return self.unanswered >= UNANSWERED_TO_PAUSE

    @property
    def days(self) -> tuple[int, ...]:
        return self.weekdays or (self.request.at.weekday(),)

    def meals(self) -> Iterator[datetime]:
        """The next meal and all after it, on the wall clock. Skipped ones are included."""
        days = [weekday(day, self.week_of_month) for day in self.days]
        return iter(
            rrule(MONTHLY if self.week_of_month else WEEKLY, self.request.at, self.every_weeks, MO, byweekday=days)
        )

    @property
    def next_round(self) -> list[datetime]:
        """The next meal on each of its days."""
        return list(islice(self.meals(), len(self.days)))

    def skipping(self, day: date) -> "Weekly":
        """Return it with a date skipped, or brought back if it was skipped."""
        if day < self.request.at.date():
            raise UserError("The vote for that date has been and gone, or is open. Call it off on its card.")
        return replace(self, skipped=tuple(sorted({*self.skipped} ^ {day})))

    def resumed(self) -> "Weekly":
        return replace(self, unanswered=0)

    def adding(self, invited: Iterable[Participant]) -> "Weekly":
        """Return it with more diners. Only they can take themselves off again."""
        party = reduce(Party.adding, invited, self.party)
        check_party_size(party.size)
        return replace(self, party=party)

    def waiting_for(self, meal: datetime, zone: tzinfo | None) -> "Weekly":
        skipped = tuple(day for day in self.skipped if day >= meal.date())
        due_at = self.opens_at(meal).replace(tzinfo=zone)
        return replace(self, request=replace(self.request, at=meal), skipped=skipped, due_at=due_at)

    def involves(self, member: int) -> bool:
        return member == self.host or member in self.party.members

    def without(self, member: int) -> "Weekly":
        """Without this member. The spot that a host typed goes with them, since it may be their home."""
        request = self.request.without_spot() if member == self.host else self.request
        return replace(
            self, party=self.party.without(member), host=self.party.host_after(self.host, member), request=request
        )

    def duplicates(self, other: "Weekly") -> bool:
        """Whether the two are one dinner asked for twice: the same meal, channel or host, and a diner in common."""
        end = max(self.request.at, other.request.at) + WEEK * self.every_weeks * other.every_weeks
        meals = sorted(meal for one in (self, other) for meal in takewhile(lambda at: at <= end, one.meals()))
        same_meal = any(later - earlier < SAME_MEAL for earlier, later in pairwise(meals))
        same_origin = self.channel == other.channel or self.host == other.host
        return same_meal and same_origin and bool(set(self.party.members) & set(other.party.members))

    def schedule(self, now: datetime) -> tuple[datetime | None, datetime]:
        """Return the meal whose vote should be open, if any, and the next one to wait for, all on the wall clock."""
        coming = (meal for meal in self.meals() if meal >= now)
        meal = next(coming)
        if self.opens_at(meal) > now:
            return None, meal
        return None if self.is_paused or meal.date() in self.skipped else meal, next(coming)

    def opens_at(self, meal: datetime) -> datetime:
        """When a meal's vote opens. One that would open before 08:00 moves to 09:00, or to the evening before."""
        if self.week_of_month or (self.request.is_meetup and len(self.days) == 1):
            return datetime.combine(meal - _MONTHLY_NOTICE, _EVENING)
        opening = meal - _WEEKLY_NOTICE
        if opening.hour >= 8:
            return opening
        if meal.weekday() < SATURDAY and meal.time() >= _EARLIEST_LUNCH:
            return datetime.combine(meal.date(), _MORNING)
        return datetime.combine(opening.date() - timedelta(days=1), _EVENING)


def weekdays_of(times: Sequence[datetime], every_weeks: int) -> tuple[int, ...]:
    """The days of a weekly that is asked for at these times, or a refusal of a rhythm that it cannot keep."""
    if len({at.time() for at in times}) > 1:
        raise UserError("A regular meal has one time of day. Start another for each other time.")
    if every_weeks > MOST_WEEKS_APART:
        raise UserError(f"Regular meals can be up to {MOST_WEEKS_APART} weeks apart.")
    return tuple(sorted({at.weekday() for at in times}))


def repeats(dinner: Dinner, other: Dinner) -> bool:
    """Whether `other` is this meal already: opened by the same weekly before a restore, or for the same people."""
    has_them = other.stage is not Stage.CANCELLED and set(dinner.party.members) <= set(other.party.members)
    return abs(other.meal_at - dinner.meal_at) < SAME_MEAL and (other.weekly == dinner.weekly or has_them)
