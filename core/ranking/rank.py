"""The four stages, in order: limits, adjustments, Algorithm 1, variety."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Mask
from core.places.place import Place
from core.ranking.adjustments import StarTotal, adjustments
from core.ranking.context import RankingContext
from core.ranking.contributions import STEERING, Contribution, Signal, add_to, by_signal
from core.ranking.limits import left_by, ruled_out
from core.ranking.maxmin import rank_max_min
from core.ranking.variety import Variety
from core.requests.request import Diner

CONTENDERS = 40


@dataclass(frozen=True)
class Ranking:
    """The matrices are diners by places, and hold only for the places that are `allowed`."""

    context: RankingContext
    diners: Sequence[Diner]
    allowed: Mask
    parts: Sequence[Contribution]
    scores: Floats
    """The sum of all the parts, which orders the places."""
    happiness: Floats
    """The same without the `STEERING` signals."""
    server_stars: Mapping[int, StarTotal]
    variety: Variety

    @property
    def places(self) -> Sequence[Place]:
        return self.context.area.places

    def happiness_at(self, row: int) -> Floats:
        """Each diner's, without the credit for past compromises, which buys a say and not happiness."""
        return self.happiness[:, row] + [diner.credit for diner in self.diners]

    def contributions(self, rows: Sequence[int]) -> dict[Signal, Floats]:
        """What each signal adds to each diner's score at these places."""
        return by_signal(self.parts, self.scores.shape, rows)

    def best(self, count: int, passed_over: Collection[int] = ()) -> list[int]:
        return self._best_of(self._without(passed_over), count)

    def shortlist(self, count: int, kept: Sequence[int] = (), passed_over: Collection[int] = ()) -> list[int]:
        """The best place, then strong alternatives that differ. Those in `kept` stay while the limits allow them."""
        kept, wanted = [row for row in kept if self.allowed[row]], self._without(passed_over)
        least, depth = self.scores.min(axis=0), CONTENDERS
        loved = (np.flatnonzero(wanted & self.context.table.serving([name])) for name in sorted(self.variety.loved))
        best_loved = [int(serving[least[serving].argmax()]) for serving in loved if len(serving)]
        while True:
            rows = self._best_of(wanted, depth)
            contenders = {row: float(least[row]) for row in (*rows, *best_loved)}
            chosen = self.variety.fill(kept, count, contenders, self.places)
            if len(chosen) >= count or len(rows) < depth:
                return chosen
            depth *= 8  # The contenders were all branches of a few chains.

    def _without(self, passed_over: Collection[int]) -> Mask:
        wanted = self.allowed.copy()
        wanted[list(passed_over)] = False
        return wanted

    def _best_of(self, wanted: Mask, count: int) -> list[int]:
        rows = np.flatnonzero(wanted)
        return rows[rank_max_min(self.scores.take(rows, axis=1), count)].tolist()


def rank(
    context: RankingContext,
    diners: Sequence[Diner],
    server_stars: Mapping[int, StarTotal] = {},
    vetoed: Collection[int] = (),
) -> Ranking:
    area, wishes = context.area, context.wishes
    allowed = left_by(ruled_out(context, diners, vetoed).values())
    taste = area.happiness(np.stack([diner.hyperplane for diner in diners]), allowed)
    offsets = list(adjustments(context, diners, server_stars))
    happiness = add_to(taste.copy(), (part for part in offsets if part.signal not in STEERING))
    scores = add_to(happiness.copy(), (part for part in offsets if part.signal in STEERING))
    parts = [Contribution(Signal.TASTE, taste), *offsets]
    return Ranking(context, diners, allowed, parts, scores, happiness, server_stars, Variety.of(diners, wishes))
