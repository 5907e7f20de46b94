"""Splitting a menu's text into the ingredients and dishes that it names."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

from anyascii import anyascii

from core.dishes.spelling import base_form, read_table, split_words
from core.dishes.vocabulary import FLESH, Course, Detail, DishTerm, foods_named, shipped_modifiers, shipped_vocabulary
from core.text import UNSPACED

_LONGEST_PHRASE = 5
_LONGEST_STEM = 12
_LONGEST_ENDING = 3


class Role(StrEnum):
    """What a word or phrase tells of a dish."""

    FILLING = "filling"
    """An ingredient that can be what a dish is made of, such as chicken or mushrooms."""
    PROTEIN = "protein"
    """One that also takes the place of a dish's usual meat, as in "tofu burger"."""
    FRUIT = "fruit"
    """It fills a tart, but not a curry."""
    SEASONING = "seasoning"
    """An ingredient that leaves the filling open, such as garlic."""
    STYLE = "style"
    """A sauce or a way of cooking, which may bring its foods."""
    DISH = "dish"
    MEAT_DISH = "meat dish"
    """A dish that has its meat or fish unless the menu says otherwise."""
    ADAPTABLE_DISH = "adaptable dish"
    """A meat dish that is often made with something else, such as a burger or a lasagna."""
    OPEN_DISH = "open dish"
    """A dish with a filling that its name leaves open."""
    BOWL = "bowl"
    """An open dish, unless the name has another main dish to put in it."""
    VEGETARIAN = "vegetarian"
    VEGAN = "vegan"
    AND = "and"
    WITH = "with"
    WITHOUT = "without"
    FREE = "free"
    """Follows what is left out, as in "egg-free"."""
    EXTRA = "extra"
    """Begins what the diner may add."""
    CHOICE = "choice"
    OPTION = "option"
    """Follows or precedes a diet that is served only on asking."""
    NEUTRAL = "neutral"
    UNKNOWN = "unknown"


class FoodWord(NamedTuple):
    """A word or phrase on a menu, with the `Food` that it brings."""

    role: Role
    foods: int = 0
    course: Course | None = None


_UNKNOWN = FoodWord(Role.UNKNOWN)


def food_words(text: str) -> list[FoodWord]:
    """Read the longest phrases first, so that "coconut milk" is not dairy. Neutral words are left out."""
    known, forms, found, start = _phrases(), _forms(text), list[FoodWord](), 0
    while start < len(forms):
        ends = range(min(start + _LONGEST_PHRASE, len(forms)), start, -1)
        end = next((end for end in ends if forms[start:end] in known), None)
        found += [known[forms[start:end]]] if end else _compound(forms[start])
        start = end or start + 1
    return [word for word in found if word.role is not Role.NEUTRAL]


def _forms(text: str) -> tuple[str, ...]:
    """Base forms in Latin letters. A run of Chinese or Japanese stays as it is, as one compound."""
    forms: list[str] = []
    for run in UNSPACED.split(text):
        forms += [run] if UNSPACED.match(run) else map(base_form, split_words(anyascii(run)))
    return tuple(forms)


@lru_cache(1 << 12)
def _compound(form: str) -> tuple[FoodWord, ...]:
    """The parts of a word such as "lohikeitto". If much is left over they may be there by chance, so they only warn."""
    stems, parts, start, left_over = _stems(), [], 0, 0
    while start < len(form):
        end = next((end for end in range(start + _LONGEST_STEM, start, -1) if form[start:end] in stems), None)
        parts += [stems[form[start:end]]] if end else []
        start, left_over = end or start + 1, left_over + (not end)
    if not form.isascii():
        return (*parts, _UNKNOWN) if left_over else tuple(parts)
    if parts and left_over <= min(_LONGEST_ENDING, len(form) // 3):
        return tuple(parts)
    return (*(FoodWord(Role.STYLE, part.foods) for part in parts if part.foods), _UNKNOWN)


def _listed(table: str) -> Iterator[tuple[tuple[str, ...], FoodWord]]:
    for (role, course, contains), phrases in read_table(table):
        word = FoodWord(Role(role), foods_named(contains), Course(course) if course else None)
        yield from ((_forms(phrase), word) for phrase in phrases)


@cache
def _stems() -> dict[str, FoodWord]:
    return {stem: word for (stem,), word in _listed("stems")}


@cache
def _phrases() -> dict[tuple[str, ...], FoodWord]:
    """The vocabulary of reviews, overruled by the list for menus, where "rice" by itself is plain rice."""
    roles = {"filling": Role.FILLING, "topping": Role.SEASONING}
    words = {key: FoodWord(roles.get(each.role, Role.STYLE), each.adds) for key, each in shipped_modifiers().items()}
    for term in shipped_vocabulary().entries:
        if term.detail > Detail.NOT_FOOD:
            words |= dict.fromkeys(term.keys, FoodWord(_role_of(term), term.usual, term.course))
    return {tuple(key.split()): word for key, word in words.items()} | dict(_listed("ingredients"))


def _role_of(term: DishTerm) -> Role:
    """The meat that is listed for a soup, a side or a mushroom risotto is often only a stock, which may be absent."""
    if term.varies:
        return Role.OPEN_DISH
    named = [each.adds for each in map(shipped_modifiers().get, term.keys[0].split()) if each and each.role != "style"]
    is_sure = any(adds & FLESH.value for adds in named) or (term.course is Course.MAIN and not named)
    return Role.MEAT_DISH if is_sure and term.usual & FLESH.value else Role.DISH
