"""The adjustments for what diners need of a place, and for whether it has anything that they can eat."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from core.area import Area
from core.arrays import Floats, Ints
from core.diets import Food, Need, Support
from core.group.contributions import Contribution, Signal
from core.group.limits import left_by, public_limits
from core.group.occasion import Occasion
from core.group.request import Diner
from core.group.table import PlaceTable
from core.group.weights import NEEDS
from core.menus.model import Prospect


def needs_and_diets(occasion: Occasion, diners: Sequence[Diner]) -> Iterator[Contribution]:
    in_play = np.flatnonzero(left_by(public_limits(occasion).values()))
    yield from _needs(occasion.table, diners, in_play)
    yield from _food_to_eat(occasion.area, diners, in_play)


def _needs(table: PlaceTable, diners: Sequence[Diner], in_play: Ints) -> Iterator[Contribution]:
    """Every need at the table counts in every diner's score. Max-min alone would hear only the worst served one."""
    wanted = {n: frozenset(diner.preferences.needs) for n, diner in enumerate(diners) if diner.preferences.needs}
    if not wanted:
        return
    everyones = frozenset().union(*wanted.values())
    assurance = {need: _assurance(table, need) for need in everyones}

    @cache
    def lead(needs: frozenset[Need]) -> Floats:
        return _from_benchmark(np.sum([assurance[need] for need in sorted(needs)], axis=0), in_play)

    yield Contribution(Signal.COMPANIONS_NEEDS, lead(everyones))
    for n, own in wanted.items():
        yield Contribution(Signal.NEEDS, lead(own), n)
        yield Contribution(Signal.COMPANIONS_NEEDS, -lead(own), n)


def _assurance(table: PlaceTable, need: Need) -> Floats:
    shares = {Support.ONLY: NEEDS.devoted_share, Support.YES: 1.0, Support.LIMITED: NEEDS.limited_share}
    return table.by_kind(NEEDS.confirmed) * table.by_support(need, shares)


def _food_to_eat(area: Area, diners: Sequence[Diner], in_play: Ints) -> Iterator[Contribution]:
    @cache
    def lead(avoided: Food) -> Floats:
        return _from_benchmark(np.array(NEEDS.by_prospect, np.float32).take(_prospects(area, avoided)), in_play)

    for n, diner in enumerate(diners):
        if avoided := diner.preferences.off_the_plate:
            yield Contribution(Signal.FOOD_TO_EAT, lead(avoided), n)


def _prospects(area: Area, avoided: Food) -> Ints:
    """What reviews and cuisines suggest, raised where a place caters for a diet without some or all of these foods."""
    catered = area.table.catered_without & avoided.value
    by_diets = (catered != 0) * np.int8(Prospect.UNKNOWN)
    by_diets[catered == avoided.value] = Prospect.LIKELY
    return np.maximum(area.menus.meal_prospects(area.table.serves, len(area.places), avoided), by_diets)


def _from_benchmark(amounts: Floats, in_play: Ints) -> Floats:
    best = np.sort(amounts.take(in_play))[-NEEDS.benchmark_rank :]
    return amounts - best.min(initial=amounts.max())
