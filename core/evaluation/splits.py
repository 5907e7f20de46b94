"""Holding ratings out. Both splits take one rating for each person and place, sorted by person and day."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Ints
from core.reviews import Reviews
from core.taste.ratings import counts_by_user, later_ratings

FEWEST_RATINGS = 20
_CALENDAR_SHARE = 0.85


@dataclass(frozen=True)
class Split:
    train: Reviews
    test: Reviews

    @cached_property
    def people(self) -> Ints:
        """Those who are tested."""
        return np.unique(self.test.user)

    def sample(self, most: int) -> "Split":
        """The same training ratings, with at most so many people tested."""
        kept = np.random.default_rng(0).permutation(self.people)[:most]
        return Split(self.train, self.test[np.isin(self.test.user, kept)])


def split_by_person(ratings: Reviews, fewest: int = FEWEST_RATINGS) -> Split:
    """The paper's split: of those with enough ratings, the first 80% train. Everybody else only trains."""
    counts = counts_by_user(ratings)
    held_out = np.where(counts >= fewest, counts - counts * 4 // 5, 0)
    tested = later_ratings(ratings) < held_out[ratings.user]
    return Split(ratings[~tested], ratings[tested])


def split_by_calendar(ratings: Reviews) -> Split:
    """One day for everybody, so that nobody's future is known. It tests the same people, if they span it."""
    later = ratings.day > np.quantile(ratings.day, _CALENDAR_SHARE)
    train = ratings[~later]
    eligible = (counts_by_user(ratings) >= FEWEST_RATINGS) & (counts_by_user(train) >= 5)
    return Split(train, ratings[later & eligible[ratings.user]])
