"""Features learnt from everybody's ratings: each place's quality, and latent factors of who goes where."""

import numpy as np
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.utils.extmath import randomized_svd

from core.arrays import Floats, Ints
from core.reviews import Reviews
from core.taste.config import TASTE
from core.taste.ratings import counts_by_user, experience, rating_matrix, time_decay

_MAX_SVD_USERS = 100_000
_PASSES = 5


def fit_stars(ratings: Reviews, chains: Ints, tags: Floats) -> Floats:
    """The stars that an average reviewer would give each place: a ridge fit on reviewer, place, chain and tags.

    Reviewers' biases and places' quality are fitted in turn. Newer ratings and experienced reviewers weigh more.
    """
    places, user, place = len(chains), ratings.user, ratings.place
    branches = sparse.csr_array((np.ones(places), (np.arange(places), chains)))
    blocks = sparse.eye_array(places), branches, sparse.csr_array(tags)
    ridges = TASTE.place_ridge, TASTE.chain_ridge, TASTE.tag_ridge
    design = sparse.hstack([block / ridge**0.5 for block, ridge in zip(blocks, ridges, strict=True)], format="csr")
    weights = time_decay(ratings, TASTE.quality_half_life_days) * experience(ratings, TASTE.quality_experience_cap)
    weights /= weights.mean()
    user_weight, place_weight = np.bincount(user, weights), np.bincount(place, weights, places)

    values = np.interp(ratings.stars, range(1, 6), TASTE.star_values)
    quality = np.full(places, values.mean())
    for _ in range(_PASSES):
        bias = np.bincount(user, weights * (values - quality[place])) / (user_weight + TASTE.reviewer_ridge)
        means = np.bincount(place, weights * (values - bias[user]), places) / np.maximum(place_weight, 1e-9)
        quality = Ridge().fit(design, means, place_weight).predict(design)
    return ratings.stars.mean() + quality - quality[place].mean()


def covisit_factors(ratings: Reviews, places: int) -> Floats:
    """A truncated SVD of the visit matrix, one row a place. Places with the same visitors lie close together."""
    counts = counts_by_user(ratings)
    people = np.argsort(-counts, kind="stable")[: (counts >= TASTE.covisit_min_ratings).sum()][:_MAX_SVD_USERS]
    rank = min(TASTE.max_factors, min(len(people), places) // TASTE.rows_per_factor)
    if not rank:
        return np.zeros((places, 0), np.float32)
    weights = time_decay(ratings, TASTE.covisit_half_life_days) * counts[ratings.user] ** TASTE.activity_power
    visits = rating_matrix(ratings, weights, places)[people]
    _, singular_values, directions = randomized_svd(visits, rank, n_iter=4, random_state=0)
    # The weak factors are mostly noise, so they fade out instead of being cut off.
    factors = directions.T * (singular_values / singular_values[0]) ** TASTE.singular_value_power
    # Famous places have the longest rows. Shortening them lets a small place be somebody's best match.
    lengths = np.linalg.norm(factors, axis=1, keepdims=True)
    factors *= (lengths + 1e-4 * lengths.max()) ** TASTE.row_length_power
    return (factors / np.linalg.norm(factors, axis=1).max()).astype(np.float32)
