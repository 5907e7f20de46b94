"""Meeting halfway: the journey from a member's private starting point, as part of their own happiness."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from core.arrays import Floats
from core.geo import distance_km
from core.ranking.context import RankingContext
from core.ranking.contributions import Contribution, saying
from core.ranking.diner import Diner
from core.ranking.weights import REQUEST, TRAVEL


def distance_cost(context: RankingContext) -> Floats | float:
    """What the distance from the request's origin costs every diner."""
    request = context.request
    if not request.origin:
        return 0.0
    return _cost(context.km, REQUEST.farthest_within_reach if request.within_km else REQUEST.farthest)


def journeys(context: RankingContext, diners: Sequence[Diner]) -> Iterator[Contribution]:
    """Each diner's own journey takes the place of the distance from the centre, unless the request names a spot."""
    table, centre = context.table, context.request.origin or context.area.centre
    if context.request.near or not (centre and any(diner.start for diner in diners)):
        return
    starts = {diner.start or centre for diner in diners}
    km = {start: distance_km(start, table.lat, table.lon) for start in starts}
    # Picks for one person would gather round their home, on a card that the channel sees.
    counts = len(diners) > 1
    lengths, replaced = {start: _length(km[start]) for start in starts}, distance_cost(context)
    costs = {start: counts * (_cost(lengths[start], TRAVEL.farthest) - replaced) for start in starts}
    for number, diner in enumerate(diners):
        if start := diner.start:
            yield Contribution("journey", costs[start], partial(_words, km[start]), diner=number, in_figures=False)
        else:
            # Otherwise the picks would go all the way to the only diner who gave a starting point.
            yield Contribution("journey from the centre", costs[centre], diner=number, steers=True)
    if counts and not context.area.facts.reviews:
        longest = np.max([*lengths.values()], axis=0)
        yield Contribution("longest journey", _cost(longest, TRAVEL.longest_without_reviews), steers=True)


def _length(km: Floats) -> Floats:
    """The way to the nearest place is free: no choice can spare it, and it would only buy a say in the food."""
    return np.maximum(km - np.nanmin(km) - TRAVEL.free_km, 0)


def _cost(km: Floats, farthest: float) -> Floats:
    return farthest * np.where(np.isnan(km), 0.5, km / (km + REQUEST.half_as_far_km))


def _words(km: Floats, row: int, _: float) -> list[str]:
    is_close, is_far = km[row] <= TRAVEL.close_km, km[row] >= TRAVEL.far_km
    return saying("close to your starting point", is_close) + saying("far from your starting point", is_far)
