"""The one judge of what is in a dish, whether a menu, a review or a note names it.

Evidence of an ingredient always wins. A mark or a heading settles only what the words leave open, a conflict between
them leaves the answer unknown, and a word that is not in the lexicon may be anything.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import lru_cache, reduce
from itertools import groupby, pairwise, takewhile
from operator import and_, or_
from typing import NamedTuple

from core.dishes.food_words import (
    DAIRY,
    DAIRY_AND_EGG,
    DISH_ROLES,
    FLESH,
    GLUTEN,
    MEAT,
    NUTS,
    OPEN_ROLES,
    FoodWord,
    Role,
    combined,
    food_words,
    lexicon,
)
from core.dishes.spelling import key_of
from core.dishes.vocabulary import MEAL_COURSES, Course
from core.menus.items import Mark, MenuItem
from core.places.diets import NOT_KOSHER, NOT_VEGAN, RULED_OUT_BY, Food, Need

_NOT_KOSHER, _NOT_VEGAN, _PORK = NOT_KOSHER.value, NOT_VEGAN.value, Food.PORK.value
_SUBSTITUTES = (Food.SOY | Food.NUTS | Food.GLUTEN).value
"""What imitation meat and cheese are made of."""
_IN_SAUCES = (Food.GLUTEN | Food.SOY | Food.SESAME).value
_PLAIN_COURSES = {Course.SIDE, Course.DESSERT, Course.DRINK}
_JOINTS, _ON_REQUEST = {Role.AND, Role.WITH}, {Role.DIET, Role.OPTION}
_FILLINGS = {Role.FILLING, Role.PROTEIN}
_DOUBTED_IF_UNMARKED = {
    Mark.VEGAN: _NOT_VEGAN,
    Mark.VEGETARIAN: FLESH,
    Mark.GLUTEN_FREE: GLUTEN,
    Mark.DAIRY_FREE: DAIRY,
}
_MARKED_AS_A_RULE = 3
"""A menu that marks a diet on so many items would have marked it on any other that suits."""
_PAID_EXTRAS = re.compile(
    r"(?:(?:^|(?<=[.;(])|(?<=,)(?=[^.;]*\d))\s*(?i:add|substitute|upgrade)|\bAdd|\bADD)\b"
    r"(?:(?!(?i:contain|[,–-] (?:\w+ ){0,3}(?:with|in|on|has)\b))(?:[^.;)]|\.\d))*"
)
"""An offer such as "Add chicken, shrimp or bacon", up to where the dish itself is described again."""
_HEDGED = re.compile(r"(?i)\b(?:may|might|can|could|some|traces?|kitchen|spuren|kann|können|peu\w+|pued\w+)\b[^.]*")


class Verdict(Enum):
    """What a dish is for one diner."""

    SUITS = auto()
    ASK = auto()
    RULED_OUT = auto()


class KitchenQuestion(NamedTuple):
    """What to ask the kitchen before ordering a dish."""

    without: int = 0
    """The foods to have left out."""
    about: int = 0
    """The foods that it may or may not have."""


class Contents(NamedTuple):
    """What is in a dish, as sets of `Food` that do not overlap. None of it makes a dish safe for an allergy."""

    contains: int
    optional: int
    """The kitchen can leave these out."""
    unsure: int
    incomplete: bool = False
    """Some of the menu's words were lost, and they could have named anything."""

    def verdict(self, avoided: int) -> Verdict:
        if self.contains & avoided:
            return Verdict.RULED_OUT
        return Verdict.ASK if any(self.question([avoided])) else Verdict.SUITS

    def can_suit(self, avoided: int) -> bool:
        """Whether it is known to do without these foods, at least when the kitchen is asked to leave them out."""
        return not avoided or not (self.incomplete or (self.contains | self.unsure) & avoided)

    def question(self, diets: Iterable[int]) -> KitchenQuestion:
        """Return what to ask for those of the diets that do not rule the dish out."""
        avoided = 0
        for foods in diets:
            if not self.contains & foods:
                avoided |= foods
        if self.incomplete:
            return KitchenQuestion(about=avoided)
        return KitchenQuestion(self.optional & avoided, self.unsure & avoided)


def on_one_plate(foods: int) -> int:
    """Return the foods, plus `NOT_KOSHER` if they combine meat and dairy."""
    return foods | _NOT_KOSHER if foods & MEAT and foods & DAIRY else foods


@lru_cache(1 << 14)
def judge_name(name: str, kitchen: int = 0) -> Contents:
    """Judge a dish of which only the name is known. `kitchen` is as in `judge_menu`."""
    item = MenuItem(name)
    return _weigh(item, _evidence(item), 0, (), kitchen)


