"""Happiness as people see it."""

import math

_SOFTNESS = 2.5
"""Wide enough that top picks, which lie 1 to 6 deviations above the average place, do not all read 99."""


def display_score(z: float) -> int:
    """From 0 to 100, with 50 for an average place. The same map serves everybody."""
    return round(50 + 50 * z / math.hypot(z, _SOFTNESS))
