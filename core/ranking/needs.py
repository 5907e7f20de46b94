"""The adjustments for what diners need of a place, and for whether it has anything that they can eat."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np

from core.area import Area
from core.arrays import Floats, Ints
from core.menus.model import Prospect
from core.places.diets import Food, Need, Support
from core.places.table import PlaceTable
from core.ranking.context import RankingContext
from core.ranking.contributions import Contribution, Signal
from core.ranking.limits import left_by, public_limits
from core.ranking.weights import NEEDS
from core.requests.request import Diner

Want = TypeVar("Want", frozenset[Need], Food)


def needs_and_diets(context: RankingContext, diners: Sequence[Diner]) -> Iterator[Contribution]:
    area, said = context.area, [diner.preferences for diner in diners]
    in_play = np.flatnonzero(left_by(public_limits(context).values()))
    if needs := {n: frozenset(one.needs) for n, one in enumerate(said) if one.needs}:
        assurance = {need: _assurance(area.table, need) for need in frozenset().union(*needs.values())}
        met = {own: np.sum([assurance[need] for need in sorted(own)], axis=0) for own in set(needs.values())}
        all_met = np.sum([assurance[need] for need in sorted(assurance)], axis=0)
        yield from _for_the_table(Signal.NEEDS, needs, met, all_met, in_play)
    if avoided := {n: one.off_the_plate for n, one in enumerate(said) if one.off_the_plate}:
        by_prospect = np.array(NEEDS.by_prospect, np.float32)
        fed = {foods: by_prospect.take(_prospects(area, foods)) for foods in set(avoided.values())}
        yield from _for_the_table(Signal.FOOD_TO_EAT, avoided, fed, np.min([*fed.values()], axis=0), in_play)


def _for_the_table(
    signal: Signal, wants: Mapping[int, Want], amounts: Mapping[Want, Floats], overall: Floats, in_play: Ints
) -> Iterator[Contribution]:
    """Each diner gets the amounts for what they want, and their companions' wants make that up to `overall`.

    Max-min alone would hear only whoever is least happy, who may be somebody with no needs at all.
    """
    own = {want: _from_benchmark(amounts[want], in_play) for want in amounts}
    yield Contribution(Signal.COMPANIONS_NEEDS, _from_benchmark(overall, in_play))
    for diner, want in wants.items():
        yield Contribution(signal, own[want], diner)
        yield Contribution(Signal.COMPANIONS_NEEDS, -own[want], diner)


def _assurance(table: PlaceTable, need: Need) -> Floats:
    shares = {Support.ONLY: NEEDS.devoted_share, Support.YES: 1.0, Support.LIMITED: NEEDS.limited_share}
    return table.by_kind(NEEDS.confirmed) * table.by_support(need, shares)


def _prospects(area: Area, avoided: Food) -> Ints:
    """What reviews and cuisines suggest, raised where a place caters for a diet without some or all of these foods."""
    catered = area.table.catered_without & avoided.value
    by_diets = (catered != 0) * np.int8(Prospect.UNKNOWN)
    by_diets[catered == avoided.value] = Prospect.LIKELY
    return np.maximum(area.menus.meal_prospects(area.table.serves, len(area.places), avoided), by_diets)


def _from_benchmark(amounts: Floats, in_play: Ints) -> Floats:
    best = np.sort(amounts.take(in_play))[-NEEDS.benchmark_rank :]
    return amounts - best.min(initial=amounts.max())
