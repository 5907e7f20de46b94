"""Fitting an area's taste model."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from core.places.place import Place
from core.reviews import Reviews
from core.taste import paper
from core.taste.config import TASTE
from core.taste.features import ADDED, CONSTANT, fit_features
from core.taste.learner import APPROVAL, Learner
from core.taste.listings import TAG_KINDS
from core.taste.model import TasteModel
from core.taste.ratings import average_stars, counts_by_user, one_per_place, sum_preferences

_STORED_FROM_RATINGS = 5
_NORMAL_LENGTH = 100
"""Scales the SVMs up: unit normals on unit vectors would give scores below the least variance."""


def fit_taste(
    places: Sequence[Place], reviews: Reviews, method: Literal["fairfork", "paper"] = "fairfork"
) -> TasteModel:
    """The paper's method needs somebody with enough ratings for an SVM, and gives way to the default otherwise."""
    ratings = one_per_place(reviews)
    counts, scales = counts_by_user(ratings), np.ones(len(places), np.float32)
    with_svm = np.flatnonzero(counts >= paper.FEWEST_RATINGS)
    if is_paper := method == "paper" and len(with_svm):
        # People with too few ratings for an SVM get the closed-form fit around the average SVM.
        names, vectors = paper.paper_features(places, ratings)
        scales = paper.unit_scales(vectors)[:, 0]
        names, matrix = [CONSTANT, ADDED, APPROVAL, *names], np.pad(vectors * scales[:, None], ((0, 0), (3, 0)))
        normals = _NORMAL_LENGTH * paper.fit_svms(matrix, ratings, with_svm)
        matrix[:, 0] = 1
        crowd = dict(zip(names, normals.mean(axis=0).tolist(), strict=True))
        learner = Learner.over(matrix, names, crowd, {TAG_KINDS: 0.5}, exposure=None, strength=_NORMAL_LENGTH / 10)
        stars = average_stars(ratings, len(places))
    else:
        names, matrix, learner, stars = fit_features(places, ratings)

    if places:
        scores = matrix @ learner.prior
        learner.prior[names.index(ADDED)] = np.percentile(scores, TASTE.added_place_percentile) - scores.mean()
    people, weights = np.flatnonzero(counts >= _STORED_FROM_RATINGS), matrix[:0]
    if len(people):  # Skipping this keeps scipy out of an area without ratings.
        weights = learner.weights(*sum_preferences(ratings, people, matrix, learner.baseline))
    if is_paper:
        fitted = normals.any(axis=1)
        weights[np.searchsorted(people, with_svm[fitted])] = normals[fitted]
    ids, hyperplanes = ratings.user_ids[people], learner.standardised(weights)
    # With each feature's values side by side, scoring every place takes half as long.
    return TasteModel(np.asfortranarray(matrix), names, ids, hyperplanes, learner, ratings, stars, scales)
