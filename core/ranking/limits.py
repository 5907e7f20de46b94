"""Stage 1: remove what is known not to fit. What is merely unknown stays, for stage 2 to mark down."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum
from functools import reduce
from operator import or_

import numpy as np

from core.arrays import Mask
from core.places.diets import Food, Support
from core.places.hours import CLOSED
from core.places.table import PlaceTable
from core.ranking.context import RankingContext, cached_per_context
from core.ranking.diner import Diner, avoided_by_all
from core.ranking.weights import RATINGS
from core.ranking.wishes import foods_offered, lacking, left_out, meal_diner
from core.requests.occasions import EATEN_ELSEWHERE


class Limit(StrEnum):
    """A reason for ruling a place out, worded to follow "ruled out by" and to name nobody."""

    DISTANCE = "the distance"
    PRICE = "the price"
    HOURS = "opening hours"
    CUISINE = "the cuisine"
    CRAVING = "the craving"
    VETOES = "vetoes and low ratings"
    BUDGET = "a diner's price limit"
    NEEDS = "diet or access needs"
    CLOSED = "closures"
    TAKEAWAY = "having no tables"
    OCCASION = "the occasion"
    LEFT_OUT = "what was left out"
    MEAL_NEEDS = "this meal's needs"
    PERSONAL = "the diners' own limits"


@cached_per_context
def public_limits(context: RankingContext) -> Mapping[Limit, Mask]:
    """The places that each limit of the request itself removes, whoever is dining."""
    table, request = context.table, context.request
    out = {Limit.CLOSED: table.closed, Limit.HOURS: context.opening == CLOSED}
    if EATEN_ELSEWHERE.isdisjoint(request.wants):
        out[Limit.TAKEAWAY] = table.takeaway_only
    if request.wants:
        out[Limit.OCCASION] = lacking(context)
    if request.not_cuisines or request.not_dishes or request.not_kinds or request.not_places:
        out[Limit.LEFT_OUT] = left_out(context)
    if request.needs or request.avoids:
        out[Limit.MEAL_NEEDS] = _unfit(table, [meal_diner(request)])
    if request.within_km is not None:
        out[Limit.DISTANCE] = context.km > request.within_km
    if request.max_price:
        out[Limit.PRICE] = table.price_known & (table.price > request.max_price)
    if offered := foods_offered(context):
        out[Limit.CUISINE] = np.max(offered, axis=0) <= 0
    if context.craving is not None:
        out[Limit.CRAVING] = context.craving <= 0
    return out


def ruled_out(context: RankingContext, diners: Sequence[Diner], vetoed: Collection[int] = ()) -> dict[Limit, Mask]:
    """The places that each limit removes: the public ones, and the diners' own."""
    table, out = context.table, dict(public_limits(context))
    out |= {Limit.VETOES: _refused(len(table), diners, vetoed), Limit.NEEDS: _unfit(table, diners)}
    if budgets := [diner.preferences.max_price for diner in diners if diner.preferences.max_price]:
        out[Limit.BUDGET] = table.price_known & (table.price > min(budgets))
    if context.request.craving:
        out[Limit.CRAVING] = context.craving_without(avoided_by_all(diners)) <= 0
    return out


def left_by(masks: Iterable[Mask]) -> Mask:
    return ~reduce(or_, masks)


def _refused(size: int, diners: Sequence[Diner], vetoed: Collection[int]) -> Mask:
    refused, lowest = np.zeros(size, bool), RATINGS.never_again_stars
    refused[list(vetoed)] = True
    for diner in diners:
        disliked = [row for row, stars in diner.stars.items() if stars <= lowest]
        refused[[*diner.vetoes, *disliked]] = True
    return refused


def _unfit(table: PlaceTable, diners: Sequence[Diner]) -> Mask:
    unfit = np.zeros(len(table), bool)
    for need in {need for diner in diners for need in diner.preferences.needs}:
        unfit |= table.meets(need, Support.NO)
    unfit[[one.row for diner in diners for one in diner.findings if one.support is Support.NO]] = True
    for avoids in {diner.preferences.avoids for diner in diners} - {Food.NONE}:
        unfit |= table.has_only(avoids)
    return unfit
