"""Choosing the "this or that?" question that teaches most."""

from collections.abc import Collection

import numpy as np

from core.arrays import Floats, Ints
from core.taste.features import RECENT_VISITS, REVIEW_COUNT
from core.taste.model import Evidence, TasteModel

_POOL = 120


def next_question(
    model: TasteModel, evidence: Evidence, candidates: Ints, asked: Collection[int]
) -> tuple[int, int] | None:
    """Two familiar places with no cuisine in common, whose answer is open and would say most about other places.

    The person's weights are taken as Gaussian around the crowd's. What they were shown already is counted as known.
    """
    shown = np.array(sorted({*asked, *(row for duel in evidence.duels for row in duel)}), np.intp)
    pool = _familiar(model, np.setdiff1d(candidates, shown), evidence.added)
    rows = model.rows(pool, evidence.added)
    cuisines = rows[:, list(model.cuisine_columns.values())]
    comparable = np.triu(cuisines @ cuisines.T == 0, 1)
    if not comparable.any():
        return None
    happiness = rows @ model.hyperplane(evidence)
    openness = 1 / np.cosh(np.minimum(np.abs(happiness[:, None] - happiness) / 2, 10)) ** 2
    worth = openness * _lesson(model, rows, model.rows(shown[-_POOL:], evidence.added))
    first, second = np.unravel_index(np.where(comparable, worth, -1).argmax(), worth.shape)
    return int(pool[first]), int(pool[second])


def _familiar(model: TasteModel, candidates: Ints, added: Floats | None) -> Ints:
    """The best known or best described of those that name a cuisine, without which there is nothing to go by."""
    fame = np.zeros(len(model.feature_names), np.float32)
    fame[model.columns(RECENT_VISITS, REVIEW_COUNT)] = 4
    names_cuisine = np.zeros_like(fame)
    names_cuisine[list(model.cuisine_columns.values())] = 1
    probes = np.column_stack([model.crowd + fame, names_cuisine])
    scores = model.features @ probes if added is None else np.vstack([model.features @ probes, added @ probes])
    candidates = candidates[scores[candidates, 1] > 0]
    return candidates[np.argsort(-scores[candidates, 0], kind="stable")[:_POOL]]


def _lesson(model: TasteModel, rows: Floats, shown: Floats) -> Floats:
    """For each pair of rows, by how much knowing their difference would cut the doubt about all of them."""
    both = np.vstack([rows, shown]).astype(float) - model.learner.rival
    kernel, count = both @ model.learner.gain @ both.T, len(rows)
    noise = kernel.diagonal().mean() / 2 + 1e-9
    across, within = kernel[:count, count:], kernel[count:, count:] + noise * np.eye(len(shown))
    doubt = kernel[:count, :count] - across @ np.linalg.solve(within, across.T)
    return _squared_gaps(doubt @ doubt) / (_squared_gaps(doubt) + noise)


def _squared_gaps(products: Floats) -> Floats:
    return products.diagonal()[:, None] + products.diagonal() - 2 * products
