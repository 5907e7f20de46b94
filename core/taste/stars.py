"""The stars that one person is likely to give: the crowd's, moved by how they rated places like it."""

import numpy as np

from core.arrays import Floats, Ints
from core.reviews import Reviews
from core.taste.features import COVISIT, RECENT_VISITS
from core.taste.tags import CATEGORY, CUISINE

_NEWEST = 300
_GENEROSITY, _SAME_CHAIN = 0.3, 0.2
_LIKENESS = {(CUISINE, CATEGORY): 0.008, (COVISIT,): 0.05, (RECENT_VISITS,): 0.01, ("independent",): 0.04}
"""With the two above: how much of a surprise carries over, as variances beside 1 for the noise of one meal."""


def personal_stars(
    stars: Floats, features: Floats, names: list[str], chains: Ints, rated: Reviews, rows: Ints
) -> Floats:
    """A kernel ridge fit of the person's differences from the crowd's `stars`."""
    rated = rated[rated.place < len(stars)][-_NEWEST:]
    likeness = [sum(share for family, share in _LIKENESS.items() if name.startswith(family)) for name in names]
    both = np.concatenate([rated.place, rows])
    known = features[rated.place]
    centre = known.sum(axis=0) / max(len(known), 1)
    kernel = (features[both] - centre) * likeness @ (known - centre).T
    kernel += _GENEROSITY + _SAME_CHAIN * (chains[both, None] == chains[rated.place])
    surprise = np.nan_to_num(rated.stars - stars[rated.place])
    carried = np.linalg.solve(kernel[: len(known)] + np.eye(len(known)), surprise)
    return np.clip(stars[rows] + kernel[len(known) :] @ carried, 1, 5)
