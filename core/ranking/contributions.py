"""A score is a sum of named contributions, so what raised or lowered a place can be read back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np

from core.arrays import Floats

ALL = slice(None)


class Signal(StrEnum):
    TASTE = auto()
    KIND_OF_PLACE = auto()
    UNKNOWN_HOURS = auto()
    DISTANCE = auto()
    UNKNOWN_PRICE = auto()
    CRAVING = auto()
    EDIBLE_CRAVING = auto()
    DIET_AS_CUISINE = auto()
    SERVER_RATINGS = auto()
    STATED_CUISINES = auto()
    OWN_RATING = auto()
    NEEDS = auto()
    FOOD_TO_EAT = auto()
    RECENT_VISIT = auto()
    CREDIT = auto()
    COMPANIONS_NEEDS = auto()
    BREAK = auto()


STEERING = frozenset({Signal.SERVER_RATINGS, Signal.EDIBLE_CRAVING, Signal.COMPANIONS_NEEDS, Signal.BREAK})
"""These order the places but are no part of a diner's happiness, since they come from the other diners' data."""


class Contribution(NamedTuple):
    """What one signal adds to a diners-by-places matrix: for one diner or all, at some places or all."""

    signal: Signal
    amounts: Floats | float
    diner: int | slice = ALL
    rows: list[int] | slice = ALL


def add_to(scores: Floats, contributions: Iterable[Contribution]) -> Floats:
    for _, amounts, diner, rows in contributions:
        scores[diner, rows] += amounts
    return scores


def by_signal(contributions: Iterable[Contribution], shape: Sequence[int], rows: Sequence[int]) -> dict[Signal, Floats]:
    """Each signal's diners-by-`rows` share of a matrix of this shape."""
    grouped = defaultdict(list)
    for contribution in contributions:
        grouped[contribution.signal].append(contribution)
    return {signal: add_to(np.zeros(shape, np.float32), own).take(rows, axis=1) for signal, own in grouped.items()}
