"""Looking further than a narrow request asks.

If only one place fitted a request, its absence or a dead end would show that a diner had ruled it out.
"""

import math

import numpy as np
from msgspec.structs import replace

from core.ranking.context import RankingContext
from core.ranking.limits import Limit, left_by, public_limits
from core.requests.request import DinnerRequest

ENOUGH_PLACES = 10
MOST_EXTRA_KM = 3.0


def widened(context: RankingContext) -> list[DinnerRequest]:
    """What to draw picks from, in turn: the request with its radius grown to hold enough places, then ever less of it.

    It is empty if no place fits the request itself. Anyone could find that out, so it can be said plainly.
    """
    wishes, limits = context.wishes, public_limits(context)
    fitting = np.count_nonzero(left_by(limits.values()))
    if not fitting:
        return []
    if wishes.within_km and fitting < ENOUGH_PLACES:
        elsewhere = left_by(mask for limit, mask in limits.items() if limit is not Limit.DISTANCE)
        farthest = float(np.sort(np.nan_to_num(context.km[elsewhere]))[:ENOUGH_PLACES][-1])
        reach = min(math.ceil(farthest * 10) / 10, wishes.within_km + MOST_EXTRA_KM)
        wishes = replace(wishes, within_km=max(reach, wishes.within_km))
    any_food = replace(wishes, cuisines=(), craving="")
    anywhere = replace(any_food, within_km=None)
    return list(dict.fromkeys([wishes, any_food, anywhere, replace(anywhere, max_price=None)]))