def judge_addition(remark: str) -> Contents:
    """Judge a remark on an order. One such as "mild" or "no onions" brings no food, and so leaves no doubt."""
    words = _served(remark)
    if any(word.role not in (Role.SEASONING, Role.WITHOUT, *_JOINTS) for word in words):
        return judge_name(remark)
    found = combined(words)
    return Contents(found.named | found.usual, found.optional, found.unsure)


def judge_menu(items: Sequence[MenuItem], kitchen: int = 0) -> list[Contents]:
    """Judge each item of one menu. `kitchen` holds the foods that the place is listed as never serving."""
    evidence = [_evidence(item) for item in items]
    # A heading often runs on over the next section. One dish that contradicts it shows that.
    headings = {item.section: _promised_by_heading(item.section) for item in items}
    for item, found in zip(items, evidence, strict=True):
        if found.named & headings[item.section]:
            headings[item.section] = 0
    # A vegan cafe's "chicken burger" may be an imitation, but a menu with much meat shows that the listing is wrong.
    if sum(bool(found.named & kitchen) for found in evidence) > max(2, len(items) / 5):
        kitchen = 0
    counts = Counter(mark for item in items for mark in item.marks)
    usual_marks = tuple(mark for mark, count in counts.items() if count >= _MARKED_AS_A_RULE)
    return [
        _weigh(item, found, headings[item.section], item.legend + usual_marks, kitchen)
        for item, found in zip(items, evidence, strict=True)
    ]


def diets_of(contents: Contents) -> dict[str, bool | None]:
    """Return whether a dish is vegetarian and whether it is vegan, with None for unknown."""
    answers = {Verdict.SUITS: True, Verdict.ASK: None, Verdict.RULED_OUT: False}
    return {need.value: answers[contents.verdict(RULED_OUT_BY[need].value)] for need in (Need.VEGETARIAN, Need.VEGAN)}


def course_of_item(item: MenuItem) -> Course | None:
    """Return the section's course, or else that of the last dish in the name: "chicken curry soup" is a soup."""
    if item.course:
        return item.course
    title = _title(_served(item.name))
    course = next((word.course for word in reversed(title) if word.course), None)
    if course is Course.SIDE and any(group[-1].course is Course.MAIN for group in _groups(title)):
        return Course.MAIN  # "Veggie burger and chips"
    has_flesh = any(word.role is Role.FILLING and word.named & FLESH for word in title)
    return Course.MAIN if has_flesh and course in (None, Course.SIDE, Course.DESSERT) else course


def notice_of(item: MenuItem, foods: int) -> str:
    """Return the sentences of the item's notice that speak of any of these foods."""
    return ". ".join(sentence for sentence in item.notice.split(". ") if _known_in(sentence).named & foods)


@lru_cache(64)
def left_out_by(mark: Mark) -> int:
    """Return the foods that a mark says are absent, or for an option can be."""
    return lexicon()[key_of(mark.removesuffix(" option"))].usual


def _weigh(item: MenuItem, found: FoodWord, heading: int, legend: Sequence[Mark], kitchen: int) -> Contents:
    """Weigh what an item's words say against what its marks, its heading and its kitchen promise."""
    marked, offered = kitchen, _offered_in(item.description)
    for mark in item.marks:
        if mark.endswith("option"):
            offered |= left_out_by(mark)
        else:
            marked |= left_out_by(mark)
    promised = _promised_by_name(item.name)
    conflict = promised and _beyond_imitation(item.name, promised) & ~(marked | heading)
    marked |= promised
    contains, unsure = found.named | found.usual, found.unsure

    # A heading is weaker than a mark: it vouches for no unknown name, and for no dish that usually breaks it.
    if not any(word.role is Role.UNKNOWN for word in _served(item.name)):
        unsure &= ~heading
    unsure |= contains & heading
    contains &= ~heading

    # A menu that marks a diet would have said so.
    for mark in legend:
        unsure |= _DOUBTED_IF_UNMARKED.get(mark, 0) & ~heading
    if Mark.VEGETARIAN in item.marks:
        unsure |= _NOT_VEGAN
        if Mark.VEGAN in legend:
            contains |= _NOT_VEGAN

    # No mark outweighs a notice that the chips are fried in dripping. One of traces of milk is too common to count.
    noticed = _known_in(item.notice)
    conflict |= on_one_plate(found.named) & marked | (noticed.named | noticed.usual) & (MEAT | GLUTEN | NUTS)
    conflict |= _known_in(_HEDGED.sub("", item.notice)).named
    contains = on_one_plate(contains & ~marked) & ~marked
    unsure = on_one_plate(contains | unsure & ~marked) & ~marked | conflict
    optional = on_one_plate(unsure | found.optional & ~(marked | heading)) & ~marked
    return Contents(
        contains & ~offered, optional & ~unsure | unsure & offered, unsure & ~contains & ~offered, item.incomplete
    )


