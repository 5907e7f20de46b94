"""The types that go into and come out of a menu: diners, notes and dishes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from core.arrays import Floats, Ints
from core.dishes.vocabulary import Course
from core.menus.items import Mark
from core.menus.profiles import DISLIKED, LIKED
from core.places.diets import RULED_OUT_BY, Food, Need

MEAL_COURSES = {Course.MAIN, Course.STARTER}
"""The courses that can be somebody's whole meal."""


class Note(NamedTuple):
    """What a member wrote with a rating."""

    text: str
    stars: float


class NoteSentiments(NamedTuple):
    """What members' notes say of one dish: for each note, the row of its place and its sentiment."""

    key: str
    rows: Ints
    sentiments: Floats


NotesByRow = Sequence[NoteSentiments]


@dataclass(frozen=True)
class DishPreferences:
    """What one diner avoids, and where to find their opinions of dishes."""

    avoids: Food = Food.NONE
    yelp_id: str | None = None
    notes: Sequence[Note] = ()
    """Their own, on any place."""


class Basis(StrEnum):
    """Why a dish is listed: the restaurant's own menu has it, reviews or notes name it, or it is only typical."""

    MENU = "menu"
    REVIEWS = "reviews"
    NOTES = "notes"
    TYPICAL = "typical"


@dataclass(frozen=True)
class Dish:
    """One dish of a menu, as it is shown."""

    name: str
    basis: Basis
    mentions: int
    """How many reviews and notes name it."""
    liked: int
    sentiment: float
    contains: Food
    """All that it may contain, which is a lot for a dish whose filling is not named."""
    course: Course
    ask: bool = False
    """Whether it suits some diner only if one asks for it so."""
    without: Food = Food.NONE
    """What to ask the kitchen to leave out. `contains` is what is left then."""
    price: float | None = None
    currency: str = ""
    section: str = ""
    description: str = ""
    marks: tuple[Mark, ...] = ()
    """With the four before it, what the restaurant's own menu says."""

    def suits(self, diner: DishPreferences) -> bool:
        return not self.contains.value & diner.avoids.value

    @property
    def vegetarian(self) -> bool:
        return not self.contains & RULED_OUT_BY[Need.VEGETARIAN]

    @property
    def vegan(self) -> bool:
        return not self.contains & RULED_OUT_BY[Need.VEGAN]


def has_main(dishes: Iterable[Dish], diner: DishPreferences) -> bool:
    """Whether these dishes include a main course that suits the diner. A guess does not count."""
    return any(d.course is Course.MAIN and d.basis is not Basis.TYPICAL and d.suits(diner) for d in dishes)


class NotedDish(NamedTuple):
    """A dish that a note names, with the writer's sentiment."""

    name: str
    sentiment: float

    @property
    def liked(self) -> bool:
        return self.sentiment >= LIKED

    @property
    def disliked(self) -> bool:
        return self.sentiment <= DISLIKED


@dataclass(frozen=True)
class Menu:
    """What to order and what to skip at one place."""

    dishes: list[Dish]
    """Signature dishes, best first."""
    combinations: list[list[str]]
    skip: list[Dish]
    for_you: list[Dish]
    had: list[Dish]
    """Other dishes that members' notes name, without a verdict."""
    aspects: dict[str, float]
    """From 0 to 1; those that are unknown are absent."""
    items: Sequence[Dish] = ()
    """All on the restaurant's own menu that suit some diner, in its order."""
