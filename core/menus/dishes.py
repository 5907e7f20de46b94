"""What a menu is made of, and who it is made for."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from core.diets import RULED_OUT_BY, Food, Need
from core.menus.vocabulary import Course


class Note(NamedTuple):
    text: str
    stars: float


NotesByRow = Sequence[tuple[int, Note]]
"""Each with the row of its place."""


@dataclass(frozen=True)
class Palate:
    """One diner."""

    avoids: Food = Food.NONE
    yelp_id: str | None = None
    notes: Sequence[Note] = ()
    """Their own, on any place."""


class Basis(StrEnum):
    REVIEWS = "reviews"
    NOTES = "notes"
    TYPICAL = "typical"


@dataclass(frozen=True)
class Dish:
    name: str
    basis: Basis
    mentions: int
    """How many reviews and notes name it."""
    liked: int
    sentiment: float
    contains: Food
    """All that it may contain, which is a lot for a dish whose filling is not named."""
    course: Course

    def suits(self, palate: Palate) -> bool:
        return not self.contains.value & palate.avoids.value

    @property
    def vegetarian(self) -> bool:
        return not self.contains & RULED_OUT_BY[Need.VEGETARIAN]

    @property
    def vegan(self) -> bool:
        return not self.contains & RULED_OUT_BY[Need.VEGAN]


@dataclass(frozen=True)
class Menu:
    dishes: list[Dish]
    """Signature dishes, best first."""
    combinations: list[list[str]]
    skip: list[Dish]
    for_you: list[Dish]
    aspects: dict[str, float]
    """From 0 to 1; those that are unknown are absent."""
