"""Learning from "this or that?". A forced choice says less than a visit, so it leans on how tastes vary."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from core.arrays import Floats

_WHIM = 0.5
"""The variance of an answer that taste does not explain, as a multiple of the part that it does."""
_SURPRISE_RANGE = (-1.0, 4.0)


class Belief(NamedTuple):
    """A Gaussian over one person's weights."""

    weights: Floats
    doubt: Floats


def after_comparisons(belief: Belief, differences: Iterable[Floats]) -> Belief:
    """Take in each (winner - loser) under a probit likelihood, matching the posterior's mean and covariance."""
    weights, doubt = belief
    for difference in differences:
        direction = doubt @ difference
        deviation = math.sqrt((1 + _WHIM) * max(float(difference @ direction), 0) + 1e-6)
        lead = float(np.clip(weights @ difference / deviation, *_SURPRISE_RANGE))
        step = math.sqrt(2 / math.pi) * math.exp(-(lead**2) / 2) / math.erfc(-lead / math.sqrt(2))
        direction /= deviation
        weights = weights + step * direction
        doubt = doubt - step * (step + lead) * np.outer(direction, direction)
    return Belief(weights, doubt)
