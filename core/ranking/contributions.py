"""A score is a sum of named contributions, and a place's reasons are read back from the same ones."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Floats

ALL = slice(None)

Words = Callable[[int, float], Sequence[str]]
"""Given a place's row and the amount that it received, the reasons worth saying, good or bad."""


class Contribution(NamedTuple):
    """What one signal adds to a diners-by-places matrix: for one diner or all, at some places or all."""

    name: str
    amounts: Floats | float
    words: Words | None = None
    rows: list[int] | slice = ALL
    diner: int | slice = ALL
    steers: bool = False
    """It orders the places but is no part of a diner's happiness, since it comes from other people's data."""
    in_figures: bool = True
    """Otherwise the group's figures leave it out. The least happy's score at three places would locate a home."""

    def amount_at(self, row: int) -> float | None:
        """None at a place that it does not touch."""
        if isinstance(self.rows, list):
            if row not in self.rows:
                return None
            row = self.rows.index(row)
        return float(self.amounts[row]) if isinstance(self.amounts, np.ndarray) else self.amounts


def add_to(scores: Floats, contributions: Iterable[Contribution]) -> Floats:
    for part in contributions:
        scores[part.diner, part.rows] += part.amounts
    return scores


def reasons_at(row: int, contributions: Iterable[Contribution]) -> list[str]:
    """What these contributions say of one place, in their order."""
    spoken = ((part.words, part.amount_at(row)) for part in contributions if part.words)
    return [reason for words, amount in spoken if amount is not None for reason in words(row, amount)]


def saying(reason: str, when: bool) -> list[str]:
    return [reason] if when else []
