"""How each place stands towards one meal, whoever is dining."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.area import Area
from core.arrays import Floats, Ints
from core.geo import distance_km
from core.group.request import Diner, Wishes, avoided_by_all
from core.group.table import PlaceTable
from core.menus.model import NotesByRow

MEAL_MINUTES = 60


@dataclass(frozen=True)
class Occasion:
    wishes: Wishes
    table: PlaceTable
    opening: Ints
    km: Floats
    """NaN where the place or the meal has no position."""
    craving: Floats | None

    @classmethod
    def of(cls, area: Area, diners: Sequence[Diner], wishes: Wishes, notes: NotesByRow = ()) -> "Occasion":
        table = area.table
        km = distance_km(wishes.origin, table.lat, table.lon) if wishes.origin else np.full_like(table.lat, np.nan)
        craving = area.craving(wishes.craving, notes, avoided_by_all(diners)).scores if wishes.craving else None
        return cls(wishes, table, area.opening(wishes.at, MEAL_MINUTES), km, craving)
