"""What the reader makes of a request, and what it needs to know beforehand."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, time

from core.requests.request import DinnerRequest, Topic, Wish, is_night_in


@dataclass(frozen=True)
class Setting:
    """When and where a request is typed."""

    now: datetime
    """In the server's time zone, and on the minute."""
    country: str = ""
    """An ISO 3166 code. It settles the order of day and month, and the currency."""
    miles: bool = False
    """Whether a distance without a unit is in miles."""
    is_abroad: bool = False
    """Whether that is not the server's own country, so that its members may write as in either."""
    spots: Sequence[str] = ()
    """The spots that the server has named, such as "the office". Stations and districts come with the area."""
    instead_of: Sequence[datetime] = ()
    """The times that are being changed. They give the days or the hour, if only the other is named."""
    usual_time: time | None = None
    """The channel's own. It is meant if no hour is named, or only the meal that it falls in."""


@dataclass
class ParsedRequest:
    """Everything that a request's words say, and what in them was not understood."""

    mentions: list[str] = field(default_factory=list)
    """Who is invited, as typed: `<@1>`, `<@&2>`, `<#3>`, `@here` or `@ben`."""
    out: list[str] = field(default_factory=list)
    """Who is not coming, even if a role or a channel includes them."""
    caller_in: bool = False
    """The caller names themselves, which they need to do only to dine alone."""
    caller_out: bool = False
    again: bool = False
    """The caller's last group is invited."""
    same_place: bool = False
    """The meal is where the channel's last one was."""
    picks_diners: bool = False
    """The caller wants to choose the diners from a list."""
    guests: int = 0
    party: int | None = None
    """The stated total, as in "table for six"."""
    times: list[datetime] = field(default_factory=list)
    """On the local wall clock, soonest first. Several are alternatives, or the days of a regular meal."""
    leeway_minutes: int = 0
    """The length of a range such as "7-8", whose start is the time."""
    every_weeks: int | None = None
    """2 for "every other thu"."""
    week_of_month: int | None = None
    """1 for "first friday of the month", and -1 for the last."""
    wishes: list[Wish] = field(default_factory=list)
    corrections: dict[str, str] = field(default_factory=dict)
    """Each word that was taken for a typo, and what it was read as."""
    unread: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """A sentence on each thing that was guessed."""
    problem: str = ""
    """Why the request is of no use until it is changed, or nothing."""

    @property
    def is_certain(self) -> bool:
        """Whether every word was read and nothing was guessed. Only then may the bot act on it in public."""
        return not (self.unread or self.corrections or self.doubts or self.problem)

    @property
    def is_regular(self) -> bool:
        return bool(self.every_weeks or self.week_of_month)

    @property
    def request(self) -> DinnerRequest:
        """The request for the first of its times, once it has one."""
        return DinnerRequest(self.times[0], tuple(self.wishes))

    def add(self, wish: Wish) -> None:
        if wish not in self.wishes:
            self.wishes.append(wish)

    def has(self, *topics: Topic) -> bool:
        return any(wish.topic in topics for wish in self.wishes)

    def drop_home_address(self) -> None:
        """At a night in, a spot with a number in it may be someone's home."""
        homes = [wish for wish in self.wishes if wish.topic is Topic.SPOT and re.search(r"\d", wish.value)]
        if homes and is_night_in(self.wishes):
            self.wishes = [wish for wish in self.wishes if wish not in homes]
            self.doubts.append("I keep no address for a night in. Name a district, or I measure from the centre.")
