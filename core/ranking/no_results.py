"""When nothing fits: which limits did it, and the nearest request that would find something."""

import math
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from itertools import combinations

import msgspec
import numpy as np
from msgspec.structs import replace

from core.arrays import Mask
from core.places.hours.rules import CLOSED
from core.ranking.context import RankingContext, opening_for_meal
from core.ranking.limits import Limit, Limits, left_by
from core.requests.request import FOODS, DinnerRequest, Topic, Wish

_NEGOTIABLE = {
    Limit.DISTANCE: (),
    Limit.PRICE: (Topic.PRICE, Topic.BUDGET),
    Limit.OCCASION: (Topic.OCCASION,),
    Limit.HOURS: (),
    Limit.FOOD: (*FOODS, Topic.EVERY_FOOD),
}
"""The limits that may be loosened, the cheapest first, with the wishes that then go. Needs are never on offer."""
_SHIFTS = [timedelta(minutes=30 * step * sign) for step in range(1, 49) for sign in (-1, 1)]


class NoResults(msgspec.Struct, frozen=True):
    """The limits that together rule every place out, and the nearest request that would find one."""

    limits: tuple[Limit, ...]
    loosened: DinnerRequest | None = None


def explain_no_results(context: RankingContext, limits: Limits, earliest: datetime) -> NoResults:
    """Return the fewest limits that are to blame. If these leave a place, the diners' private ones must be."""
    if left_by(limits).any():
        return NoResults((Limit.PERSONAL,))
    for culprits in _smallest_first(_NEGOTIABLE):
        freed = left_by(limits, but=culprits)
        if freed.any() and (loosened := _loosened(context, culprits, freed, earliest)):
            return NoResults(culprits, loosened)
    for culprits in _smallest_first([limit for limit in limits if limit not in _NEGOTIABLE]):
        if not left_by(limits, but=limits.keys() - culprits).any():
            return NoResults(culprits)
    return NoResults((Limit.HOURS,))


def _smallest_first(limits: Collection[Limit]) -> list[tuple[Limit, ...]]:
    return [subset for size in range(1, len(limits) + 1) for subset in combinations(limits, size)]


def _loosened(
    context: RankingContext, culprits: Sequence[Limit], freed: Mask, earliest: datetime
) -> DinnerRequest | None:
    """Return the request changed just enough to let in one of the `freed` places."""
    request = context.request
    if Limit.HOURS in culprits:
        for shift in _SHIFTS:
            request = replace(request, at=context.request.at + shift)
            is_open = opening_for_meal(context.area, request) != CLOSED
            if request.at >= earliest and (freed & is_open).any():
                freed = freed & is_open
                break
        else:
            return None
    if Limit.DISTANCE in culprits:
        km = math.ceil(np.nan_to_num(context.km[freed]).min() * 2) / 2
        request = request.with_wishes(Wish(Topic.DISTANCE, amount=km))
    return request.without(*(topic for limit in culprits for topic in _NEGOTIABLE[limit]))
