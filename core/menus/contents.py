"""What an item on a menu may contain, and whether it is vegetarian or vegan."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from functools import reduce
from itertools import pairwise, takewhile
from operator import or_
from typing import NamedTuple

from core.dishes.vocabulary import ANY_FILLING, ANYTHING, FLESH, Course
from core.menus.food_words import FoodWord, Role, food_words
from core.menus.items import Mark, MenuItem
from core.places.diets import NOT_KOSHER, RULED_OUT_BY, Food, Need, on_one_plate

_FLESH, _ANIMAL, _DAIRY_AND_EGG = FLESH.value, ANY_FILLING.value, (Food.DAIRY | Food.EGG).value
_ALLERGENS = (Food.DAIRY | Food.EGG | Food.GLUTEN | Food.PEANUTS | Food.NUTS | Food.SOY | Food.SESAME).value
_SUBSTITUTES = (Food.SOY | Food.NUTS | Food.GLUTEN).value
_EVERYTHING = ANYTHING.value
_RULED_OUT = {
    Mark.VEGAN: _ANIMAL,
    Mark.VEGETARIAN: _FLESH,
    Mark.GLUTEN_FREE: Food.GLUTEN.value,
    Mark.DAIRY_FREE: Food.DAIRY.value,
    Mark.HALAL: RULED_OUT_BY[Need.HALAL].value,
    Mark.KOSHER: RULED_OUT_BY[Need.KOSHER].value,
}
_ON_ASKING = {
    Mark.VEGAN_OPTION: _ANIMAL,
    Mark.VEGETARIAN_OPTION: _FLESH,
    Mark.GLUTEN_FREE_OPTION: Food.GLUTEN.value,
    Mark.DAIRY_FREE_OPTION: Food.DAIRY.value,
}
_DIETS = {Role.VEGAN: _ANIMAL, Role.VEGETARIAN: _FLESH}
_FILLINGS = {Role.FILLING, Role.PROTEIN}
_INGREDIENTS = {*_FILLINGS, Role.FRUIT, Role.SEASONING}
_MEAT_DISHES, _OPEN = {Role.MEAT_DISH, Role.ADAPTABLE_DISH}, {Role.OPEN_DISH, Role.BOWL}
_DISHES = {Role.DISH, *_MEAT_DISHES, *_OPEN}
_SWEET = (Course.DESSERT, Course.DRINK)
_FEWEST_LISTED, _FOODS_PER_UNKNOWN_WORD = 3, 4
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
    """Judge an item by the menu's marks first, then by its description, then by its name."""
    name, description = _read(item.name), _read(item.description)
    words, course = name + description, item.course or _course(name)
    ruled_out = _union(_RULED_OUT.get(mark, 0) for mark in item.marks) | _declared(item.name)
    # A heading may stretch over the next section's dishes, so it yields to an ingredient that is named.
    if not any(map(_is_flesh, words)):
        ruled_out |= _declared_by_heading(item.section) & ~_foods(words, _INGREDIENTS)

    contains = (_foods(words) | _unstated(name, description, course) | _implied(item.section, name)) & ~ruled_out
    contains = on_one_plate(contains) & ~ruled_out if contains & _FLESH else contains & ~NOT_KOSHER.value
    optional = _union(_ON_ASKING.get(mark, 0) for mark in item.marks)
    if optional & _FLESH:
        optional |= NOT_KOSHER.value
    certain = _certain(name, description)
    vegetarian, vegan = (_is_free_of(foods, contains, certain) for foods in (_FLESH, _ANIMAL))
    return ItemContents(contains, contains & optional, course, vegetarian, vegan)


def _is_free_of(foods: int, contains: int, certain: int) -> bool | None:
    if not contains & foods:
        return True
    return False if contains & certain & foods else None


def _certain(name: list[FoodWord], description: list[FoodWord]) -> int:
    """The foods that are surely there. A "spinach lasagna" may lack meat, and so may "chicken or tofu"."""
    words = name + description
    named, roles = _foods(words, _INGREDIENTS), {word.role for word in words}
    if {Role.CHOICE, Role.PROTEIN} <= roles:
        return named & ~_FLESH
    has_other_filling = any(word.role in _FILLINGS for word in _title(name))
    return named | _foods(words, {Role.MEAT_DISH} if has_other_filling else _MEAT_DISHES) & _FLESH


def _unstated(name: list[FoodWord], description: list[FoodWord], course: Course | None) -> int:
    """The foods that could be in a dish although no word brings them."""
    roles = {word.role for word in _title(name)}
    if not (_lists_ingredients(description) or _is_whole_name(name, course)):
        return _EVERYTHING
    if Role.OPEN_DISH in roles or any(word.role is Role.UNKNOWN for word in name + description):
        return _ALLERGENS
    is_dish = Role.BOWL not in roles and bool(roles & _DISHES)
    if is_dish and not description:
        return 0
    # "Broccoli" may be just that. A starter, a main course or "pear and walnut" often has cheese, unless it is tofu.
    is_composed = course in (Course.STARTER, Course.MAIN) or any(word.role in (Role.AND, Role.WITH) for word in name)
    is_plain = is_dish or not is_composed or _foods(name, {Role.PROTEIN}) & Food.SOY.value
    return _ALLERGENS & ~_DAIRY_AND_EGG if is_plain else _ALLERGENS


