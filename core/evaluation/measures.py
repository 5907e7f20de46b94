"""Measuring a score against held-out ratings. docs/evaluation.md defines the measures."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation.splits import Split

Scorer = Callable[[Ints], Floats]
"""From positions in `Evaluator.people` to a new matrix of those people's scores for every place."""

LIKED_STARS = 4
TOP = 10
_SCORES_AT_ONCE = 2_000_000
_RESAMPLES = 1000


def linear(hyperplanes: Floats, features: Floats) -> Scorer:
    return lambda people: hyperplanes[people] @ features.T


def same_for_all(scores: Floats | Ints) -> Scorer:
    return lambda people: np.tile(scores.astype(np.float32), (len(people), 1))


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float


Table = dict[str, dict[str, Estimate | None]]
"""By row, then by measure. None where too few could be measured."""


def estimate(values: Floats, clusters: Ints | None = None) -> Estimate | None:
    """The mean with its 95% bootstrap interval. Values of one cluster are resampled together, and it takes two."""
    cluster = np.arange(len(values)) if clusters is None else np.unique(clusters, return_inverse=True)[1]
    if cluster.max(initial=0) < 1:
        return None
    totals, counts = np.bincount(cluster, values), np.bincount(cluster)
    draws = np.random.default_rng(0).integers(len(totals), size=(_RESAMPLES, len(totals)))
    low, high = np.percentile(totals[draws].sum(axis=1) / counts[draws].sum(axis=1), [2.5, 97.5])
    return Estimate(*(round(float(figure), 3) for figure in (values.mean(), low, high)))


def percent(shares: Floats, clusters: Ints | None = None) -> Estimate | None:
    return estimate(100 * shares, clusters)


def chance_in_top(scores: Floats, rows: Ints, places: Ints, lengths: Sequence[int] = (TOP,)) -> Floats:
    """Whether each place is at the top of its row, averaged over list lengths. Ties share the room that is left."""
    longest = min(max(lengths), scores.shape[1])
    best = np.sort(np.partition(scores, -longest, axis=1)[:, -longest:], axis=1)
    own = scores[rows, places]
    chances = np.zeros(len(own))
    near = np.flatnonzero(own >= best[rows, 0])
    rivals = scores[rows[near]]
    above, level = (rivals > own[near, None]).sum(axis=1), (rivals == own[near, None]).sum(axis=1)
    chances[near] = np.mean([np.clip((length - above) / level, 0, 1) for length in lengths], axis=0)
    return chances


class Evaluator:
    """Holds a split's test. Each measure gives one share from 0 to 1 for each person to whom it applies."""

    def __init__(self, split: Split, places: int) -> None:
        self.people, self.test, self.places = split.people, split.test, places
        self.history = split.train[np.isin(split.train.user, self.people)]
        self.tester = np.searchsorted(self.people, self.test.user)
        """For each test rating, its author's position in `people`."""
        self.liked = self.test.stars >= LIKED_STARS
        self._seen = np.split(self.history.place, np.searchsorted(self.history.user, self.people[1:]))
        self.tests_of = np.split(np.arange(len(self.test)), np.searchsorted(self.test.user, self.people[1:]))
        pairs = [rows[np.argwhere(self.test.stars[rows, None] > self.test.stars[rows])] for rows in self.tests_of]
        self._better, self._worse = np.concatenate(pairs).T
        self.people_with_pairs = len(np.unique(self.tester[self._better]))
        self.people_with_likes = len(np.unique(self.tester[self.liked]))

    def unseen_scores(self, scorer: Scorer, people: Ints) -> Floats:
        """With minus infinity at the places that each has rated in training."""
        scores = scorer(people)
        for row, person in zip(scores, people, strict=True):
            row[self._seen[person]] = -np.inf
        return scores

    def test_scores(self, scorer: Scorer) -> Floats:
        """One score for each test rating."""
        parts = [
            scorer(people)[self.tester[rows] - people[0], self.test.place[rows]] for people, rows in self._blocks()
        ]
        return np.concatenate(parts)

    def order(self, test_scores: Floats) -> Floats:
        return self._by_person(self._rightness(test_scores), self.tester[self._better])

    def papers_count(self, test_scores: Floats) -> Floats:
        """Everything but an inversion is right, so pairs with equal stars are too. NaN with under two test ratings."""
        wrong = np.bincount(self.tester[self._better], 1 - self._rightness(test_scores), len(self.people))
        counts = np.bincount(self.tester, minlength=len(self.people))
        return 1 - wrong / np.where(counts > 1, counts * (counts - 1) / 2, np.nan)

    def recall(self, scorer: Scorer, lengths: Sequence[int] = (TOP,)) -> Floats:
        found = [
            chance_in_top(
                self.unseen_scores(scorer, people), self.tester[rows] - people[0], self.test.place[rows], lengths
            )
            for people, rows in self._blocks()
        ]
        return self._by_person(np.concatenate(found)[self.liked], self.tester[self.liked])

    def _rightness(self, test_scores: Floats) -> Floats:
        return (np.sign(test_scores[self._better] - test_scores[self._worse]) + 1) / 2

    def _by_person(self, values: Floats, person: Ints) -> Floats:
        counts = np.bincount(person)
        return np.bincount(person, values)[counts > 0] / counts[counts > 0]

    def _blocks(self) -> Iterator[tuple[Ints, slice]]:
        size = max(1, _SCORES_AT_ONCE // self.places)
        for start in range(0, len(self.people), size):
            people = np.arange(start, min(start + size, len(self.people)))
            yield people, slice(*np.searchsorted(self.tester, [start, start + size]))
