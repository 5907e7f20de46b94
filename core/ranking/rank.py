"""The four stages, in order: limits, signals, Algorithm 1, variety."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Mask
from core.places.cuisines import with_parents
from core.ranking.context import RankingContext
from core.ranking.contributions import Contribution, add_to, reasons_at
from core.ranking.diner import Diner
from core.ranking.limits import left_by, ruled_out
from core.ranking.maxmin import rank_max_min
from core.ranking.repetition import recent_cuisines
from core.ranking.signals import GROUP_SIGNALS, PERSONAL_SIGNALS, PUBLIC_SIGNALS, own_tastes
from core.ranking.weights import VARIETY


@dataclass(frozen=True)
class Ranking:
    """An area's places, scored for some diners. The matrices are diners by places, and hold only where `allowed`."""

    context: RankingContext
    diners: Sequence[Diner]
    allowed: Mask
    public: Sequence[Contribution]
    private: Sequence[Contribution]
    scores: Floats
    """The sum of all the contributions, which orders the places."""
    happiness: Floats
    """The same without those that only steer."""
    own_tastes: Sequence[Contribution]
    """Those of `private` that come from the diners' hyperplanes."""

    def happiness_at(self, row: int) -> Floats:
        """Each diner's, without the credit for past compromises, which buys a say and not happiness."""
        return self.happiness[:, row] + [diner.credit for diner in self.diners]

    def figures_at(self, row: int) -> Floats:
        """Each diner's happiness, as far as it may go into the figures on the card."""
        happiness = self.happiness_at(row)
        for part in self.private:
            if not part.in_figures:
                happiness[part.diner] -= part.amount_at(row) or 0
        return happiness

    def public_reasons(self, row: int) -> list[str]:
        return reasons_at(row, self.public)

    def private_reasons(self, row: int, diner: int) -> list[str]:
        return reasons_at(row, (part for part in self.private if part.diner == diner))

    def best(self, count: int, passed_over: Collection[int] = ()) -> list[int]:
        return self._best_of(self._without(passed_over), count)

    def shortlist(self, count: int, kept: Sequence[int] = (), passed_over: Collection[int] = ()) -> list[int]:
        """The best place and strong alternatives that differ. Those in `kept` stay while the limits allow them.

        After a meal, a new list has a change of cuisine. That usually goes first, and so wins if nobody votes.
        """
        kept, wanted = [row for row in kept if self.allowed[row]], self._without(passed_over)
        chosen = self._filled(kept, count, wanted)
        if kept or not chosen or not (recent := recent_cuisines(self.context, self.diners)).any():
            return chosen
        for_a_change = self._marked_down(recent)
        if recent[chosen].all():
            chosen = self._filled(for_a_change._filled(chosen[:1], min(count, 2), wanted), count, wanted)
        return sorted(chosen, key=lambda row: -for_a_change.scores[:, row].min())

    def _marked_down(self, recent: Floats) -> "Ranking":
        """A recent cuisine loses a little, and whatever each diner's own taste adds to it.

        One good meal teaches a liking for its cuisine, which would otherwise choose every meal after it.
        """
        liking = np.stack([np.fmax(part.amounts, 0) for part in self.own_tastes])
        return replace(self, scores=self.scores + recent * (VARIETY.recent_cuisine - liking))

    def _filled(self, kept: Sequence[int], count: int, wanted: Mask) -> list[int]:
        """The kept places or else the best one, and then the runners-up."""
        least, depth = self.scores.min(axis=0), VARIETY.contenders
        loved = {name for diner in self.diners for name in diner.preferences.likes}
        serves = self.context.table.serves
        serving = (np.sort(serves[name][wanted[serves[name]]]) for name in sorted(loved & serves.keys()))
        best_loved = [int(rows[least[rows].argmax()]) for rows in serving if len(rows)]
        while True:
            rows = self._best_of(wanted, depth)
            chosen = list(kept) or rows[:1]
            while len(chosen) < count:
                missing = self._missing_sort(chosen, wanted) if len(chosen) == count - 1 else None
                contenders = {row: float(least[row]) for row in (*rows, *best_loved)}
                if missing is not None:
                    contenders = self._favouring(missing, contenders, least)
                if (row := self._runner_up(chosen, contenders, loved)) is None:
                    break
                chosen.append(row)
            if len(chosen) >= count or len(rows) < depth:
                return chosen
            depth *= 8  # The contenders were all branches of a few chains.

    def _missing_sort(self, chosen: Sequence[int], wanted: Mask) -> Mask | None:
        """The places that the server likes, or else those new to it, if two or more picks have none of that sort."""
        safe, new = wanted & (self.context.approval > 0), wanted.copy()
        if len(chosen) < 2 or not safe.any():
            return None
        new[self.context.opinions.approval[0]] = new[list(self.context.visits)] = False
        return next((sort for sort in (safe, new) if sort.any() and not sort[chosen].any()), None)

    def _favouring(self, sort: Mask, contenders: Mapping[int, float], least: Floats) -> dict[int, float]:
        """The contenders with the best places of that sort, which gain. The others lose the server's approval."""
        rivals = {row: score - max(self.context.approval[row], 0) for row, score in contenders.items()}
        rows = [*self._best_of(sort, VARIETY.contenders), *(row for row in contenders if sort[row])]
        return rivals | {row: float(least[row]) + VARIETY.mix for row in rows}

    def _runner_up(self, chosen: Sequence[int], least: Mapping[int, float], loved: set[str]) -> int | None:
        """The next place worth a vote, one branch a chain. `least` is each contender's lowest score."""
        places = self.context.area.places
        chains = {places[row].chain for row in chosen}
        shown = frozenset().union(*(with_parents(places[row].likely_categories) for row in chosen))
        repeated = 0 if self.context.request.craving else VARIETY.repeated_cuisine

        def worth(row: int) -> float:
            cuisines = with_parents(places[row].likely_categories)
            if cuisines & (loved - shown):
                return least[row] + VARIETY.loved_cuisine
            return least[row] + repeated * bool(cuisines & shown)

        return next((row for row in sorted(least, key=worth, reverse=True) if places[row].chain not in chains), None)

    def _without(self, passed_over: Collection[int]) -> Mask:
        wanted = self.allowed.copy()
        wanted[list(passed_over)] = False
        return wanted

    def _best_of(self, wanted: Mask, count: int) -> list[int]:
        rows = np.flatnonzero(wanted)
        return rows[rank_max_min(self.scores.take(rows, axis=1), count)].tolist()


def rank(
    context: RankingContext, diners: Sequence[Diner], vetoed: Collection[int] = (), also_scored: Collection[int] = ()
) -> Ranking:
    """The places in `also_scored` get their scores even if a limit rules them out."""
    allowed = left_by(ruled_out(context, diners, vetoed).values())
    scored = allowed.copy()
    scored[list(also_scored)] = True
    public = [part for signal in PUBLIC_SIGNALS for part in signal(context)]
    private = [
        part._replace(diner=number)
        for number, diner in enumerate(diners)
        for signal in PERSONAL_SIGNALS
        for part in signal(context, diner)
    ]
    private += [part for signal in GROUP_SIGNALS for part in signal(context, diners)]
    tastes = list(own_tastes(context, diners, scored))
    private += tastes
    shared = add_to(np.zeros((1, len(allowed)), np.float32), (part for part in public if not part.steers))
    happiness = add_to(shared.repeat(len(diners), axis=0), (part for part in private if not part.steers))
    scores = add_to(happiness.copy(), (part for part in public + private if part.steers))
    return Ranking(context, diners, allowed, public, private, scores, happiness, tastes)
