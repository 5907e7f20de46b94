"""A standing dinner, which opens a vote every week."""

from datetime import datetime, time, timedelta

import msgspec
from msgspec.structs import replace

from core.dinner.model import Dinner, Party, Stage
from core.dinner.rules import TIMING
from core.requests.request import DinnerRequest

WEEK = timedelta(weeks=1)


class Weekly(msgspec.Struct, frozen=True, rename={"request": "wishes"}):
    """The same people, asked to the same meal each week."""

    id: int
    server: int
    channel: int
    host: int | None
    party: Party
    request: DinnerRequest
    """Its time is the next meal on the wall clock, so that 19:00 stays 19:00 when the clocks change."""
    due_at: datetime

    def involves(self, member: int) -> bool:
        return member == self.host or member in self.party.members

    def without(self, member: int) -> "Weekly":
        """The spot that a host typed goes with them, since it may be their home."""
        weekly = replace(self, party=self.party.without(member))
        return replace(weekly, host=None, request=self.request.without_hosts_words()) if member == self.host else weekly

    def duplicates(self, other: "Weekly") -> bool:
        """Nobody eats two meals at once, so with a diner in common it is the same dinner asked for again."""
        apart = (self.request.at - other.request.at) % WEEK
        same_meal = min(apart, WEEK - apart) < TIMING.same_meal
        same_origin = self.channel == other.channel or self.host == other.host
        return same_meal and same_origin and bool(set(self.party.members) & set(other.party.members))

    def schedule(self, now: datetime) -> tuple[datetime | None, datetime]:
        """Return the meal whose vote should be open, if any, and the next one to wait for, all on the wall clock."""
        at = self.request.at
        while at < now:
            at += WEEK
        return (at, at + WEEK) if opens_at(at) <= now else (None, at)


def opens_at(meal: datetime) -> datetime:
    """Nobody wants the ping for lunch before dawn, so that vote opens the evening before."""
    opening = meal - TIMING.weekly_notice
    return opening if opening.hour >= 8 else datetime.combine(opening.date() - timedelta(days=1), time(19))


def repeats(dinner: Dinner, other: Dinner) -> bool:
    """Whether `other` is this meal already: opened by the same weekly before a restore, or for the same people."""
    has_them = other.stage is not Stage.CANCELLED and set(dinner.party.members) <= set(other.party.members)
    return abs(other.meal_at - dinner.meal_at) < TIMING.same_meal and (other.weekly == dinner.weekly or has_them)
