"""What an item on a menu may contain, and whether it is vegetarian or vegan."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from itertools import takewhile
from operator import or_
from typing import NamedTuple

from core.dishes.vocabulary import ANY_FILLING, FLESH, Course
from core.menus.food_words import FoodWord, Role, food_words
from core.menus.items import Mark, MenuItem
from core.places.diets import NOT_KOSHER, Food, on_one_plate

_FLESH, _ANIMAL, _DAIRY_AND_EGG = FLESH.value, ANY_FILLING.value, (Food.DAIRY | Food.EGG).value
_ALLERGENS = (Food.DAIRY | Food.EGG | Food.GLUTEN | Food.PEANUTS | Food.NUTS | Food.SOY | Food.SESAME).value
_SUBSTITUTES = (Food.SOY | Food.NUTS | Food.GLUTEN).value
_EVERYTHING = (~Food.NONE).value | NOT_KOSHER.value
_RULED_OUT = {
    Mark.VEGAN: _ANIMAL,
    Mark.VEGETARIAN: _FLESH,
    Mark.GLUTEN_FREE: Food.GLUTEN.value,
    Mark.DAIRY_FREE: Food.DAIRY.value,
    Mark.HALAL: (Food.PORK | Food.ALCOHOL).value,
    Mark.KOSHER: (Food.PORK | Food.SHELLFISH).value | NOT_KOSHER.value,
}
_ON_ASKING = {
    Mark.VEGAN_OPTION: _ANIMAL,
    Mark.VEGETARIAN_OPTION: _FLESH,
    Mark.GLUTEN_FREE_OPTION: Food.GLUTEN.value,
    Mark.DAIRY_FREE_OPTION: Food.DAIRY.value,
}
_DIETS = {Role.VEGAN: _ANIMAL, Role.VEGETARIAN: _FLESH}
_INGREDIENTS = {Role.FILLING, Role.PROTEIN, Role.SEASONING}
_DISHES = {Role.DISH, Role.MEAT_DISH, Role.OPEN_DISH}
_SENTENCE_END, _PHRASE_END = re.compile(r"[.;|()\n]"), re.compile(r"[,:，、]")


class ItemContents(NamedTuple):
    """What a menu's words tell of an item. None of it makes a dish safe for an allergy."""

    contains: int
    """The `Food` that it may contain, which is everything where that is unknown."""
    optional: int
    """The part of `contains` that the menu offers to leave out."""
    course: Course | None
    vegetarian: bool | None
    vegan: bool | None

    @property
    def essential(self) -> int:
        """What it may contain however one asks for it."""
        return self.contains & ~self.optional


def item_contents(item: MenuItem) -> ItemContents:
    """The menu's marks count first, then what the description names, then the name."""
    name, description = _read(item.name), _read(item.description)
    course = item.course or _course(name)
    words = name + description
    named = _foods(word for word in words if word.role in _INGREDIENTS)
    ruled_out = _union(_RULED_OUT.get(mark, 0) for mark in item.marks)
    # A heading may cover a dish with meat by mistake, so it yields to a named ingredient. A dish's own name does not.
    ruled_out |= _declared(item.name) | (0 if named & _FLESH else _declared_by_heading(item.section) & ~named)

    likely, certain = _foods(words), named | _foods(word for word in words if word.role is Role.MEAT_DISH) & _FLESH
    if _replaces_meat(name):
        usual_meat = _foods(word for word in name if word.role is Role.MEAT_DISH) & _FLESH & ~named
        likely, certain = likely & ~usual_meat, certain & ~usual_meat
    contains = on_one_plate((likely | _unstated(name, description, course)) & ~ruled_out) & ~ruled_out
    if not contains & _FLESH:
        contains &= ~NOT_KOSHER.value
    if any(word.role is Role.CHOICE for word in words) and any(word.role is Role.PROTEIN for word in words):
        certain &= ~_FLESH

    optional = _union(_ON_ASKING.get(mark, 0) for mark in item.marks)
    if optional & _FLESH:
        optional |= NOT_KOSHER.value
    vegetarian, vegan = (_is_free_of(foods, contains, certain) for foods in (_FLESH, _ANIMAL))
    return ItemContents(contains, contains & optional, course, vegetarian, vegan)


def _is_free_of(foods: int, contains: int, certain: int) -> bool | None:
    if not contains & foods:
        return True
    return False if contains & certain & foods else None


