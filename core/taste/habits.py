"""Along which directions a few visits already show a habit, such as a part of town, and along which they are luck."""

import numpy as np

from core.arrays import Floats, Ints
from core.reviews import Reviews
from core.taste.moments import BLOCK_ROWS, moments
from core.taste.rating_weights import RatingMatrix
from core.taste.ratings import counts_by_user, later_ratings

_REGULAR_FROM_RATINGS = 8
_MOST_REGULARS = 4000
_DOUBT_AT_FULL_STEADINESS, _LEAST_STEADINESS, _LEAST_DOUBT = 0.1, 0.02, 0.5


class Regulars:
    """People with enough ratings to show how tastes differ."""

    def __init__(self, ratings: Reviews, places: int) -> None:
        counts = counts_by_user(ratings)
        self.people: Ints = np.flatnonzero(counts >= _REGULAR_FROM_RATINGS)[:_MOST_REGULARS]
        own = ratings[np.isin(ratings.user, self.people)]
        recent = later_ratings(own) < counts[own.user] // 2
        self.votes = RatingMatrix(own, places)
        self._halves = RatingMatrix(own[recent], places), RatingMatrix(own[~recent], places)
        self._visited = own.place[:: 1 + len(own) // (3 * BLOCK_ROWS)]

    def habit_axes(self, features: Floats, rival: Floats) -> tuple[Floats, Floats]:
        """Axes as columns, and for each the number of ratings at which a preference along it is half believed.

        An axis is steady as far as the two halves of people's histories agree on it, beside the scatter of one visit.
        """
        from scipy.linalg import eigh

        tallies = (half.tally(self.people, features, rival) for half in self._halves)
        recent, early = (preference / evidence[:, None] for preference, evidence in tallies)
        agreement = (recent - recent.mean(axis=0)).T @ (early - early.mean(axis=0)) / len(self.people)
        _, scatter = moments(features[self._visited])
        scatter += np.diag(0.02 * scatter.diagonal() + 1e-6)
        steadiness, axes = eigh((agreement + agreement.T) / 2, scatter)
        return axes, _LEAST_DOUBT + _DOUBT_AT_FULL_STEADINESS / np.maximum(steadiness, _LEAST_STEADINESS)
