"""What is known about one person's taste."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from core.arrays import Floats


class Rated(NamedTuple):
    place: int
    """A row of the model's features, or past their end one of `Evidence.corrected`."""
    stars: float
    day: int
    """Days since 1970-01-01."""


@dataclass(frozen=True)
class Evidence:
    yelp_id: str | None = None
    ratings: Sequence[Rated] = ()
    """Each replaces the person's Yelp rating of the same place."""
    comparisons: Sequence[tuple[int, int]] = ()
    """Answers to "this or that?", as (winner, loser)."""
    cuisines: Mapping[str, float] = field(default_factory=dict)
    """Taste brought from another area, as `TasteModel.cuisine_tastes` gives it."""
    corrected: Mapping[int, Floats] = field(default_factory=dict)
    """The features of the places that a server added or edited, by row."""
