"""Choosing the "this or that?" question that teaches most."""

from collections.abc import Collection

import numpy as np

from core.arrays import Ints
from core.taste.model import Evidence, TasteModel


def next_question(
    model: TasteModel, evidence: Evidence, candidates: Ints, asked: Collection[int]
) -> tuple[int, int] | None:
    fresh = np.setdiff1d(candidates, list(asked))
    rows = model.features if evidence.added is None else np.vstack([model.features, evidence.added])
    best = fresh[np.argsort(-rows[fresh] @ model.crowd)]
    others = (row for row in best[1:] if (rows[row, 4:] != rows[best[0], 4:]).any())
    return next(((int(best[0]), int(row)) for row in others), None)
