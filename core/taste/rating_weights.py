"""Ratings as votes for a place over the others that the person could have gone to."""

from collections.abc import Collection

import numpy as np

from core.arrays import Floats, Ints
from core.reviews import Reviews
from core.taste.ratings import counts_by_user, later_ratings, rating_matrix

_HALF_LIFE_RATINGS = 25
"""Age is counted in later ratings, not days, so that one new rating does not erase an old history."""
_USUAL_STARS, _USUAL_WEIGHT, _HARSHEST_STARS = 3.7, 3, 3.3
_MIDDLING_STARS = 3
_STARS_ABOVE_USUAL = (-2.25, -1.25, -0.5, 0.0, 1.0)
_APPROVAL = (-1.0, 0.0, 0.9, 1.0, 1.15)


def rating_weights(ratings: Reviews) -> tuple[Floats, Floats]:
    """For each of the sorted ratings: how much it counts, and that times how strongly it prefers its place.

    Choosing a place is a vote for it, unless the stars fall well below the person's usual ones.
    """
    total = np.bincount(ratings.user, ratings.stars, len(ratings.user_ids)) + _USUAL_WEIGHT * _USUAL_STARS
    usual = np.maximum(total / (counts_by_user(ratings) + _USUAL_WEIGHT), _HARSHEST_STARS)
    recency = 0.5 ** (later_ratings(ratings) / _HALF_LIFE_RATINGS)
    return recency, recency * np.interp(ratings.stars - usual[ratings.user], _STARS_ABOVE_USUAL, _APPROVAL)


def middling(given: Collection[float]) -> float:
    """The most stars that are no praise from this person. From someone who mostly gives one or two, three are."""
    return min((sum(given) + _USUAL_WEIGHT * _USUAL_STARS) / (len(given) + _USUAL_WEIGHT), _MIDDLING_STARS)


class RatingMatrix:
    """Many people's votes at once."""

    def __init__(self, ratings: Reviews, places: int) -> None:
        recency, approval = rating_weights(ratings)
        self._evidence = np.bincount(ratings.user, recency, len(ratings.user_ids)).astype(np.float32)
        self._matrix = rating_matrix(ratings, approval.astype(np.float32), places)

    def tally(self, people: Ints, features: Floats, rival: Floats) -> tuple[Floats, Floats]:
        """Each person's weighted sum of (place - rival), and how many ratings' worth of evidence that is."""
        cast = self._matrix[people]
        return cast @ features - np.outer(cast.sum(axis=1), rival), self._evidence[people]
