"""When the limits leave nothing: which of them did it, and the smallest loosening that would help."""

import math
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from itertools import combinations

import msgspec
import numpy as np
from msgspec.structs import replace

from core.area import Area
from core.arrays import Mask
from core.group.limits import Limit, left_by, ruled_out
from core.group.occasion import MEAL_MINUTES, Occasion
from core.group.request import Diner, Wishes
from core.hours import CLOSED
from core.menus.model import NotesByRow

# The group's own options, the cheapest to give up first. What a diner needs is never on offer.
NEGOTIABLE = (Limit.DISTANCE, Limit.PRICE, Limit.HOURS, Limit.CUISINE, Limit.CRAVING)
PERSONAL = {Limit.VETOES, Limit.BUDGET, Limit.NEEDS}
TIME_STEP = timedelta(minutes=30)
TIME_STEPS = 48


class Impasse(msgspec.Struct, frozen=True):
    limits: tuple[Limit, ...]
    loosened: Wishes | None = None

    def discreet(self) -> "Impasse":
        """For a card on which the kind of limit would point at one person."""
        return replace(self, limits=(Limit.PERSONAL,)) if PERSONAL.intersection(self.limits) else self


def find_impasse(
    area: Area,
    diners: Sequence[Diner],
    wishes: Wishes,
    earliest: datetime,
    vetoed: Collection[int] = (),
    notes: NotesByRow = (),
) -> Impasse:
    occasion = Occasion.of(area, diners, wishes, notes)
    out = ruled_out(occasion, diners, vetoed)
    for culprits in _smallest_first([limit for limit in NEGOTIABLE if limit in out]):
        freed = left_by(mask for limit, mask in out.items() if limit not in culprits)
        if freed.any() and (loosened := _loosen(area, occasion, culprits, freed, earliest)):
            return Impasse(culprits, loosened)
    fixed = {limit: mask for limit, mask in out.items() if limit not in NEGOTIABLE}
    for culprits in _smallest_first(list(fixed)):
        if not left_by(fixed[limit] for limit in culprits).any():
            return Impasse(culprits)
    return Impasse((Limit.HOURS,))


def _smallest_first(limits: Sequence[Limit]) -> list[tuple[Limit, ...]]:
    return [subset for size in range(1, len(limits) + 1) for subset in combinations(limits, size)]


def _loosen(
    area: Area, occasion: Occasion, culprits: Sequence[Limit], freed: Mask, earliest: datetime
) -> Wishes | None:
    wishes = occasion.wishes
    if Limit.HOURS in culprits:
        shifts = (sign * step * TIME_STEP for step in range(1, TIME_STEPS + 1) for sign in (-1, 1))
        times = (wishes.at + shift for shift in shifts if wishes.at + shift >= earliest)
        at = next((at for at in times if (freed & (area.opening(at, MEAL_MINUTES) != CLOSED)).any()), None)
        if at is None:
            return None
        wishes, freed = replace(wishes, at=at), freed & (area.opening(at, MEAL_MINUTES) != CLOSED)
    if Limit.PRICE in culprits:
        price = int(occasion.table.price[freed].min())
        wishes, freed = replace(wishes, max_price=price), freed & (occasion.table.price <= price)
    if Limit.DISTANCE in culprits:
        wishes = replace(wishes, within_km=math.ceil(np.nan_to_num(occasion.km[freed]).min() * 2) / 2)
    if Limit.CUISINE in culprits:
        wishes = replace(wishes, cuisines=())
    return replace(wishes, craving="") if Limit.CRAVING in culprits else wishes
