"""Scoring every place for some diners, and choosing a varied shortlist by max-min."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.menus.prospects import Prospect
from core.places.cuisines import with_narrower, with_parents
from core.places.place import MET, Kind
from core.places.table import DIETS, is_at
from core.ranking.context import RankingContext
from core.ranking.diner import Diner
from core.ranking.maxmin import rank_max_min
from core.ranking.signals import OWN_SIGNALS, TABLE_SIGNALS, Signal, diet, main_course_prospects

_RESERVED = 1000
"""More than any difference between two places' scores."""


@dataclass(frozen=True)
class Ranking:
    """An area's places, scored for some diners. Both matrices are diners by places."""

    context: RankingContext
    diners: Sequence[Diner]
    happiness: Floats
    """The sum of each diner's own signals."""
    scores: Floats
    """The sum of all the signals, which orders the places."""

    @classmethod
    def of(cls, context: RankingContext, diners: Sequence[Diner]) -> Self:
        def plus(start: Floats, signals: Sequence[Signal]) -> Floats:
            # Most signals are the same for every diner, so they are summed before they meet the matrix.
            return start + np.asarray(sum(signal(context, diners) for signal in signals), np.float32)

        happiness = plus(np.zeros((len(diners), 1), np.float32), OWN_SIGNALS)
        return cls(context, diners, happiness, plus(happiness, TABLE_SIGNALS))

    def best(self, allowed: Mask, count: int) -> list[int]:
        """Return the rows of the best places, in max-min order."""
        rows = np.flatnonzero(allowed)
        return rows[rank_max_min(self.scores.take(rows, axis=1), count)].tolist()

    def shortlist(self, allowed: Mask, count: int, kept: Sequence[int] = ()) -> list[int]:
        """Return the kept places or else the best one, and then runners-up that differ. A chain gets one branch."""
        places, least = self.context.area.places, self.scores.min(axis=0)
        chosen = list(kept) or self._first(allowed)
        while len(chosen) < count:
            worth = np.where(allowed, least + self._variety(chosen, allowed, len(chosen) == count - 1 > 1), -np.inf)
            worth[chosen] = -np.inf
            worth[self._reserved(chosen, worth)] += _RESERVED
            chains = {places[row].chain for row in chosen}
            while places[row := int(worth.argmax())].chain in chains and worth[row] > -np.inf:
                worth[row] = -np.inf
            if worth[row] == -np.inf:
                break
            chosen.append(row)
        return chosen

    def _first(self, allowed: Mask) -> list[int]:
        """Return the best place, if possible one that meets every need and is unlike a regular's last first pick."""
        context, history = self.context, self.context.history
        if history.is_regular and history.shown and not context.foods:
            led = (with_parents(context.area.places[row].likely_categories) for row in history.shown[0][:1])
            unlike = allowed & ~context.table.serving(set().union(*led) - DIETS.keys())
            allowed = unlike if unlike.any() else allowed
        best = self.best(allowed, 1)
        if self._confirmed is None or self._confirmed[best].all():
            return best
        is_good = self._is_good(np.where(allowed, self.scores.min(axis=0), -np.inf), context.weights.first_within)
        # Chains are the best tagged, and would lead every card.
        return self.best(is_good & self._confirmed & ~context.table.of_kinds([Kind.FAST_FOOD]), 1) or best

    def _reserved(self, chosen: list[int], worth: Floats) -> Ints:
        """Return the places that the next slot is kept for, if the card lacks a sort that it should have.

        Those of whoever's turn it is come first, if possible one that has not been offered lately. Then come overdue
        favourites, and then new places that may meet the needs.
        """
        history = self.context.history
        unseen = [row for row in history.turn if row not in history.seen]
        for rows in (unseen, history.turn, history.overdue, self._likely):
            sort = np.zeros(len(worth), bool)
            sort[rows] = True
            if sort.any() and not sort[chosen].any():
                sort &= self._is_good(worth, self.context.weights.reserved_within)
                if sort.any():
                    return np.flatnonzero(sort)
        return np.zeros(0, int)

    def _is_good(self, worth: Floats, within: float) -> Mask:
        """Return the places that, diets apart, are not far behind the best."""
        merit = worth - self._diet
        return merit > merit.max(initial=-np.inf) - within

    @cached_property
    def _diet(self) -> Floats:
        return diet(self.context, self.diners)

    @cached_property
    def _confirmed(self) -> Mask | None:
        """The places that are known to meet all the diners' needs. None if they have none."""
        table = self.context.table
        needs = [is_at(one.support(table, need), MET) for one in self.diners for need in one.preferences.needs]
        return np.all(needs, axis=0) if needs else None

    @cached_property
    def _likely(self) -> Ints:
        """The new places that probably meet the diners' needs, if few are known to."""
        context = self.context
        if self._confirmed is None or self._confirmed.sum() > context.weights.few_confirmed:
            return np.zeros(0, int)
        is_likely = ~self._confirmed & (main_course_prospects(context, self.diners) >= Prospect.LIKELY)
        is_likely[[*context.visits, *context.history.seen, *context.history.turn]] = False
        return np.flatnonzero(is_likely)

    def _variety(self, chosen: Sequence[int], allowed: Mask, is_last: bool) -> Floats:
        """Return what each place gains by differing from those that are chosen."""
        context, table, weights = self.context, self.context.table, self.context.weights
        shown = {name for row in chosen for name in with_parents(context.area.places[row].likely_categories)}
        loved = {name for diner in self.diners for name in diner.preferences.likes}
        is_missed = table.serving([name for name in loved if not with_narrower([name]) & shown])
        is_repeated = table.serving(() if context.request.craving else shown - DIETS.keys()) & ~is_missed
        gains = np.float32(weights.loved_cuisine) * is_missed + np.float32(weights.repeated_cuisine) * is_repeated
        if is_last:
            liked, new = context.approval > 0, np.ones(len(table), bool)
            new[context.opinions.rated] = new[list(context.visits)] = False
            for sort in (table.serving(loved), liked, new & liked.any()):
                if (sort & allowed).any() and not sort[chosen].any():
                    return gains + np.where(sort, weights.missing_from_card, -context.approval.clip(min=0))
        return gains
