"""Which of an area's places are open, all at once."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import lru_cache, partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Arrays, Ints
from core.places.hours.opening import MINUTES_TO_ORDER, holiday_region, in_business, spans_of, stay, with_kitchen
from core.places.hours.reading import rules_of
from core.places.hours.rules import A_MONDAY, CLOSED, DAY, OPEN, UNKNOWN
from core.places.place import Place


class Timetable:
    """Spans are the columns of an array whose rows are place, start, end and status.

    Those that are the same every week are stored. The `dated` places' spans, and the kitchens', are worked out daily.
    """

    def __init__(self, places: Sequence[Place], weekly: Ints, dated: Ints, kitchens: Ints) -> None:
        self._places = places
        self._weekly = weekly
        self._dated = dated
        self._kitchens = kitchens
        self._doors_on = lru_cache(maxsize=16)(partial(_doors_on, places, weekly, dated))
        self._kitchens_on = lru_cache(maxsize=16)(partial(_spans, places, "kitchen_hours", kitchens, days=2))

    @classmethod
    def build(cls, places: Sequence[Place]) -> Self:
        weekly = np.array([_same_every_week(place) for place in places], bool)
        # The eighth day is for a Sunday dinner that runs past midnight.
        spans = _spans(places, "hours", np.flatnonzero(weekly), A_MONDAY, 8)
        kitchens = np.flatnonzero([place.kitchen_hours != "" for place in places])
        return cls(places, spans, np.flatnonzero(~weekly), kitchens)

    def to_arrays(self) -> Arrays:
        return {"weekly": self._weekly, "dated": self._dated, "kitchens": self._kitchens}

    @classmethod
    def from_arrays(cls, arrays: Arrays, places: Sequence[Place]) -> Self:
        return cls(places, arrays["weekly"], arrays["dated"], arrays["kitchens"])

    def status(self, at: datetime, minutes: int) -> NDArray[np.int8]:
        """For each place OPEN, UNKNOWN or CLOSED, whichever is the worst from `at` for `minutes`."""
        status = self._status(self._doors_on(at.date()), at, minutes)
        kitchens = self._status(self._kitchens_on(at.date()), at, min(minutes, MINUTES_TO_ORDER))
        status[self._kitchens] = with_kitchen(status[self._kitchens], kitchens[self._kitchens])
        return status

    def _status(self, spans: Ints, at: datetime, minutes: int) -> NDArray[np.int8]:
        arrive, leave = stay(at, minutes)
        place, start, end, status = spans
        covers = (start <= arrive) & (leave <= end)
        result = np.full(len(self._places), CLOSED, np.int8)
        for level in (UNKNOWN, OPEN):
            result.put(place.compress(covers & (status == level)), level)
        return result


def _same_every_week(place: Place) -> bool:
    return not (place.first_day or place.last_day) and all(rule.days.weekly for rule in rules_of(place.hours))


def _doors_on(places: Sequence[Place], weekly: Ints, dated: Ints, day: date) -> Ints:
    midnight = day.weekday() * DAY
    _, start, end, _ = weekly
    today = weekly[:, (start < midnight + DAY) & (end > midnight)]
    today[1:3] -= midnight
    trading = [row for row in dated.tolist() if in_business(places[row], day)]
    return np.ascontiguousarray(np.hstack([today, _spans(places, "hours", trading, day, 2)]))


def _spans(places: Sequence[Place], field: str, rows: Iterable[int], first_day: date, days: int) -> Ints:
    hours = {row: getattr(places[row], field) for row in map(int, rows)}
    spans = [
        (row, span.start, span.end, span.status)
        for row, text in hours.items()
        for span in spans_of(text, holiday_region(places[row], text), first_day, days)
    ]
    return np.array(spans, np.int32).reshape(-1, 4).T
