"""Fitting an area's taste model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints
from core.places.place import Place
from core.reviews import Reviews
from core.taste import paper
from core.taste.features import ADDED, CONSTANT, Features, Listings
from core.taste.learner import Learner
from core.taste.model import TasteModel
from core.taste.prior import chain_numbers
from core.taste.rating_weights import RatingMatrix
from core.taste.ratings import average_stars, counts_by_user, one_per_place
from core.taste.settings import TasteSettings
from core.taste.tags import TAG_KINDS
from core.taste.tuning import choose_settings

_STORED_FROM_RATINGS = 5
_ADDED_PLACE_PERCENTILE = 95
"""A member who troubles to add a place vouches for it."""
_NORMAL_LENGTH = 100
"""Unit normals on unit vectors give scores so close together that the places would pass for all alike."""


def fit_taste(
    places: Sequence[Place],
    reviews: Reviews,
    *,
    method: Literal["fairfork", "paper"] = "fairfork",
    settings: TasteSettings | None = None,
) -> TasteModel:
    """Unless `settings` are given, they are chosen on the newest of these reviews.

    The paper's method needs somebody with enough ratings for an SVM, and gives way to the default otherwise.
    """
    ratings = one_per_place(reviews)
    if method == "paper" and (counts_by_user(ratings) >= paper.FEWEST_RATINGS).any():
        return _fit_paper(places, ratings)
    listings = Listings.of(places)
    settings = settings or choose_settings(listings, ratings)
    features = Features(listings, ratings)
    learner = features.learner(settings)
    facts = features.stars, listings.chains, features.districts
    return _assemble(features.matrix, features.names, learner, ratings, *facts)


def _assemble(
    features: Floats,
    names: list[str],
    learner: Learner,
    ratings: Reviews,
    stars: Floats,
    chains: Ints,
    districts: Floats,
) -> TasteModel:
    if len(features):
        scores = features @ learner.prior
        learner.prior[names.index(ADDED)] = np.percentile(scores, _ADDED_PLACE_PERCENTILE) - scores.mean()
    people = np.flatnonzero(counts_by_user(ratings) >= _STORED_FROM_RATINGS)
    hyperplanes = (
        learner.hyperplanes(RatingMatrix(ratings, len(features)), people, features) if len(people) else features[:0]
    )
    scales = np.ones(len(features), np.float32)
    return TasteModel(
        features, names, ratings.user_ids[people], hyperplanes, learner, ratings, stars, chains, districts, scales
    )


def _fit_paper(places: Sequence[Place], ratings: Reviews) -> TasteModel:
    """The paper has no answer for people with few ratings. They get the closed-form fit around the average SVM."""
    names, vectors = paper.paper_features(places, ratings)
    scales = paper.unit_scales(vectors)
    names, features = [CONSTANT, ADDED, *names], np.pad(vectors * scales, ((0, 0), (2, 0)))
    people = np.flatnonzero(counts_by_user(ratings) >= paper.FEWEST_RATINGS)
    normals = _NORMAL_LENGTH * paper.fit_svms(features, ratings, people)
    features[:, 0] = 1
    crowd = dict(zip(names, normals.mean(axis=0).tolist(), strict=True))
    learner = Learner.over(features, names, crowd, {TAG_KINDS: 0.5}, exposure=None, strength=_NORMAL_LENGTH / 10)
    facts = average_stars(ratings, len(places)), chain_numbers(places), np.zeros((0, 3))
    model = _assemble(features, names, learner, ratings, *facts)
    fitted = normals.any(axis=1)
    stored = np.searchsorted(model.user_ids, ratings.user_ids[people[fitted]])
    model.hyperplanes[stored] = learner.standardised(normals[fitted])
    return replace(model, row_scales=scales[:, 0])
