"""Which of an area's places are open, all at once."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import cache, lru_cache, partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Arrays, Ints
from core.hours.rules import CLOSED, DAY, OPEN, UNKNOWN, holiday_country, spans_of, stay
from core.places import Place

_SAME_EVERY_WEEK = re.compile(r"(?:Mo|Tu|We|Th|Fr|Sa|Su|off|closed|open|unknown|24/7|\d?\d:\d\d|[-+,; ])*")
_A_MONDAY = date(2024, 1, 1)


class Timetable:
    """Spans are the columns of an array whose rows are place, start, end and status."""

    def __init__(self, places: Sequence[Place], weekly: Ints, dated: Ints) -> None:
        self._places = places
        self._weekly = weekly
        self._dated = dated
        self._spans_on = lru_cache(maxsize=16)(partial(_spans_on, places, weekly, dated))

    @classmethod
    def build(cls, places: Sequence[Place]) -> Self:
        weekly = np.array([_SAME_EVERY_WEEK.fullmatch(place.hours) is not None for place in places], bool)
        # The eighth day is for a Sunday dinner that runs past midnight.
        return cls(places, _spans(places, np.flatnonzero(weekly), _A_MONDAY, 8), np.flatnonzero(~weekly))

    def to_arrays(self) -> Arrays:
        return {"weekly": self._weekly, "dated": self._dated}

    @classmethod
    def from_arrays(cls, arrays: Arrays, places: Sequence[Place]) -> Self:
        return cls(places, arrays["weekly"], arrays["dated"])

    def status(self, at: datetime, minutes: int) -> NDArray[np.int8]:
        """For each place OPEN, UNKNOWN or CLOSED, whichever is the worst from `at` for `minutes`."""
        arrive, leave = stay(at, minutes)
        place, start, end, status = self._spans_on(at.date())
        covers = (start <= arrive) & (leave <= end)
        result = np.full(len(self._places), CLOSED, np.int8)
        for level in (UNKNOWN, OPEN):
            result.put(place.compress(covers & (status == level)), level)
        return result


def _spans_on(places: Sequence[Place], weekly: Ints, dated: Ints, day: date) -> Ints:
    midnight = day.weekday() * DAY
    _, start, end, _ = weekly
    today = weekly[:, (start < midnight + DAY) & (end > midnight)]
    today[1:3] -= midnight
    return np.ascontiguousarray(np.hstack([today, _spans(places, dated, day, 2)]))


def _spans(places: Sequence[Place], rows: Iterable[int], first_day: date, days: int) -> Ints:
    shared = cache(spans_of)  # Many places have the same hours.
    spans = [
        (row, *span)
        for row in map(int, rows)
        for span in shared(places[row].hours, holiday_country(places[row]), first_day, days)
    ]
    return np.array(spans, np.int32).reshape(-1, 4).T
