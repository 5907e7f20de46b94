"""Fitting an area's taste model, and tuning its settings on the newest of its ratings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.places.place import Place
from core.reviews import Reviews
from core.taste import paper
from core.taste.config import TASTE, TasteSettings
from core.taste.features import ADDED, CONSTANT, WELL_LIKED, Features
from core.taste.learner import Learner
from core.taste.listings import TAG_KINDS, Listings, chain_numbers
from core.taste.model import TasteModel
from core.taste.ratings import RatingMatrix, average_stars, counts_by_user, one_per_place
from core.taste.validation import Evaluator, linear, split_by_person

_STORED_FROM_RATINGS = 5
_NORMAL_LENGTH = 100
"""Scales the SVMs up: unit normals on unit vectors would give scores below the least variance."""
VALIDATED_FROM_RATINGS = 12
_MIN_USERS, _MAX_USERS = 100, 3000
_MAX_SCORES = 60_000_000
_ORDER_TOLERANCE = 0.015
"""How far pairwise accuracy may fall below that of sorting by stars, in exchange for recall."""
_QUALITY_WEIGHTS = np.geomspace(3, 40, 30)
_STEPS = {"personal": 1.7, "neighbourhood": 2.0, "popularity_half_life_days": 2.5}
_STANDARD_ERRORS = 1.5
_LIST_LENGTHS = (5, 10, 20)


def fit_taste(
    places: Sequence[Place],
    reviews: Reviews,
    *,
    method: Literal["fairfork", "paper"] = "fairfork",
    settings: TasteSettings | None = None,
) -> TasteModel:
    """Fit an area's model. Unless `settings` are given, they are tuned on the newest of these reviews.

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
        learner.prior[names.index(ADDED)] = np.percentile(scores, TASTE.added_place_percentile) - scores.mean()
    people = np.flatnonzero(counts_by_user(ratings) >= _STORED_FROM_RATINGS)
    hyperplanes = features[:0]
    if len(people):  # Skipping this keeps scipy out of an area without ratings.
        hyperplanes = learner.hyperplanes(RatingMatrix(ratings, len(features)), people, features)
    ids, scales = ratings.user_ids[people], np.ones(len(features), np.float32)
    return TasteModel(features, names, ids, hyperplanes, learner, ratings, stars, chains, districts, scales)


def _fit_paper(places: Sequence[Place], ratings: Reviews) -> TasteModel:
    """The paper's SVMs. People with too few ratings for one get the closed-form fit around the average SVM."""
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


class _Trial(NamedTuple):
    """Settings that were tried, and each validation user's recall under them."""

    settings: TasteSettings
    recall: Floats


def choose_settings(listings: Listings, ratings: Reviews) -> TasteSettings:
    """Try each setting a step up and down, and leave its default only for a significant gain in recall."""
    split = split_by_person(ratings, VALIDATED_FROM_RATINGS)
    if len(split.people) < _MIN_USERS:
        return TasteSettings()
    places = len(listings.chains)
    evaluator = Evaluator(split.sample(min(_MAX_USERS, _MAX_SCORES // places)), places)
    if min(evaluator.people_with_pairs, evaluator.people_with_likes) < _MIN_USERS:
        return TasteSettings()
    features = Features(listings, split.train)
    by_stars = average_stars(split.train, places)[evaluator.test.place]
    order_needed = float(evaluator.order(by_stars).mean()) - _ORDER_TOLERANCE
    best = _run_trial(TasteSettings(), features, evaluator, order_needed)
    for name, step in _STEPS.items():
        value = getattr(best.settings, name)
        stepped = (replace(best.settings, **{name: other}) for other in (value * step, value / step))
        trials = (_run_trial(settings, features, evaluator, order_needed) for settings in stepped)
        better = [trial for trial in trials if _clearly_better(trial, best)]
        best = max(better, key=lambda trial: trial.recall.mean(), default=best)
    # Order is measured roughly, so its weight goes only half way from the usual one.
    usual = TasteSettings().quality * best.settings.personal / TasteSettings().personal
    return replace(best.settings, quality=round((usual * best.settings.quality) ** 0.5, 1))


def _run_trial(settings: TasteSettings, features: Features, evaluator: Evaluator, order_needed: float) -> _Trial:
    """Measure recall at the lowest weight on quality whose pairwise accuracy reaches `order_needed`."""
    learner = features.learner(replace(settings, quality=0))
    history = RatingMatrix(evaluator.history, evaluator.places)
    weights = learner.weights(*history.sum_preferences(evaluator.people, features.matrix, learner.baseline))
    column = features.names.index(WELL_LIKED)
    tested = features.matrix[evaluator.test.place]
    taste = np.einsum("rf,rf->r", weights[evaluator.test_user], tested)
    enough = (w for w in _QUALITY_WEIGHTS if evaluator.order(taste + w * tested[:, column]).mean() >= order_needed)
    weights[:, column] = quality = float(next(enough, _QUALITY_WEIGHTS[-1]))
    recall = evaluator.recall(linear(weights, features.matrix), _LIST_LENGTHS)
    return _Trial(replace(settings, quality=quality), recall)


def _clearly_better(trial: _Trial, best: _Trial) -> bool:
    gains = trial.recall - best.recall
    return bool(gains.mean() > _STANDARD_ERRORS * gains.std() / len(gains) ** 0.5)
