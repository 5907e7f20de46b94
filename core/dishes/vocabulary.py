"""The names of dishes, and the words that build longer names."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import cache, cached_property
from itertools import chain

import msgspec

from core.dishes.spelling import Typos, key_of, read_table


class Course(StrEnum):
    """The part of a meal that a dish is, in the order of serving."""

    STARTER = "starter"
    MAIN = "main"
    SIDE = "side"
    DESSERT = "dessert"
    DRINK = "drink"


MEAL_COURSES = {Course.MAIN, Course.STARTER}
"""The courses that can be somebody's whole meal."""


class Detail(IntEnum):
    """How specific a name is."""

    NOT_FOOD = 0
    """"Burger King" and "wine glass", listed to hide the dish inside them."""
    PART = 1
    """"Chicken" and "roll", which are dishes only inside a longer name."""
    CLASS = 2
    """"Soup" and "wine", which are talked about but cannot be ordered as such."""
    PLAIN = 3
    """"Burger" and "tacos", which give way to a fuller name."""
    SPECIFIC = 4


class DishTerm(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """The name of a dish or other food."""

    name: str
    keys: tuple[str, ...]
    """One for each way of writing it, that of `name` first."""
    detail: Detail = Detail.SPECIFIC
    course: Course = Course.MAIN
    cuisine: str = ""

    def extended(self, name: str, before: Sequence[str], after: Sequence[str] = ()) -> "DishTerm":
        """Return the dish called `name`, which is this one between the base forms in `before` and `after`."""
        keys = tuple(" ".join([*before, key, *after]) for key in self.keys)
        return DishTerm(name, keys, Detail.SPECIFIC, self.course, self.cuisine)


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """A numbered list of dish terms that can be looked up by key."""

    entries: list[DishTerm]

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each key's index in `entries`."""
        return {key: number for number, term in enumerate(self.entries) for key in term.keys}

    def get(self, key: str) -> DishTerm | None:
        return self.entries[self.numbers[key]] if key in self.numbers else None

    def unknown_in(self, forms: Sequence[str]) -> list[str]:
        """Return the words that are no part of an ingredient, a way of cooking or a dish."""
        unknown = []
        while forms:
            for size in range(len(forms), 0, -1):
                key = " ".join(forms[:size])
                if key in shipped_modifiers() or ((term := self.get(key)) and term.detail > Detail.NOT_FOOD):
                    break
            else:
                unknown.append(key)
            forms = forms[size:]
        return unknown


@cache
def shipped_modifiers() -> dict[str, str]:
    """The words that come before a dish's name, each with its role: "filling", "topping", "style" or "diet"."""
    return {key_of(word): role for (role,), words in read_table("modifiers") for word in words}


@cache
def shipped_dishes() -> dict[DishTerm, str]:
    """Return each shipped dish with its contents, as the word lists write them."""
    dishes, seen = {}, set[str]()
    for (cuisine, course, detail, contents), names in chain(read_table("dishes"), read_table("wordnet")):
        for name in names:
            spellings = name.split("/")
            if keys := tuple(key for key in dict.fromkeys(map(key_of, spellings)) if key not in seen):
                seen.update(keys)
                term = DishTerm(spellings[0], keys, Detail[detail.upper() or "SPECIFIC"], Course(course), cuisine)
                dishes[term] = contents
    return dishes


@cache
def shipped_vocabulary() -> Vocabulary:
    return Vocabulary(list(shipped_dishes()))


@cache
def food_typos() -> Typos:
    """Corrects the words of the shipped dishes' names."""
    dishes = (term for term in shipped_vocabulary().entries if term.detail > Detail.NOT_FOOD)
    return Typos({form for term in dishes for form in term.keys[0].split()})


@cache
def typical_dishes() -> dict[str, list[DishTerm]]:
    """What most places of each cuisine serve, the best known first."""
    known, rows = shipped_vocabulary(), read_table("typical")
    return {cuisine: [known.entries[known.numbers[key_of(name)]] for name in names] for (cuisine,), names in rows}
