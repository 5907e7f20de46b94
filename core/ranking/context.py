"""How each place stands towards one meal, whoever is dining."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

import numpy as np

from core.area import Area
from core.arrays import Floats, Ints
from core.geo import distance_km
from core.menus.menu import NotesByRow
from core.places.diets import Food
from core.places.table import PlaceTable
from core.ranking.opinions import NO_OPINIONS, Opinions
from core.ranking.weights import MEALS, RATINGS
from core.requests.occasions import BRIEF
from core.requests.request import DinnerRequest, UnknownCravingError
from core.requests.times import meal_at

F = TypeVar("F", bound=Callable[..., Any])


def opening_for_meal(area: Area, at: datetime, wants: Collection[str] = ()) -> Ints:
    """For each place OPEN, UNKNOWN or CLOSED, from `at` for as long as a meal there takes."""
    return area.column(_opening, at, bool(BRIEF.intersection(wants)))


def _opening(area: Area, at: datetime, is_brief: bool) -> Ints:
    minutes = MEALS[meal_at(at.time())].minutes
    if is_brief:
        return area.opening(at, int(minutes.fast_food))
    needed, lengths = area.table.by_kind(minutes), set(minutes)
    return np.select([needed == length for length in lengths], [area.opening(at, int(length)) for length in lengths])


def cached_per_context(work: F) -> F:
    """Cache a function of a context for as long as that lives, so that diners who want the same share one result."""

    @wraps(work)
    def cached(context: "RankingContext", *arguments: Hashable) -> Any:
        if (work, arguments) not in context._results:
            context._results[work, arguments] = work(context, *arguments)
        return context._results[work, arguments]

    return cast(F, cached)


@dataclass(frozen=True, eq=False)
class RankingContext:
    """An area and a request, with what follows from them. It holds nothing about any one diner."""

    area: Area
    request: DinnerRequest
    notes: NotesByRow
    opinions: Opinions
    visits: Mapping[int, date]
    """By row, the day of the latest outing that the readers may know of."""
    opening: Ints
    km: Floats
    """NaN where the place or the meal has no position."""
    _results: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @classmethod
    def for_meal(
        cls,
        area: Area,
        request: DinnerRequest,
        notes: NotesByRow = (),
        opinions: Opinions = NO_OPINIONS,
        visits: Mapping[int, date] = {},
    ) -> "RankingContext":
        table = area.table
        km = distance_km(request.origin, table.lat, table.lon) if request.origin else np.full_like(table.lat, np.nan)
        return cls(area, request, notes, opinions, visits, opening_for_meal(area, request.at, request.wants), km)

    def for_request(self, request: DinnerRequest) -> "RankingContext":
        """The same meal under other limits. The request must have the same time and origin."""
        return self if request == self.request else replace(self, request=request)

    @property
    def table(self) -> PlaceTable:
        return self.area.table

    @property
    def star_weight(self) -> float:
        """What one star from the server is worth."""
        return RATINGS.server_star_with_reviews if self.area.facts.reviews else RATINGS.server_star

    @cached_property
    def approval(self) -> Floats:
        """What the server's ratings and favourites add to each place's score."""
        (rows, stars), amounts = self.opinions.approval, np.zeros(len(self.table), np.float32)
        amounts[rows] = self.star_weight * stars
        return amounts

    @property
    def craving(self) -> Floats | None:
        return self.craving_without(Food.NONE) if self.request.craving else None

    @cached_per_context
    def craving_without(self, avoided: Food) -> Floats:
        """How well each place does the kinds of the craved dish that are free of these foods."""
        if (found := self.area.craving(self.request.craving, self.notes, avoided)) is None:
            raise UnknownCravingError(self.request.craving)
        return found.scores
