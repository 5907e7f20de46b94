"""Factors that lie close together for places that the same people go to."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from core.arrays import Floats
from core.reviews import Reviews
from core.taste.ratings import counts_by_user, rating_matrix

_MOST_FACTORS = 96
_ROWS_A_FACTOR = 8
_FEWEST_VISITS = 3
_MOST_PEOPLE = 100_000
_HALF_LIFE_DAYS = 2000
_ACTIVITY_POWER = -0.25
_STRENGTH_POWER = 2.5
_LENGTH_POWER = -0.6


def covisit_factors(ratings: Reviews, places: int) -> Floats:
    counts = counts_by_user(ratings)
    people = np.argsort(-counts, kind="stable")[: min(int((counts >= _FEWEST_VISITS).sum()), _MOST_PEOPLE)]
    rank = min(_MOST_FACTORS, min(len(people), places) // _ROWS_A_FACTOR)
    if not rank:
        return np.zeros((places, 0), np.float32)
    weights = 0.5 ** ((ratings.day.max() - ratings.day) / _HALF_LIFE_DAYS) * counts[ratings.user] ** _ACTIVITY_POWER
    visits = rating_matrix(ratings, weights.astype(np.float32), places)[people]
    _, strengths, directions = randomized_svd(visits, rank, n_iter=4, random_state=0)
    # The weak factors are mostly noise, so they fade out instead of being cut off.
    factors = directions.T * (strengths / strengths[0]) ** _STRENGTH_POWER
    # Famous places have the longest rows. Shortening them lets a small place be somebody's best match.
    lengths = np.linalg.norm(factors, axis=1, keepdims=True)
    factors *= (lengths + 1e-4 * lengths.max()) ** _LENGTH_POWER
    return (factors / np.linalg.norm(factors, axis=1).max()).astype(np.float32)
