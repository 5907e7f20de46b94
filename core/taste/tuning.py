"""Choosing an area's settings on the newest of its training ratings."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.evaluation.measures import Evaluator, linear
from core.evaluation.splits import split_by_person
from core.reviews import Reviews
from core.taste.features import WELL_LIKED, Features, Listings
from core.taste.rating_weights import RatingMatrix
from core.taste.ratings import average_stars
from core.taste.settings import TasteSettings

VALIDATED_FROM_RATINGS = 12
_FEWEST_PEOPLE, _MOST_PEOPLE = 100, 3000
_MOST_SCORES = 60_000_000
_ORDER_GIVEN_UP = 0.015
"""How far below sorting by stars the score's order may fall, in exchange for knowing where people go."""
_QUALITY_WEIGHTS = np.geomspace(3, 40, 30)
_STEPS = {"personal": 1.7, "neighbourhood": 2.0, "popularity_half_life_days": 2.5}
_STANDARD_ERRORS = 1.5
_LIST_LENGTHS = (5, 10, 20)


class _Trial(NamedTuple):
    settings: TasteSettings
    recall: Floats


def choose_settings(listings: Listings, ratings: Reviews) -> TasteSettings:
    """Try each setting a step up and down, and leave its default only for a gain that is clearly more than luck."""
    split = split_by_person(ratings, VALIDATED_FROM_RATINGS)
    if len(split.people) < _FEWEST_PEOPLE:
        return TasteSettings()
    places = len(listings.chains)
    evaluator = Evaluator(split.sample(min(_MOST_PEOPLE, _MOST_SCORES // places)), places)
    if min(evaluator.people_with_pairs, evaluator.people_with_likes) < _FEWEST_PEOPLE:
        return TasteSettings()
    features = Features(listings, split.train)
    by_stars = average_stars(split.train, places)[evaluator.test.place]
    order_needed = float(evaluator.order(by_stars).mean()) - _ORDER_GIVEN_UP
    best = _try(TasteSettings(), features, evaluator, order_needed)
    for name, step in _STEPS.items():
        value = getattr(best.settings, name)
        stepped = (replace(best.settings, **{name: other}) for other in (value * step, value / step))
        trials = (_try(settings, features, evaluator, order_needed) for settings in stepped)
        better = [trial for trial in trials if _clearly_better(trial, best)]
        best = max(better, key=lambda trial: trial.recall.mean(), default=best)
    # Order is measured roughly, so its weight goes only half way from the usual one.
    usual = TasteSettings().quality * best.settings.personal / TasteSettings().personal
    return replace(best.settings, quality=round((usual * best.settings.quality) ** 0.5, 1))


def _try(settings: TasteSettings, features: Features, evaluator: Evaluator, order_needed: float) -> _Trial:
    """Recall at the lowest weight on quality that keeps the order."""
    learner = features.learner(replace(settings, quality=0))
    weights = learner.weights(
        *RatingMatrix(evaluator.history, evaluator.places).tally(evaluator.people, features.matrix, learner.rival)
    )
    column = features.names.index(WELL_LIKED)
    tested = features.matrix[evaluator.test.place]
    taste = np.einsum("rf,rf->r", weights[evaluator.tester], tested)
    enough = (w for w in _QUALITY_WEIGHTS if evaluator.order(taste + w * tested[:, column]).mean() >= order_needed)
    weights[:, column] = quality = float(next(enough, _QUALITY_WEIGHTS[-1]))
    recall = evaluator.recall(linear(weights, features.matrix), _LIST_LENGTHS)
    return _Trial(replace(settings, quality=quality), recall)


def _clearly_better(trial: _Trial, best: _Trial) -> bool:
    gains = trial.recall - best.recall
    return bool(gains.mean() > _STANDARD_ERRORS * gains.std() / len(gains) ** 0.5)
