"""The four stages, in order: limits, adjustments, Algorithm 1, variety."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from core.area import Area
from core.arrays import Floats, Mask
from core.group.adjustments import ServerStars, adjust
from core.group.limits import left_by, ruled_out
from core.group.maxmin import rank_max_min
from core.group.occasion import Occasion
from core.group.request import Diner, Wishes
from core.group.variety import REPEATED_CUISINE, vary
from core.menus.model import NotesByRow
from core.places import Place
from core.taste.votes import middling

CONTENDERS = 40


@dataclass(frozen=True)
class Ranking:
    occasion: Occasion
    places: Sequence[Place]
    allowed: Mask
    happiness: Floats
    """Diners by places, after adjustments. It holds only for those that are `allowed`."""
    server_stars: ServerStars

    def best(self, count: int, passed_over: Collection[int] = ()) -> list[int]:
        wanted = self.allowed.copy()
        wanted[list(passed_over)] = False
        rows = np.flatnonzero(wanted)
        return rows[rank_max_min(self.happiness.take(rows, axis=1), count)].tolist()

    def shortlist(self, count: int, kept: Sequence[int] = (), passed_over: Collection[int] = ()) -> list[int]:
        """The best place, then strong alternatives that differ. Those in `kept` stay while the limits allow them."""
        kept = [row for row in kept if self.allowed[row]]
        depth, repeat = CONTENDERS, 0 if self.occasion.wishes.craving else REPEATED_CUISINE
        while True:
            rows = self.best(depth, passed_over)
            least = dict(zip(rows, self.happiness[:, rows].min(axis=0).tolist(), strict=True))
            chosen = vary(least, self.places, count, kept, repeat)
            if len(chosen) >= count or len(rows) < depth:
                return chosen
            depth *= 8  # The contenders were all branches of a few chains.


def rank(
    area: Area,
    diners: Sequence[Diner],
    wishes: Wishes,
    server_stars: ServerStars | None = None,
    vetoed: Collection[int] = (),
    notes: NotesByRow = (),
) -> Ranking:
    occasion = Occasion.for_meal(area, wishes, notes)
    allowed = left_by(ruled_out(occasion, diners, vetoed).values())
    happiness = area.happiness(np.stack([diner.hyperplane for diner in diners]), allowed)
    _keep_middling_down(area, diners, happiness)
    server_stars = server_stars or {}
    adjust(happiness, occasion, diners, server_stars)
    return Ranking(occasion, area.places, allowed, happiness, server_stars)


def _keep_middling_down(area: Area, diners: Sequence[Diner], happiness: Floats) -> None:
    """Having gone to a place counts in its favour, but must not lift one that the diner found only middling."""
    ceilings = [middling(diner.stars.values()) for diner in diners]
    cells = [(n, row) for n, diner in enumerate(diners) for row, stars in diner.stars.items() if stars <= ceilings[n]]
    who, rows = np.array(cells, int).reshape(-1, 2).T
    happiness[who, rows] = np.minimum(happiness[who, rows], area.taste.rows(rows, area.corrected) @ area.taste.crowd)
