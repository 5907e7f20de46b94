"""When the limits leave nothing: which of them did it, and the smallest loosening that would help."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import combinations

import msgspec
import numpy as np
from msgspec.structs import replace

from core.arrays import Mask
from core.places.hours import CLOSED
from core.ranking.context import RankingContext, opening_for_meal
from core.ranking.limits import Limit, left_by
from core.requests.request import DinnerRequest

# The group's own options, the cheapest to give up first. What a diner needs is never on offer.
NEGOTIABLE = (Limit.DISTANCE, Limit.PRICE, Limit.HOURS, Limit.CUISINE, Limit.CRAVING)
TIME_STEP = timedelta(minutes=30)
TIME_STEPS = 48


class NoResults(msgspec.Struct, frozen=True):
    limits: tuple[Limit, ...]
    loosened: DinnerRequest | None = None


def explain_no_results(context: RankingContext, out: Mapping[Limit, Mask], earliest: datetime) -> NoResults:
    """`out` holds the places that each limit removes. Only these limits are named in the result."""
    for culprits in _smallest_first([limit for limit in NEGOTIABLE if limit in out]):
        freed = left_by(mask for limit, mask in out.items() if limit not in culprits)
        if freed.any() and (loosened := _loosen(context, culprits, freed, earliest)):
            return NoResults(culprits, loosened)
    fixed = {limit: mask for limit, mask in out.items() if limit not in NEGOTIABLE}
    for culprits in _smallest_first(list(fixed)):
        if not left_by(fixed[limit] for limit in culprits).any():
            return NoResults(culprits)
    return NoResults((Limit.HOURS,))


def _smallest_first(limits: Sequence[Limit]) -> list[tuple[Limit, ...]]:
    return [subset for size in range(1, len(limits) + 1) for subset in combinations(limits, size)]


def _loosen(
    context: RankingContext, culprits: Sequence[Limit], freed: Mask, earliest: datetime
) -> DinnerRequest | None:
    wishes = context.wishes
    if Limit.HOURS in culprits:
        shifts = (sign * step * TIME_STEP for step in range(1, TIME_STEPS + 1) for sign in (-1, 1))
        times = (wishes.at + shift for shift in shifts if wishes.at + shift >= earliest)
        at = next((at for at in times if (freed & (opening_for_meal(context.area, at) != CLOSED)).any()), None)
        if at is None:
            return None
        wishes, freed = replace(wishes, at=at), freed & (opening_for_meal(context.area, at) != CLOSED)
    if Limit.PRICE in culprits:
        price = int(context.table.price[freed].min())
        wishes, freed = replace(wishes, max_price=price), freed & (context.table.price <= price)
    if Limit.DISTANCE in culprits:
        wishes = replace(wishes, within_km=math.ceil(np.nan_to_num(context.km[freed]).min() * 2) / 2)
    if Limit.CUISINE in culprits:
        wishes = replace(wishes, cuisines=())
    return replace(wishes, craving="") if Limit.CRAVING in culprits else wishes
