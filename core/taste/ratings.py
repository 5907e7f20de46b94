"""Ratings, one for each person and place, and the weight that each has in learning that person's taste."""

from collections.abc import Collection
from typing import Any

import numpy as np

from core.arrays import Floats, Ints, span_of
from core.reviews import Reviews
from core.taste.config import TASTE


def one_per_place(reviews: Reviews) -> Reviews:
    """Average repeat reviews, dated by the latest, and sort by person, then day, then place."""
    pair = (reviews.user.astype(np.int64) << 32) + reviews.place
    _, first, group = np.unique(pair, return_index=True, return_inverse=True)
    ratings = reviews[first]
    ratings.stars[:] = np.bincount(group, reviews.stars) / np.bincount(group)
    np.maximum.at(ratings.day, group, reviews.day)
    return ratings[np.argsort((ratings.user.astype(np.int64) << 32) + ratings.day, kind="stable")]


def counts_by_user(ratings: Reviews) -> Ints:
    """How many ratings each user gave."""
    return np.bincount(ratings.user, minlength=len(ratings.user_ids))


def by_person(ratings: Reviews, people: Ints) -> list[Reviews]:
    """Each of these people's part of the sorted ratings."""
    return [ratings[span_of(ratings.user, person)] for person in people]


def later_ratings(ratings: Reviews) -> Ints:
    """For each of the sorted ratings, how many the same person gave afterwards."""
    return counts_by_user(ratings).cumsum()[ratings.user] - 1 - np.arange(len(ratings))


def time_decay(ratings: Reviews, half_life_days: float) -> Floats:
    """Each rating's weight by age: 1 for the newest."""
    return 0.5 ** ((ratings.day.max() - ratings.day) / half_life_days)


def experience(ratings: Reviews, cap: int) -> Floats:
    """Each rating's weight by how many its author gave, counting up to `cap`."""
    return (np.minimum(counts_by_user(ratings), cap) ** TASTE.experience_power)[ratings.user]


def rating_matrix(ratings: Reviews, values: Floats, places: int) -> Any:
    """A sparse people-by-places matrix with one of `values` for each of the sorted ratings."""
    from scipy.sparse import csr_array

    starts = np.cumulative_sum(counts_by_user(ratings), dtype=np.int32, include_initial=True)
    cells = values.astype(np.float32), ratings.place.astype(np.int32), starts
    return csr_array(cells, (len(ratings.user_ids), places))


def average_stars(ratings: Reviews, places: int) -> Floats:
    """The plain mean for each place, and the mean of all ratings for a place that has none."""
    counts, totals = np.bincount(ratings.place, minlength=places), np.bincount(ratings.place, ratings.stars, places)
    return np.where(counts > 0, totals / np.maximum(counts, 1), ratings.stars.mean())


def rating_weights(ratings: Reviews) -> tuple[Floats, Floats]:
    """For each of the sorted ratings: its recency, and its recency times its approval.

    Going to a place is implicit positive feedback, unless the stars fall well below the person's usual ones.
    """
    totals = np.bincount(ratings.user, ratings.stars, len(ratings.user_ids))
    usual = np.maximum(_smoothed_mean(totals, counts_by_user(ratings)), TASTE.min_usual_stars)
    recency = 0.5 ** (later_ratings(ratings) / TASTE.half_life_ratings)
    return recency, recency * np.interp(ratings.stars - usual[ratings.user], TASTE.stars_above_usual, TASTE.approval)


def neutral_stars(given: Collection[float]) -> float:
    """The highest rating that counts as neutral for someone who gave these: their smoothed mean, at most 3."""
    return min(_smoothed_mean(sum(given), len(given)), TASTE.max_neutral_stars)


def _smoothed_mean(total: Any, count: Any) -> Any:
    return (total + TASTE.usual_stars_prior * TASTE.usual_stars) / (count + TASTE.usual_stars_prior)


def sum_preferences(ratings: Reviews, people: Ints, features: Floats, baseline: Floats) -> tuple[Floats, Floats]:
    """Each of these people's weighted sum of (rated place - baseline), and their effective number of ratings."""
    recency, approval = rating_weights(ratings)
    matrix = rating_matrix(ratings, approval, len(features))[people]
    evidence = np.bincount(ratings.user, recency, len(ratings.user_ids)).astype(np.float32)
    return matrix @ features - np.outer(matrix.sum(axis=1), baseline), evidence[people]
