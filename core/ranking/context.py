"""How each place stands towards one meal, whoever is dining."""

from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from core.area import Area
from core.arrays import Floats, Ints
from core.geo import distance_km
from core.menus.model import NotesByRow
from core.places.diets import Food
from core.places.table import ByKind, PlaceTable
from core.requests.request import DinnerRequest
from core.requests.times import Meal, meal_at

MINUTES_TO_EAT = {
    Meal.BREAKFAST: ByKind(restaurant=60, fast_food=30, cafe=45, pub=60, sweets=30),
    Meal.LUNCH: ByKind(restaurant=60, fast_food=30, cafe=45, pub=60, sweets=30),
    Meal.DINNER: ByKind(restaurant=90, fast_food=30, cafe=90, pub=90, sweets=30),
    Meal.LATE: ByKind(restaurant=60, fast_food=30, cafe=45, pub=60, sweets=30),
}


def opening_for_meal(area: Area, at: datetime) -> Ints:
    """For each place OPEN, UNKNOWN or CLOSED, from `at` for as long as a meal there takes."""
    minutes = MINUTES_TO_EAT[meal_at(at.time())]
    needed, lengths = area.table.by_kind(minutes), set(minutes)
    return np.select([needed == length for length in lengths], [area.opening(at, int(length)) for length in lengths])


@dataclass(frozen=True)
class RankingContext:
    """It holds nothing about any diner, so what follows from it may be shown to all."""

    area: Area
    wishes: DinnerRequest
    notes: NotesByRow
    opening: Ints
    km: Floats
    """NaN where the place or the meal has no position."""
    _cravings: dict[Food, Floats] = field(default_factory=dict)

    @classmethod
    def for_meal(cls, area: Area, wishes: DinnerRequest, notes: NotesByRow = ()) -> "RankingContext":
        table = area.table
        km = distance_km(wishes.origin, table.lat, table.lon) if wishes.origin else np.full_like(table.lat, np.nan)
        return cls(area, wishes, notes, opening_for_meal(area, wishes.at), km)

    def for_request(self, request: DinnerRequest) -> "RankingContext":
        """The same meal under other limits. The request must have the same time and origin."""
        return self if request == self.wishes else replace(self, wishes=request, _cravings={})

    @property
    def table(self) -> PlaceTable:
        return self.area.table

    @property
    def craving(self) -> Floats | None:
        return self.craving_without(Food.NONE) if self.wishes.craving else None

    def craving_without(self, avoided: Food) -> Floats:
        """How well each place does the kinds of the craved dish that are free of these foods."""
        if avoided not in self._cravings:
            self._cravings[avoided] = self.area.craving(self.wishes.craving, self.notes, avoided).scores
        return self._cravings[avoided]