def _unstated(name: list[FoodWord], description: list[FoodWord], course: Course | None) -> int:
    """The foods that could be in a dish although no word brings them."""
    title = _title(name)
    roles, described = {word.role for word in title}, [word.role for word in description]
    fillings = {Role.FILLING, Role.PROTEIN}
    strange_name, strange_words = any(word.role is Role.UNKNOWN for word in name), described.count(Role.UNKNOWN)
    lists_ingredients = not fillings.isdisjoint(described) and len(described) >= 3 + 4 * strange_words
    if Role.OPEN_DISH in roles:
        is_known = lists_ingredients or (not strange_name and any(word.role in fillings for word in name))
    elif roles & _DISHES:
        is_known = not strange_name or lists_ingredients or course in (Course.DESSERT, Course.DRINK, Course.SIDE)
    else:
        is_known = lists_ingredients or (not strange_name and bool(roles & _INGREDIENTS))
    if not is_known:
        return _EVERYTHING
    if strange_name or strange_words or Role.OPEN_DISH in roles:
        return _ALLERGENS
    # "Broccoli" says nothing of how it is dressed, and as a main course it may well come with cheese.
    return 0 if roles & _DISHES else _ALLERGENS & ~(0 if course is Course.MAIN else _DAIRY_AND_EGG)


def _read(text: str) -> list[FoodWord]:
    """The words for what is in the dish, without paid extras and what it is said to lack."""
    found: list[FoodWord] = []
    for sentence in _SENTENCE_END.split(text):
        for phrase in _PHRASE_END.split(sentence):
            words = food_words(phrase)
            served = list(takewhile(lambda word: word.role is not Role.EXTRA, words))
            found += _qualified(served)
            if len(served) < len(words):
                break
    return found


def _qualified(words: list[FoodWord]) -> Iterator[FoodWord]:
    """Apply "no" and "free" to the word beside them, and "vegan" to the food after it: "vegan fried chicken"."""
    roles, replaced = [Role.NEUTRAL, *(word.role for word in words), Role.NEUTRAL], 0
    for before, word, after in zip(roles, words, roles[2:], strict=False):
        if word.foods & replaced:
            role = Role.PROTEIN if word.role is Role.FILLING else word.role
            yield FoodWord(role, word.foods & ~replaced | _SUBSTITUTES, word.course)
        elif before is not Role.WITHOUT and after is not Role.FREE:
            yield word
        if word.role not in (Role.STYLE, Role.UNKNOWN):
            replaced = _DIETS.get(word.role, 0)


def _replaces_meat(name: list[FoodWord]) -> bool:
    """Whether it is a name such as "tofu burger". In "burger with halloumi" the meat stays."""
    before = list(takewhile(lambda word: word.role is not Role.MEAT_DISH, name))
    return bool(before) and before[-1].role is Role.PROTEIN


def _declared(name: str) -> int:
    """What a name such as "Vegan chicken wrap" rules out. "Beef burger with vegan cheese" rules out nothing."""
    words = food_words(name)
    diets = _union(_DIETS.get(word.role, 0) for word in _title(words))
    is_qualified = any(word.role in (Role.OPTION, Role.CHOICE) or _is_flesh(word) for word in _qualified(words))
    return 0 if is_qualified or any(word.role is Role.WITHOUT for word in words[:1]) else diets


@lru_cache(256)
def _declared_by_heading(section: str) -> int:
    """What all of a section lacks. "Vegetarian and vegan" is vegetarian; "Fish and vegetarian" is neither."""
    words = food_words(section)
    diets = [_DIETS[word.role] for word in words if word.role in _DIETS]
    is_mixed = any(word.role in (Role.OPTION, Role.WITHOUT) or _is_flesh(word) for word in words)
    return min(diets) if diets and not is_mixed else 0


def _course(name: list[FoodWord]) -> Course | None:
    """That of the last dish before any "with", since "chicken curry soup" is a soup."""
    title = _title(name)
    course = next((word.course for word in reversed(title) if word.course), None)
    has_meat = any(map(_is_flesh, title))
    return Course.MAIN if has_meat and course in (None, Course.SIDE, Course.DESSERT) else course


def _title(name: list[FoodWord]) -> list[FoodWord]:
    """The dish itself, without what it comes with."""
    return list(takewhile(lambda word: word.role is not Role.WITH, name))


def _is_flesh(word: FoodWord) -> bool:
    return word.role in _INGREDIENTS and bool(word.foods & _FLESH)


def _foods(words: Iterable[FoodWord]) -> int:
    return _union(word.foods for word in words)


def _union(foods: Iterable[int]) -> int:
    return reduce(or_, foods, 0)
