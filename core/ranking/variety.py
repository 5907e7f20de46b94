"""Stage 4: runners-up that are worth a vote. The first pick stays first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.places.cuisines import with_parents
from core.places.place import Place
from core.ranking.weights import VARIETY
from core.requests.request import Diner, DinnerRequest


@dataclass(frozen=True)
class Variety:
    loved: frozenset[str]
    """The cuisines that some diner loves."""
    repeated_cuisine: float

    @classmethod
    def of(cls, diners: Sequence[Diner], wishes: DinnerRequest) -> "Variety":
        loved = frozenset(name for diner in diners for name in diner.preferences.likes)
        return cls(loved, 0 if wishes.craving else VARIETY.repeated_cuisine)

    def fill(self, kept: Sequence[int], count: int, least: Mapping[int, float], places: Sequence[Place]) -> list[int]:
        """Fill `kept` up to `count` rows, one branch a chain. `least` is each contender's lowest score, best first."""
        chosen = list(kept) or list(least)[:1]
        while len(chosen) < count and (row := self._next(chosen, least, places)) is not None:
            chosen.append(row)
        return chosen

    def _next(self, chosen: Sequence[int], least: Mapping[int, float], places: Sequence[Place]) -> int | None:
        chains = {places[row].chain for row in chosen}
        shown = frozenset().union(*(with_parents(places[row].categories) for row in chosen))

        def worth(row: int) -> float:
            cuisines = with_parents(places[row].categories)
            if cuisines & (self.loved - shown):
                return least[row] + VARIETY.loved_cuisine
            return least[row] + self.repeated_cuisine * bool(cuisines & shown)

        return next((row for row in sorted(least, key=worth, reverse=True) if places[row].chain not in chains), None)
