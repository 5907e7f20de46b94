"""When the limits leave nothing: which of them did it, and the smallest loosening that would help."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import combinations

import msgspec
import numpy as np
from msgspec.structs import replace

from core.arrays import Mask
from core.group.limits import Limit, left_by
from core.group.occasion import Occasion, opening_for_meal
from core.group.request import Wishes
from core.hours import CLOSED

# The group's own options, the cheapest to give up first. What a diner needs is never on offer.
NEGOTIABLE = (Limit.DISTANCE, Limit.PRICE, Limit.HOURS, Limit.CUISINE, Limit.CRAVING)
TIME_STEP = timedelta(minutes=30)
TIME_STEPS = 48


class Impasse(msgspec.Struct, frozen=True):
    limits: tuple[Limit, ...]
    loosened: Wishes | None = None


def find_impasse(occasion: Occasion, out: Mapping[Limit, Mask], earliest: datetime) -> Impasse:
    """`out` holds the places that each limit removes. Only these limits are named in the result."""
    for culprits in _smallest_first([limit for limit in NEGOTIABLE if limit in out]):
        freed = left_by(mask for limit, mask in out.items() if limit not in culprits)
        if freed.any() and (loosened := _loosen(occasion, culprits, freed, earliest)):
            return Impasse(culprits, loosened)
    fixed = {limit: mask for limit, mask in out.items() if limit not in NEGOTIABLE}
    for culprits in _smallest_first(list(fixed)):
        if not left_by(fixed[limit] for limit in culprits).any():
            return Impasse(culprits)
    return Impasse((Limit.HOURS,))


def _smallest_first(limits: Sequence[Limit]) -> list[tuple[Limit, ...]]:
    return [subset for size in range(1, len(limits) + 1) for subset in combinations(limits, size)]


def _loosen(occasion: Occasion, culprits: Sequence[Limit], freed: Mask, earliest: datetime) -> Wishes | None:
    wishes = occasion.wishes
    if Limit.HOURS in culprits:
        shifts = (sign * step * TIME_STEP for step in range(1, TIME_STEPS + 1) for sign in (-1, 1))
        times = (wishes.at + shift for shift in shifts if wishes.at + shift >= earliest)
        at = next((at for at in times if (freed & (opening_for_meal(occasion.area, at) != CLOSED)).any()), None)
        if at is None:
            return None
        wishes, freed = replace(wishes, at=at), freed & (opening_for_meal(occasion.area, at) != CLOSED)
    if Limit.PRICE in culprits:
        price = int(occasion.table.price[freed].min())
        wishes, freed = replace(wishes, max_price=price), freed & (occasion.table.price <= price)
    if Limit.DISTANCE in culprits:
        wishes = replace(wishes, within_km=math.ceil(np.nan_to_num(occasion.km[freed]).min() * 2) / 2)
    if Limit.CUISINE in culprits:
        wishes = replace(wishes, cuisines=())
    return replace(wishes, craving="") if Limit.CRAVING in culprits else wishes
