"""How good each place is, once its reviewers' habits are taken out."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from core.arrays import Floats, Ints
from core.reviews import Reviews
from core.taste.ratings import counts_by_user, rating_matrix

_RIDGE_REVIEWER, _RIDGE_PLACE, _RIDGE_CHAIN, _RIDGE_TAG = 1.5, 12.0, 10.0, 30.0
_HALF_LIFE_DAYS = 3000
_SEASONED = 12
_EXPERIENCE_POWER = 0.6
_NOISE_DOUBT = 4
_WORTH = (1.7, 2.2, 2.9, 3.8, 5.0)
"""Of one to five stars. One angry review says less about the next meal than one delighted review."""


def fit_stars(ratings: Reviews, chains: Ints, tags: Floats) -> Floats:
    """The stars that an average reviewer would give each place: a ridge fit on reviewer, place, chain and tags.

    Newer ratings and seasoned reviewers weigh more. A second pass trusts those who agreed with the first.
    """
    counts, places = counts_by_user(ratings), len(chains)
    branches = sparse.csr_array((np.ones(places), (np.arange(places), chains)))
    blocks = (sparse.eye_array(places), _RIDGE_PLACE), (branches, _RIDGE_CHAIN), (sparse.csr_array(tags), _RIDGE_TAG)
    design = sparse.hstack([block / ridge**0.5 for block, ridge in blocks], format="csr")
    weights = 0.5 ** ((ratings.day.max() - ratings.day) / _HALF_LIFE_DAYS)
    weights *= (np.minimum(counts, _SEASONED) ** _EXPERIENCE_POWER)[ratings.user]

    judged = replace(ratings, stars=np.interp(ratings.stars, range(1, 6), _WORTH).astype(np.float32))
    worth, generosity = _solve(judged, design, weights)
    errors = (judged.stars - worth[ratings.place] - generosity[ratings.user]) ** 2 + 1e-6
    noise = (np.bincount(ratings.user, errors, len(counts)) + _NOISE_DOUBT * errors.mean()) / (counts + _NOISE_DOUBT)
    worth, _ = _solve(judged, design, weights / noise[ratings.user])
    to_stars = ratings.stars.std() / (judged.stars.std() + 1e-6)
    return ratings.stars.mean() + to_stars * (worth - worth[ratings.place].mean())


def _solve(ratings: Reviews, design: sparse.csr_array, weights: Floats) -> tuple[Floats, Floats]:
    """Stars by place and generosity by reviewer. The latter has a closed form, so only the former is iterated."""
    places, unknowns = design.shape
    weights = weights / weights.mean()
    mean = float(np.average(ratings.stars, weights=weights))
    weight, above = rating_matrix(ratings, weights, places), weights * (ratings.stars - mean)
    user_weight, place_weight = weight.sum(axis=1) + _RIDGE_REVIEWER, weight.sum(axis=0)
    user_above = np.bincount(ratings.user, above, len(user_weight))

    def normal_equations(effects: Floats) -> Floats:
        quality = design @ effects
        return effects + design.T @ (place_weight * quality - weight.T @ (weight @ quality / user_weight))

    target = design.T @ (np.bincount(ratings.place, above, places) - weight.T @ (user_above / user_weight))
    jacobi = sparse.diags_array(1 / (1 + design.power(2).T @ place_weight))
    effects, _ = cg(LinearOperator((unknowns, unknowns), normal_equations, dtype=float), target, rtol=1e-4, M=jacobi)
    quality = design @ effects
    return mean + quality, (user_above - weight @ quality) / user_weight
