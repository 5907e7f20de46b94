"""Adjusting a known dish's name by the words around it: a longer name, or a plainer dish after a list of toppings."""

import numpy as np

from core.dishes.food_words import FLESH, NUTS, OPEN_ROLES, UNKNOWN, combined, food_words, lexicon
from core.dishes.lexicon import never_in_names
from core.dishes.phrases import Spans
from core.dishes.tokens import Gap, Tokens, WordIds
from core.dishes.vocabulary import Detail, DishTerm, Vocabulary, shipped_modifiers

MAX_MODIFIERS = 3
_TOPPINGS_REACH = 5
_ARTICLES = frozenset({"the", "their", "a", "an"})
_LINKS = frozenset({"with", "in", "on", "over"})


def full_name(text: str, tokens: Tokens, term: DishTerm, first: int, last: int) -> tuple[DishTerm, int, int]:
    """Extend a name from "tacos" to "grilled shrimp tacos", or from "chicken" to "chicken with garlic sauce"."""
    before = _modifiers_before(text, tokens, first)
    after = _served_with(tokens, last)
    lone_ingredient = term.detail is Detail.PART and not before
    if not lone_ingredient and not _changes_who_eats_it(after, term):
        after = []
    if before or after:
        first, last = first - len(before), last + len(after)
        term = term.extended(" ".join(text[tokens.start[first] : tokens.end[last]].lower().split()), before, after)
    return term, first, last


def _changes_who_eats_it(after: list[str], dish: DishTerm) -> bool:
    """Whether the words after a dish add meat, fish or nuts to it, as in "grilled cheese with ham"."""
    if after[:1] != ["with"]:
        return False
    added, own = (combined(food_words(text)) for text in (" ".join(after), dish.name))
    return bool(added.named & ~own.foods & (FLESH | NUTS))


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

    def __init__(self, vocabulary: Vocabulary, words: WordIds) -> None:
        self._flesh = words.mask(key.split()[-1] for key in shipped_modifiers() if lexicon()[key].named & FLESH)
        self._in_list = words.mask(["and", *(key.split()[-1] for key in shipped_modifiers())])
        self._plainer = np.arange(len(vocabulary.entries), dtype=np.int32)
        for number, term in enumerate(vocabulary.entries):
            topping, _, plain = term.keys[0].partition(" ")
            is_meatless = topping in shipped_modifiers() and not lexicon()[topping].named & FLESH
            if is_meatless and plain in vocabulary.numbers and lexicon().get(plain, UNKNOWN).role in OPEN_ROLES:
                self._plainer[number] = vocabulary.numbers[plain]

    def generalise(self, tokens: Tokens, foods: Spans) -> Spans:
        """Replace a meatless dish by its plain kind, if it ends a list of toppings that has a meat or a fish."""
        suspects = np.flatnonzero(self._plainer[foods.phrase] != foods.phrase)
        at, phrase = foods.first[suspects], foods.phrase.copy()
        for _ in range(_TOPPINGS_REACH):
            goes_on = (tokens.gap[at] <= Gap.PAUSE.value) & self._in_list[tokens.ids[at - 1]]
            suspects, at = suspects[goes_on], at[goes_on] - 1
            wrong = suspects[self._flesh[tokens.ids[at]]]
            phrase[wrong] = self._plainer[foods.phrase[wrong]]
        return Spans(foods.first, foods.last, phrase)