def _evidence(item: MenuItem) -> FoodWord:
    """Return the foods that an item's words bring, before any mark is heard."""
    name, course = _served(item.name), course_of_item(item)
    title = _title(name)
    rest = name[len(title) :] + _served(item.description)
    # Tomato and lettuce in a description do not say what a wrap is filled with, but chicken or tofu does.
    is_filled = any(_is_flesh(word) or (word.role is Role.PROTEIN and word.course) for word in rest)

    words, listed = [], list[FoodWord]()
    for group in _groups(title):
        # The ingredients of "leek and garlic pie" are all in the pie. Pasta is made of what it comes with.
        near = listed + group if len(group) > 1 else group
        if group[-1].role is Role.BASE and group[-1].usual & GLUTEN:
            near = name
        has_filling = is_filled or any(_fills(word, course) for word in near)
        words += [_with_filling(word, has_filling) for word in group]
        listed = [] if any(word.role in DISH_ROLES for word in group) else listed + group
    for group in _groups(rest):
        has_filling = is_filled or any(_fills(word, course) for word in group)
        for word in group:
            word = _with_filling(word, has_filling or word in title or word.role is Role.BASE)
            # "Pizza (GF)" is a gluten-free pizza, but "soup (GF) with baguette" may not speak for the bread,
            # nor "curry (VG) with raita" for the side dish.
            beyond_marks = GLUTEN | DAIRY if word.course is Course.SIDE else GLUTEN
            words.append(word._replace(named=word.named | word.usual & beyond_marks))

    unsure = _unstated(item, title, course, is_filled) | _known_in(f"{item.part}. {item.notice}").foods
    # A mark after "burger: bun, fries, slaw" may be the slaw's, since nothing is said to replace the meat.
    is_replaced = (
        is_filled or not item.description or any(word.role in (Role.PROTEIN, Role.DIET) for word in name + rest[:1])
    )
    meat = 0 if is_replaced else combined(word for word in title if word.role is Role.ADAPTABLE_DISH).usual & FLESH
    return combined(
        [*words, *_served(item.warning), _implied(item.section, title), FoodWord(Role.DISH, meat, unsure=unsure)]
    )


def _unstated(item: MenuItem, title: list[FoodWord], course: Course | None, is_filled: bool) -> int:
    """Return the foods that could be in a dish although no word brings them."""
    roles, unstated = {word.role for word in title}, 0
    # Among main courses, "Broccoli" or "Baguette" is how the diner's choice of meat is served.
    is_whole = course is not Course.MAIN or any(
        word.role is Role.PROTEIN or word.course in MEAL_COURSES or _is_flesh(word) for word in title
    )
    if roles.isdisjoint(DISH_ROLES):
        # Only ingredients are named, so how they are cooked is not known. "Garlic" alone is no dish at all.
        unstated = _IN_SAUCES if item.description else _IN_SAUCES | NUTS
        is_composed = Role.AND in roles or title != _served(item.name)
        if is_composed or (course in MEAL_COURSES and Role.PROTEIN not in roles):
            unstated |= DAIRY_AND_EGG
        is_whole &= any(course in _PLAIN_COURSES or _fills(word, None) for word in title)
    return unstated if is_whole or is_filled else unstated | FLESH | DAIRY_AND_EGG


@lru_cache(1 << 10)
def _known_in(text: str) -> FoodWord:
    """Return the foods in a text that is about many dishes, where an unknown word is seldom one."""
    return combined(word for word in _served(text) if word.role is not Role.UNKNOWN)


def _with_filling(word: FoodWord, is_named: bool) -> FoodWord:
    """Give an open dish every filling that it could have, unless its own is named."""
    if word.role not in OPEN_ROLES:
        return word
    unsure = word.unsure | DAIRY_AND_EGG & ~word.optional
    if is_named:
        return word._replace(optional=word.optional & ~FLESH, unsure=unsure)
    if word.optional & MEAT:  # The diner chooses a pizza's toppings.
        return word._replace(optional=word.optional | FLESH, unsure=unsure)
    return word._replace(unsure=unsure | FLESH)


def _fills(word: FoodWord, course: Course | None) -> bool:
    """Whether the word says what an open dish of this course is made of."""
    if word.role is Role.FRUIT:
        return course not in MEAL_COURSES
    return word.role in _FILLINGS or _is_flesh(word) or (word.role, word.course) == (Role.DISH, Course.MAIN)


def _is_flesh(word: FoodWord) -> bool:
    """Whether it is a meat or a fish itself, and not only made with one, as fish sauce is."""
    return word.role is not Role.SEASONING and bool(word.named & FLESH)


