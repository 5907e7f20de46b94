"""What keeps a group from eating at the same place, or the same food, week after week."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

import numpy as np

from core.arrays import Floats
from core.places.cuisines import with_parents
from core.places.diets import RULED_OUT_BY, Need, Support
from core.ranking.context import RankingContext
from core.ranking.contributions import Contribution
from core.ranking.diner import Diner, avoided_by_all
from core.ranking.fairness import break_penalty
from core.ranking.weights import FAIRNESS, NEEDS, VARIETY

_MEATLESS = RULED_OUT_BY[Need.VEGETARIAN]
_MEATLESS_CUISINES = frozenset({"Vegan", "Vegetarian"})
_NO_STYLE_OF_FOOD = frozenset({"Halal", "Kosher", "Gluten-Free"})


def break_after_visit(context: RankingContext, diners: Sequence[Diner]) -> Iterator[Contribution]:
    days = _days_since_visit(diners)
    rows, penalty = list(days), break_penalty(np.array([*days.values()]))
    # However much the server likes a place, that must not cut its break short.
    approval = context.approval[rows]
    penalty += np.where((penalty > 0) & (approval > 0), approval + VARIETY.mix, 0)
    yield Contribution("break", -penalty, rows=rows, steers=True)


def meatless_kitchens(context: RankingContext, diners: Sequence[Diner]) -> Iterator[Contribution]:
    """One diner's diet is a reason to feed them well, and no reason for the others to follow it."""
    meatless = [_MEATLESS in diner.preferences.off_the_plate for diner in diners]
    if any(meatless) and not all(meatless) and _MEATLESS_CUISINES.isdisjoint(context.request.cuisines):
        devoted = context.table.meets(Need.VEGAN, Support.ONLY) | context.table.meets(Need.VEGETARIAN, Support.ONLY)
        yield Contribution("meatless kitchen", devoted * np.float32(NEEDS.meatless_kitchen), steers=True)


def recent_cuisines(context: RankingContext, diners: Sequence[Diner]) -> Floats:
    """For each place, how much is left of the break from its cuisine, from 0 to 1. Naming a food ends it."""
    request, days, shares = context.request, _days_since_visit(diners), np.zeros(len(context.table), np.float32)
    if request.cuisines or request.craving or request.dishes:
        return shares
    # Vegetarians do not tire of vegetarian food.
    exempt = _NO_STYLE_OF_FOOD.union(_MEATLESS_CUISINES if _MEATLESS in avoided_by_all(diners) else ())
    for row in reversed(sorted(days, key=lambda row: (days[row], row))[: VARIETY.recent_meals]):
        cuisines = with_parents(context.area.places[row].likely_categories) - exempt
        shares[context.table.serving(list(cuisines))] = np.interp(days[row], FAIRNESS.break_days, (1, 0))
    return shares


def _days_since_visit(diners: Sequence[Diner]) -> dict[int, float]:
    """By row, the days between this meal and the nearest that any of the diners had or plans there."""
    visits = ((row, abs(days)) for diner in diners for row, days in diner.days_since_visit.items())
    return dict(sorted(visits, key=itemgetter(1), reverse=True))
