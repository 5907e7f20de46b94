"""The ranking paper's Algorithm 1."""

import numpy as np

from core.arrays import Floats, Ints


def rank_max_min(happiness: Floats, top: int | None = None) -> Ints:
    """Order the columns of a diners-by-places matrix by their minimum, ties going to the next least happy."""
    least = happiness.min(axis=0)
    contenders = np.arange(len(least))
    if top is not None and top < len(least):
        contenders = np.flatnonzero(least >= np.partition(least, -top)[-top])
    happiest_first = np.sort(happiness[:, contenders], axis=0)[::-1]
    return contenders[np.lexsort(-happiest_first)][:top]