@lru_cache(1 << 12)
def _served(text: str) -> list[FoodWord]:
    """Return the words for what is served: without paid extras, and with "no", "vegan" and "tofu" applied."""
    words = food_words(_PAID_EXTRAS.sub(" ", text))
    # In "chicken or tofu" the diner chooses.
    is_choice = (Role.CHOICE, None) in (kinds := {(word.role, word.course) for word in words})
    is_choice &= (Role.PROTEIN, Course.MAIN) in kinds
    served, before, diet = [], FoodWord(Role.AND), 0
    for word in words:
        if before.role is Role.WITHOUT and word.role is Role.DIET:
            word = FoodWord(
                Role.SEASONING, named=word.usual & _NOT_VEGAN or word.usual & ~_NOT_KOSHER, unsure=word.usual
            )
        elif before.role is Role.WITHOUT:
            word = FoodWord(Role.SEASONING, unsure=word.foods)
        elif word.role is Role.DIET and before.role is not Role.CHOICE:
            diet |= word.usual
        elif word.role is not Role.UNKNOWN and (word.named | word.usual) & diet:
            word, diet = word.without(diet, _SUBSTITUTES & ~diet), 0
        elif word.role is Role.ADAPTABLE_DISH and before.role in _FILLINGS:
            # A "tofu burger" has no beef, but a "mushroom burger" may.
            word = word.without(FLESH, 0 if before.role is Role.PROTEIN else word.foods & FLESH)
        elif word.role is Role.FILLING and before.named & MEAT and word.foods & MEAT == MEAT:
            word = word.without(MEAT, word.usual & _PORK)  # A "lamb shank" is lamb, but a "beef sausage" may have pork.
        elif is_choice and word.role is Role.FILLING:
            word = word.without(FLESH, word.foods & FLESH)
        if word.role not in (Role.SEASONING, Role.DIET):
            diet = 0
        served.append(before := word)
    return served


def _implied(heading: str, title: list[FoodWord]) -> FoodWord:
    """Return what goes without saying under a heading such as "Lamb" or "Pizzas". Under "Fish and salads" it may."""
    words = [word for word in _served(heading) if word.role is not Role.UNKNOWN]
    if any(word.role is Role.PROTEIN for word in title):
        words = [word.without(FLESH) if word.role is Role.ADAPTABLE_DISH else word for word in words]
    found, each = combined(words), [combined(group) for group in _groups(words)]
    certain = found.named | found.usual
    is_one_kind = len(each) == 1 or all((one.named | one.usual) & FLESH for one in each)
    # With no dish in its name, an item under "Soups" is a soup, stock and all.
    unsure = certain if any(word.role in DISH_ROLES for word in title) else found.foods
    return FoodWord(Role.DISH, usual=certain if is_one_kind else 0, optional=found.optional & GLUTEN, unsure=unsure)


def _promised_by_heading(heading: str) -> int:
    """Return what a whole section lacks. "Vegetarian and vegan" is vegetarian, and "Fish and vegetarian" neither."""
    each = [_promised(group) for group in _groups(_served(heading))]
    return reduce(and_, each) if each else 0


def _promised_by_name(name: str) -> int:
    """Return what a name such as "Vegan wrap" rules out. "Burger with vegan cheese" rules out nothing."""
    groups = _groups(_title(_served(name)))
    return _promised(groups[0]) if groups else 0


def _beyond_imitation(name: str, promised: int) -> int:
    """Return the promised foods that may remain, since "vegan chorizo omelette" may speak only of the chorizo."""
    # Each word is also read alone, since "cheese omelette" is one phrase.
    whole, words = combined(food_words(name)), food_words(name.replace(" ", ","))
    for word in words:
        if word.role not in DISH_ROLES and (imitated := word.named & whole.named & promised):
            return (
                combined(words).usual & whole.usual & promised & ~(imitated | FLESH if imitated & FLESH else imitated)
            )
    return 0


def _promised(words: list[FoodWord]) -> int:
    if any(word.role in (Role.OPTION, Role.CHOICE) for word in words):
        return 0
    return reduce(or_, (word.usual for word in words if word.role is Role.DIET), 0)


def _offered_in(text: str) -> int:
    """Return the foods that words such as "can be made vegan" offer to leave out."""
    offered = 0
    for before, after in pairwise(_served(text)):
        if {before.role, after.role} == _ON_REQUEST:
            offered |= before.usual | after.usual
    return offered


def _title(name: list[FoodWord]) -> list[FoodWord]:
    """Return the dish itself, without what it comes with."""
    return list(takewhile(lambda word: word.role is not Role.WITH, name))


def _groups(words: list[FoodWord]) -> list[list[FoodWord]]:
    """Split words at "and", "with" and punctuation."""
    runs = groupby(words, lambda word: word.role in _JOINTS)
    return [list(run) for is_joint, run in runs if not is_joint]
