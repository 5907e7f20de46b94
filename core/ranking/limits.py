"""The limits, which remove places that are known not to fit. What is unknown stays, for a signal to mark down."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from enum import StrEnum, auto

import numpy as np

from core.arrays import Mask, any_of
from core.menus.published import MenuSummary
from core.places.diets import Support
from core.places.facts import price_level
from core.places.hours.rules import CLOSED
from core.places.table import SUPPORT_CODE, PlaceTable
from core.ranking.context import RankingContext
from core.ranking.diner import Diner
from core.ranking.opinions import NEVER_AGAIN_STARS
from core.requests.occasions import EATEN_ELSEWHERE, OCCASIONS
from core.requests.request import Topic, Wish


class Limit(StrEnum):
    """A reason for ruling a place out. The names are stored."""

    CLOSED = auto()
    HOURS = auto()
    NO_TABLES = auto()
    LEFT_OUT = auto()
    MEAL_NEEDS = auto()
    DISTANCE = auto()
    PRICE = auto()
    FOOD = auto()
    OCCASION = auto()
    VETOES = auto()
    """This and the next two are the diners' own limits, which are private."""
    NEEDS = auto()
    OWN_PRICE = auto()
    PERSONAL = auto()
    """It stands for any of those three in public."""


Limits = dict[Limit, Mask]
"""The places that each limit removes."""


def request_limits(context: RankingContext, diners: Sequence[Diner] = ()) -> Limits:
    """Return the limits of the request itself. They are public, so `diners` must come from a `PublicView`."""
    table, request = context.table, context.request
    out = {
        Limit.CLOSED: table.closed,
        Limit.HOURS: context.opening == CLOSED,
        Limit.LEFT_OUT: _left_out(context),
        Limit.MEAL_NEEDS: _unfit(table, Diner.with_needs(request.preferences)),
        Limit.DISTANCE: context.km > (request.within_km or np.inf),
        Limit.PRICE: table.price_known & (table.price > request.price_levels[1]),
    }
    if budget := request.wish(Topic.BUDGET):
        out[Limit.PRICE] |= _over_budget(context, budget, diners)
    if EATEN_ELSEWHERE.isdisjoint(context.occasions):
        out[Limit.NO_TABLES] = table.takeaway_only
    if context.foods:
        out[Limit.FOOD] = _lacking_food(context)
    # If no place is known to have an amenity, the source says too little of it to rule any out.
    amenities = (context.occasion_answers[name] for name in context.occasions if OCCASIONS[name].is_limit)
    if lacking := [answers < 0 for answers in amenities if answers.max() > 0]:
        out[Limit.OCCASION] = any_of(lacking)
    return out


def personal_limits(table: PlaceTable, diners: Sequence[Diner]) -> Limits:
    """Return the diners' own limits. They are private."""
    refused = np.zeros(len(table), bool)
    for diner in diners:
        refused[[*diner.vetoes, *(row for row, stars in diner.stars.items() if stars <= NEVER_AGAIN_STARS)]] = True
    return {
        Limit.VETOES: refused,
        Limit.NEEDS: any_of(_unfit(table, diner) for diner in diners),
        Limit.OWN_PRICE: table.price_known & (table.price > highest_price(diners)),
    }


def highest_price(diners: Sequence[Diner]) -> int:
    """Return the highest price level that all of the diners accept."""
    return min(diner.preferences.max_price or 4 for diner in diners)


def left_by(limits: Limits, but: Collection[Limit] = ()) -> Mask:
    """Return the places that none of the limits removes, ignoring those in `but`."""
    return ~any_of(removed for limit, removed in limits.items() if limit not in but)


def broken_at(limits: Limits, row: int) -> list[Limit]:
    return [limit for limit, removed in limits.items() if removed[row]]


def _left_out(context: RankingContext) -> Mask:
    """Return what the request rules out. For a dish, that is the places which are named or tagged after it."""
    table, request = context.table, context.request
    out = table.serving(request.refused(Topic.CUISINE)) | table.of_kinds(request.refused(Topic.KIND))
    out[context.area.rows_of(request.place_ids(wanted=False))] = True
    for craving in context.unwanted_dishes:
        out[craving.devoted] = True
    return out


def _over_budget(context: RankingContext, budget: Wish, diners: Sequence[Diner]) -> Mask:
    """Return the places where some diner has no main course for the money, by the menu or else by the price level."""
    table, lowest = context.table, context.table.lowest_main
    for avoided in {diner.preferences.off_the_plate.value for diner in diners}:
        lowest = np.fmax(lowest, context.area.measure_menus(_cheapest_main, avoided))
    level = price_level(budget.amount) if budget.value else 4  # The levels need a known currency.
    return np.where(np.isnan(lowest), table.price_known & (table.price > level), lowest > budget.amount)


def _cheapest_main(menu: MenuSummary, avoided: int) -> float:
    return min(menu.prices(avoided), default=np.nan)


def _lacking_food(context: RankingContext) -> Mask:
    """Any one food will do. If they are wanted together, a place needs every dish and any one cuisine or kind."""
    together = context.request.wish(Topic.EVERY_FOOD)
    groups = defaultdict(list)
    for wish, offered in context.foods.items():
        groups[wish.value if together and wish.topic is Topic.DISH else ""].append(offered)
    return any_of(np.max(group, axis=0) <= 0 for group in groups.values())


def _unfit(table: PlaceTable, diner: Diner) -> Mask:
    avoids = diner.preferences.avoids
    unfit = table.has_only(avoids) if avoids else np.zeros(len(table), bool)
    for need in diner.preferences.needs:
        unfit |= diner.support(table, need) == SUPPORT_CODE[Support.NO]
    return unfit
