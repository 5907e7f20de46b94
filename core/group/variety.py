"""Stage 4: runners-up that are worth a vote. The first pick stays first."""

import math
from collections.abc import Mapping, Sequence

from core.cuisines import with_parents
from core.places import Place

REPEATED_CUISINE = 1.0
"""How much happier, in standard deviations, a place must make the group to repeat a cuisine."""


def vary(
    least: Mapping[int, float], places: Sequence[Place], count: int, kept: Sequence[int], repeat: float
) -> list[int]:
    """Fill `kept` up to `count` rows, one branch a chain. `least` is each contender's minimum happiness, best first."""
    chosen = list(kept)
    while len(chosen) < count and (row := _next(least, places, chosen, repeat)) is not None:
        chosen.append(row)
    return chosen


def _next(least: Mapping[int, float], places: Sequence[Place], chosen: Sequence[int], repeat: float) -> int | None:
    chains = {places[row].chain for row in chosen}
    cuisines = set().union(*(with_parents(places[row].categories) for row in chosen))
    best, best_worth = None, -math.inf
    for row, happiness in least.items():
        if happiness <= best_worth:
            break
        worth = happiness - repeat * (not cuisines.isdisjoint(with_parents(places[row].categories)))
        if worth > best_worth and places[row].chain not in chains:
            best, best_worth = row, worth
    return best
