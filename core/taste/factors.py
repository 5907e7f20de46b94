"""Features learnt from everybody's ratings: each place's quality, and latent factors of who goes where."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.utils.extmath import randomized_svd

from core.arrays import Floats, Ints
from core.reviews import Reviews
from core.taste.config import TASTE
from core.taste.ratings import counts_by_user, experience, rating_matrix, time_decay

_MAX_SVD_USERS = 100_000


def fit_stars(ratings: Reviews, chains: Ints, tags: Floats) -> Floats:
    """The stars that an average reviewer would give each place: a ridge fit on reviewer, place, chain and tags.

    Newer ratings and experienced reviewers weigh more. A second pass weighs reviewers by their error in the first.
    """
    counts, places = counts_by_user(ratings), len(chains)
    branches = sparse.csr_array((np.ones(places), (np.arange(places), chains)))
    blocks = sparse.eye_array(places), branches, sparse.csr_array(tags)
    ridges = TASTE.place_ridge, TASTE.chain_ridge, TASTE.tag_ridge
    design = sparse.hstack([block / ridge**0.5 for block, ridge in zip(blocks, ridges, strict=True)], format="csr")
    weights = time_decay(ratings, TASTE.quality_half_life_days) * experience(ratings, TASTE.quality_experience_cap)

    rescaled = replace(ratings, stars=np.interp(ratings.stars, range(1, 6), TASTE.star_values).astype(np.float32))
    quality, user_bias = _solve_ridge(rescaled, design, weights)
    errors = (rescaled.stars - quality[ratings.place] - user_bias[ratings.user]) ** 2 + 1e-6
    prior = TASTE.reviewer_noise_prior
    noise = (np.bincount(ratings.user, errors, len(counts)) + prior * errors.mean()) / (counts + prior)
    quality, _ = _solve_ridge(rescaled, design, weights / noise[ratings.user])
    to_stars = ratings.stars.std() / (rescaled.stars.std() + 1e-6)
    return ratings.stars.mean() + to_stars * (quality - quality[ratings.place].mean())


def _solve_ridge(ratings: Reviews, design: sparse.csr_array, weights: Floats) -> tuple[Floats, Floats]:
    """Each place's stars and each reviewer's bias. Biases have a closed form, so only the stars are iterated."""
    places, unknowns = design.shape
    weights = weights / weights.mean()
    mean = float(np.average(ratings.stars, weights=weights))
    weight, above = rating_matrix(ratings, weights, places), weights * (ratings.stars - mean)
    user_weight, place_weight = weight.sum(axis=1) + TASTE.reviewer_ridge, weight.sum(axis=0)
    user_above = np.bincount(ratings.user, above, len(user_weight))

    def normal_equations(effects: Floats) -> Floats:
        quality = design @ effects
        return effects + design.T @ (place_weight * quality - weight.T @ (weight @ quality / user_weight))

    target = design.T @ (np.bincount(ratings.place, above, places) - weight.T @ (user_above / user_weight))
    jacobi = sparse.diags_array(1 / (1 + design.power(2).T @ place_weight))
    effects, _ = cg(LinearOperator((unknowns, unknowns), normal_equations, dtype=float), target, rtol=1e-4, M=jacobi)
    quality = design @ effects
    return mean + quality, (user_above - weight @ quality) / user_weight


def covisit_factors(ratings: Reviews, places: int) -> Floats:
    """A truncated SVD of the visit matrix, one row a place. Places with the same visitors lie close together."""
    counts = counts_by_user(ratings)
    people = np.argsort(-counts, kind="stable")[: (counts >= TASTE.covisit_min_ratings).sum()][:_MAX_SVD_USERS]
    rank = min(TASTE.max_factors, min(len(people), places) // TASTE.rows_per_factor)
    if not rank:
        return np.zeros((places, 0), np.float32)
    weights = time_decay(ratings, TASTE.covisit_half_life_days) * counts[ratings.user] ** TASTE.activity_power
    visits = rating_matrix(ratings, weights.astype(np.float32), places)[people]
    _, singular_values, directions = randomized_svd(visits, rank, n_iter=4, random_state=0)
    # The weak factors are mostly noise, so they fade out instead of being cut off.
    factors = directions.T * (singular_values / singular_values[0]) ** TASTE.singular_value_power
    # Famous places have the longest rows. Shortening them lets a small place be somebody's best match.
    lengths = np.linalg.norm(factors, axis=1, keepdims=True)
    factors *= (lengths + 1e-4 * lengths.max()) ** TASTE.row_length_power
    return (factors / np.linalg.norm(factors, axis=1).max()).astype(np.float32)
