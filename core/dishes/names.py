"""Adjusting a known dish's name by the words around it: a longer name, or a plainer dish after a list of toppings."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from core.dishes.lexicon import never_in_names
from core.dishes.phrases import Spans
from core.dishes.tokens import Gap, Tokens, Words
from core.dishes.vocabulary import FLESH, Detail, DishTerm, Vocabulary, shipped_modifiers

MAX_MODIFIERS = 3
_TOPPINGS_REACH = 5
_ARTICLES = frozenset({"the", "their", "a", "an"})
_LINKS = frozenset({"with", "in", "on", "over"})


class Name(NamedTuple):
    """A dish, with the first and last token that name it."""

    term: DishTerm
    first: int
    last: int


def full_name(vocabulary: Vocabulary, text: str, tokens: Tokens, name: Name) -> Name:
    """Extend a name from "tacos" to "grilled shrimp tacos", or from "chicken" to "chicken with garlic sauce"."""
    term, first, last = name
    before = _modifiers_before(text, tokens, first)
    after = _served_with(tokens, last)
    lone_ingredient = term.detail is Detail.PART and not before
    if not lone_ingredient and not _brings_flesh(after, term):
        after = []
    if not before and not after:
        return name
    first, last = first - len(before), last + len(after)
    written = " ".join(text[tokens.start[first] : tokens.end[last]].lower().split())
    return Name(vocabulary.compose(written, term, before, after), first, last)


def _brings_flesh(after: list[str], dish: DishTerm) -> bool:
    """Whether the words after a meatless dish add meat or fish, as in "grilled cheese with ham"."""
    adds = (shipped_modifiers()[form].adds for form in after if form in shipped_modifiers())
    return after[:1] == ["with"] and not dish.contains & FLESH.value and any(food & FLESH.value for food in adds)


def _modifiers_before(text: str, tokens: Tokens, first: int) -> list[str]:
    """Ingredients and ways of cooking, and a word such as "Godzilla" in "the Godzilla roll"."""
    reach = 0
    while reach <= MAX_MODIFIERS and not tokens.gap[first - reach]:
        reach += 1
    forms = tokens.forms(tokens.start[first - reach], tokens.start[first])
    start = reach
    while size := _modifier_ending(forms[max(reach - MAX_MODIFIERS, 0) : start]):
        start -= size
    if start >= 2 and forms[start - 2] in _ARTICLES and forms[start - 1] not in never_in_names():
        at = first - reach + start - 1
        word = text[tokens.start[at] : tokens.end[at]]
        start -= word.istitle() and word.isalpha()
    return forms[start:]


def _modifier_ending(forms: list[str]) -> int:
    """How many of the last words make one modifier."""
    return next((n for n in range(len(forms), 0, -1) if " ".join(forms[-n:]) in shipped_modifiers()), 0)


def _served_with(tokens: Tokens, last: int) -> list[str]:
    stop = last + 1
    while stop < min(len(tokens), last + 2 + MAX_MODIFIERS) and not tokens.gap[stop]:
        stop += 1
    link, *forms = tokens.forms(tokens.end[last], tokens.end[stop - 1]) or [""]
    size = 0
    while size < len(forms) and (_modifier_ending(forms[: size + 1]) or (size and forms[size] == "sauce")):
        size += 1
    return [link, *forms[:size]] if size and link in _LINKS else []


class Toppings:
    """Keeps praise for a "sausage and mushroom pizza" from being credited to the meatless mushroom pizza."""

    def __init__(self, vocabulary: Vocabulary, words: Words) -> None:
        flesh = defaultdict(int, {"and": 0})
        for key, modifier in shipped_modifiers().items():
            flesh[key.split()[-1]] |= modifier.adds & FLESH.value
        self._flesh = words.table(flesh.items(), np.int32)
        self._in_list = words.mask(flesh)
        self._plainer = np.array([_plainer(vocabulary, number) for number in range(len(vocabulary.entries))], np.int32)
        contains = np.array([term.contains for term in vocabulary.entries], np.int32)
        self._left_out = contains[self._plainer] & ~contains & FLESH.value

    def generalise(self, tokens: Tokens, foods: Spans) -> Spans:
        """Replace a dish by its plain kind, which may hold anything, if it follows a meat or fish that it lacks."""
        suspects = np.flatnonzero(self._left_out[foods.phrase])
        at, phrase = foods.first[suspects], foods.phrase.copy()
        for _ in range(_TOPPINGS_REACH):
            goes_on = (tokens.gap[at] <= Gap.PAUSE.value) & self._in_list[tokens.ids[at - 1]]
            suspects, at = suspects[goes_on], at[goes_on] - 1
            wrong = suspects[self._flesh[tokens.ids[at]] & self._left_out[foods.phrase[suspects]] != 0]
            phrase[wrong] = self._plainer[foods.phrase[wrong]]
        return Spans(foods.first, foods.last, phrase)


def _plainer(vocabulary: Vocabulary, number: int) -> int:
    """The dish that is left without the ingredients that lead its name, or else the same one."""
    forms = vocabulary.entries[number].keys[0].split()
    if vocabulary.entries[number].detail is Detail.SPECIFIC:
        for size in range(len(forms) - 1, 0, -1):
            plain = vocabulary.numbers.get(" ".join(forms[size:]))
            if plain is not None and vocabulary.entries[plain].varies and not vocabulary.unknown_in(forms[:size]):
                return plain
    return number
