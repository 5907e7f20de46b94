"""Stage 4: runners-up that are worth a vote. The first pick stays first."""

from collections.abc import Mapping, Sequence

from core.cuisines import with_parents
from core.places import Place

REPEATED_CUISINE = 1.0
"""How much happier, in standard deviations, a place must make the group to repeat a cuisine."""


def vary(least: Mapping[int, float], places: Sequence[Place], count: int, kept: Sequence[int] = ()) -> list[int]:
    """Fill `kept` up to `count` rows, one branch a chain. `least` is each contender's minimum happiness, best first."""
    chosen = list(kept)
    chain = {row: places[row].chain for row in (*kept, *least)}
    cuisines = {row: with_parents(places[row].categories) for row in chain}
    while len(chosen) < count:
        chains_seen = {chain[row] for row in chosen}
        cuisines_seen = set().union(*(cuisines[row] for row in chosen))
        worth = {
            row: happiness - REPEATED_CUISINE * bool(cuisines[row] & cuisines_seen)
            for row, happiness in least.items()
            if chain[row] not in chains_seen
        }
        if not worth:
            break
        chosen.append(max(worth, key=worth.__getitem__))
    return chosen
