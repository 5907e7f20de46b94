"""From reviews to one rating for each person and place."""

from typing import Any

import numpy as np

from core.arrays import Floats, Ints
from core.reviews import Reviews


def one_per_place(reviews: Reviews) -> Reviews:
    """Average repeat reviews, dated by the latest, and sort by person, then day, then place."""
    if not len(reviews):
        return reviews
    pair = reviews.user.astype(np.int64) * (int(reviews.place.max()) + 1) + reviews.place
    order = np.argsort(pair)
    starts = np.flatnonzero(np.diff(pair[order], prepend=-1))
    stars = np.add.reduceat(reviews.stars[order], starts) / np.diff(starts, append=len(order))
    day = np.maximum.reduceat(reviews.day[order], starts)
    user, place = reviews.user[order[starts]], reviews.place[order[starts]]
    ratings = Reviews(reviews.user_ids, user, place, stars.astype(np.float32), day)
    return ratings[np.argsort((user.astype(np.int64) << 32) + day, kind="stable")]


def counts_by_user(ratings: Reviews) -> Ints:
    return np.bincount(ratings.user, minlength=len(ratings.user_ids))


def starts_by_user(ratings: Reviews) -> Ints:
    """Where each person's rows begin in sorted ratings, and lastly where the final person's end."""
    return np.concatenate([[0], np.cumsum(counts_by_user(ratings))])


def later_ratings(ratings: Reviews) -> Ints:
    """For each of the sorted ratings, how many the same person gave afterwards."""
    return starts_by_user(ratings)[ratings.user + 1] - 1 - np.arange(len(ratings))


def rating_matrix(ratings: Reviews, values: Floats, places: int) -> Any:
    """A sparse people-by-places matrix with one of `values` for each of the sorted ratings."""
    from scipy.sparse import csr_array

    layout = ratings.place.astype(np.int32), starts_by_user(ratings).astype(np.int32)
    return csr_array((values, *layout), (len(ratings.user_ids), places))


def average_stars(ratings: Reviews, places: int) -> Floats:
    """The plain mean for each place, and the mean of all ratings for a place that has none."""
    counts, totals = np.bincount(ratings.place, minlength=places), np.bincount(ratings.place, ratings.stars, places)
    return np.where(counts > 0, totals / np.maximum(counts, 1), ratings.stars.mean())