def _lists_ingredients(description: list[FoodWord]) -> bool:
    """Whether it names a filling among other foods, with few enough unknown words that none is likely to be meat."""
    roles = Counter(word.role for word in description)
    foods = sum(roles[role] for role in _INGREDIENTS | _DISHES)
    return not _FILLINGS.isdisjoint(roles) and foods >= _FEWEST_LISTED + _FOODS_PER_UNKNOWN_WORD * roles[Role.UNKNOWN]


def _is_whole_name(name: list[FoodWord], course: Course | None) -> bool:
    """Whether the name leaves no room for a filling that it does not mention."""
    title, everything = _title(name), {word.role for word in name}
    roles, has_unknown = {word.role for word in title}, Role.UNKNOWN in everything
    # In "Rosa's falafel" an unknown word is only a name, but in "falafel and soujouk" it is another food.
    if has_unknown and not everything.isdisjoint({Role.AND, Role.WITH}) and course not in _SWEET:
        return False
    has_main = any(word.role in _DISHES - _OPEN and word.course is Course.MAIN for word in title)
    if Role.OPEN_DISH in roles or (Role.BOWL in roles and not has_main):
        if has_unknown:
            return Role.PROTEIN in roles or any(map(_is_flesh, title))
        return bool(roles & _FILLINGS) or (Role.FRUIT in roles and course not in (Course.MAIN, Course.STARTER))
    if has_unknown:
        return has_main or Role.PROTEIN in roles or (course in _SWEET and bool(roles & (_DISHES | _INGREDIENTS)))
    if roles & (_DISHES | {Role.PROTEIN}) or any(map(_is_flesh, title)):
        return True
    # Among main courses, "Broccoli" or "Garlic" is how the diner's choice of meat is cooked.
    return course is not Course.MAIN and bool(roles & (_INGREDIENTS if course else {Role.FILLING, Role.FRUIT}))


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
    """Apply "no" and "free" to the word beside them, and "vegan" or "tofu" to the food or dish after it."""
    roles, replaced = [Role.NEUTRAL, *(word.role for word in words), Role.NEUTRAL], 0
    for before, word, after in zip(roles, words, roles[2:], strict=False):
        if word.foods & replaced:
            role = Role.PROTEIN if word.role is Role.FILLING else word.role
            yield FoodWord(role, word.foods & ~replaced | _SUBSTITUTES, word.course)
        elif before is Role.PROTEIN and word.role is Role.ADAPTABLE_DISH:
            yield FoodWord(Role.DISH, word.foods & ~_FLESH, word.course)
        elif before is not Role.WITHOUT and after is not Role.FREE:
            yield word
        if word.role not in (Role.STYLE, Role.UNKNOWN):
            replaced = 0 if before is Role.WITHOUT else _DIETS.get(word.role, 0)


def _declared(name: str) -> int:
    """What a name such as "Vegan chicken wrap" rules out. "Beef burger with vegan cheese" rules out nothing."""
    words = food_words(name)
    diets = _union(_DIETS.get(word.role, 0) for word in _title(words))
    has_doubt = any(word.role in (Role.OPTION, Role.CHOICE) or _is_flesh(word) for word in _qualified(words))
    is_denied = any(one.role is Role.WITHOUT and other.role in _DIETS for one, other in pairwise(words))
    return 0 if has_doubt or is_denied else diets


def _implied(section: str, name: list[FoodWord]) -> int:
    """The meat that goes without saying under a heading such as "Lamb" or "Burgers"."""
    heading = food_words(section)
    if any(word.role in (Role.PROTEIN, *_DIETS) for word in heading):
        return 0
    has_substitute = any(word.role is Role.PROTEIN for word in _title(name))
    dishes = set() if has_substitute else _MEAT_DISHES
    return _foods(heading, {Role.FILLING, *dishes}) & _FLESH


def _declared_by_heading(section: str) -> int:
    """What all of a section lacks. "Vegetarian and vegan" is vegetarian; "Fish and vegetarian" is neither."""
    words = food_words(section)
    diets = [_DIETS[word.role] for word in words if word.role in _DIETS]
    is_mixed = any(word.role in (Role.OPTION, Role.WITHOUT) or _is_flesh(word) for word in words)
    return min(diets) if diets and not is_mixed else 0


def _course(name: list[FoodWord]) -> Course | None:
    """The course of the last dish before any "with", since "chicken curry soup" is a soup."""
    title = _title(name)
    course = next((word.course for word in reversed(title) if word.course), None)
    has_meat = any(map(_is_flesh, title))
    return Course.MAIN if has_meat and course in (None, Course.SIDE, Course.DESSERT) else course


def _title(name: list[FoodWord]) -> list[FoodWord]:
    """The dish itself, without what it comes with."""
    return list(takewhile(lambda word: word.role is not Role.WITH, name))


def _is_flesh(word: FoodWord) -> bool:
    return word.role in _INGREDIENTS and bool(word.foods & _FLESH)


def _foods(words: Iterable[FoodWord], roles: Container[Role] = frozenset(Role)) -> int:
    return _union(word.foods for word in words if word.role in roles)


def _union(foods: Iterable[int]) -> int:
    return reduce(or_, foods, 0)
