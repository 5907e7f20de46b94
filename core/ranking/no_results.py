"""When the limits leave little or nothing: looking further, and saying which of them did it."""

import math
from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import combinations

import msgspec
import numpy as np
from msgspec.structs import replace

from core.arrays import Mask
from core.places.hours import CLOSED
from core.ranking.context import RankingContext, opening_for_meal
from core.ranking.limits import Limit, left_by, public_limits
from core.ranking.weights import LOOSENING
from core.requests.request import DinnerRequest

# The group's own options, the cheapest to give up first. Needs and what was left out are never on offer.
NEGOTIABLE = (Limit.DISTANCE, Limit.PRICE, Limit.OCCASION, Limit.HOURS, Limit.CUISINE, Limit.CRAVING)


class NoResults(msgspec.Struct, frozen=True):
    """The limits that together rule every place out, and the nearest request that would find one."""

    limits: tuple[Limit, ...]
    loosened: DinnerRequest | None = None


def widened(context: RankingContext) -> list[DinnerRequest]:
    """What to draw picks from, in turn: the request with its radius grown to hold enough places, then ever less of it.

    If only one place fitted, its absence would show that a diner had ruled it out. The list is empty if no place fits
    the request itself: anyone could find that out, so it can be said plainly.
    """
    request, limits = context.request, public_limits(context)
    fitting = np.count_nonzero(left_by(limits.values()))
    if not fitting:
        return []
    if request.within_km and fitting < LOOSENING.enough_places:
        elsewhere = left_by(mask for limit, mask in limits.items() if limit is not Limit.DISTANCE)
        farthest = float(np.sort(np.nan_to_num(context.km[elsewhere]))[: LOOSENING.enough_places][-1])
        reach = min(math.ceil(farthest * 10) / 10, request.within_km + LOOSENING.most_extra_km)
        request = replace(request, within_km=max(reach, request.within_km))
    any_food = replace(request.with_any_food(), craving="")
    anywhere = replace(any_food, within_km=None)
    any_price = replace(anywhere, max_price=None)
    return list(dict.fromkeys([request, any_food, anywhere, any_price, any_price.without_amenities()]))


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
    request = context.request
    if Limit.HOURS in culprits:
        shifts = (sign * step * LOOSENING.time_step for step in range(1, LOOSENING.time_steps + 1) for sign in (-1, 1))
        times = (request.at + shift for shift in shifts if request.at + shift >= earliest)
        options = ((at, freed & (opening_for_meal(context.area, at, request.wants) != CLOSED)) for at in times)
        at, freed = next(((at, left) for at, left in options if left.any()), (None, freed))
        if at is None:
            return None
        request = replace(request, at=at)
    if Limit.PRICE in culprits:
        price = int(context.table.price[freed].min())
        request, freed = replace(request, max_price=price), freed & (context.table.price <= price)
    if Limit.DISTANCE in culprits:
        request = replace(request, within_km=math.ceil(np.nan_to_num(context.km[freed]).min() * 2) / 2)
    if Limit.CUISINE in culprits:
        request = request.with_any_food()
    if Limit.OCCASION in culprits:
        request = request.without_amenities()
    return replace(request, craving="") if Limit.CRAVING in culprits else request
