"""The signals that come from restaurants' own menus. A place without one gets 0 from each: it is unknown, not bad."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from core.area import Area
from core.arrays import Floats
from core.menus.measures import low_price, mains_without, usual_price
from core.places.diets import Food
from core.ranking.context import RankingContext, cached_per_context
from core.ranking.contributions import Contribution, saying
from core.ranking.diner import Diner
from core.ranking.weights import PUBLISHED


def craving_on_menu(context: RankingContext) -> Iterator[Contribution]:
    craving = context.request.craving
    if craving and context.area.published:
        amounts = (context.area.on_menus(craving) > 0) * np.float32(PUBLISHED.craving)
        yield Contribution("craving on the menu", amounts, lambda _, got: saying(f"{craving} is on the menu", got > 0))


def menu_prices(context: RankingContext) -> Iterator[Contribution]:
    area, request = context.area, context.request
    if area.published and request.budget:
        yield Contribution("menu prices", _against_budget(area, request.budget))
    elif area.published and request.max_price:
        yield Contribution("menu prices", _against_level(context, request.max_price))


def own_menu_prices(context: RankingContext, diner: Diner) -> Iterator[Contribution]:
    if context.area.published and diner.preferences.max_price:
        yield Contribution("menu prices", _against_level(context, diner.preferences.max_price))


def choice_of_mains(context: RankingContext, diner: Diner) -> Iterator[Contribution]:
    """That there is one main course for the diner counts under "food to eat". This is for having several."""
    if context.area.published and (avoided := diner.preferences.off_the_plate):
        yield _choice_without(context, avoided)


@cached_per_context
def _choice_without(context: RankingContext, avoided: Food) -> Contribution:
    counts = np.fmax(context.area.measure_menus(mains_without, avoided.value), 0)

    def words(row: int, _: float) -> list[str]:
        return saying(f"{counts[row]:.0f} mains on its menu look right for you", counts[row] > 1)

    return Contribution("choice of mains", PUBLISHED.wide_choice * counts / (counts + PUBLISHED.half_choice), words)


def affordable_diets(context: RankingContext, diners: Sequence[Diner]) -> Iterator[Contribution]:
    """A place whose cheap dishes are all meat is not cheap for a vegetarian."""
    area, budget = context.area, context.request.budget
    if area.published and budget:
        lowest = (area.measure_menus(low_price, diner.preferences.off_the_plate.value) for diner in diners)
        only_for_some = (reduce(np.fmax, lowest) > budget) & (area.measure_menus(low_price, 0) <= budget)
        yield Contribution("affordable diets", only_for_some * np.float32(PUBLISHED.over_budget), steers=True)


@cached_per_context
def price_levels(context: RankingContext) -> Floats:
    """1 to 4, by where a place's usual main course comes among the town's. NaN is unknown."""
    prices = context.area.measure_menus(usual_price, 0)
    known = ~np.isnan(prices)
    levels, spread = np.full_like(prices, np.nan), np.unique(prices[known])  # A chain's branches count once.
    if len(spread) >= PUBLISHED.enough_prices:
        levels[known] = 1 + np.searchsorted(np.quantile(spread, PUBLISHED.level_quantiles), prices[known])
    return levels


@cached_per_context
def _against_level(context: RankingContext, max_price: int) -> Floats:
    over = price_levels(context) - max_price
    return (over <= 0) * np.float32(PUBLISHED.within_budget) + np.fmax(over, 0) * np.float32(PUBLISHED.level_over)


def _against_budget(area: Area, budget: float) -> Floats:
    usual, low = (area.measure_menus(measure, 0) for measure in (usual_price, low_price))
    too_dear = PUBLISHED.over_budget * np.minimum(low / budget, 2)
    return np.select([usual <= budget, low > budget], [PUBLISHED.within_budget, too_dear]).astype(np.float32)
