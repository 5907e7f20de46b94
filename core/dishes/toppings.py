"""Keeping praise for a "sausage and mushroom pizza" from being credited to the meatless mushroom pizza."""

from collections import defaultdict

import numpy as np

from core.dishes.phrases import Spans
from core.dishes.tokens import Gap, Tokens
from core.dishes.vocabulary import FLESH, Detail, Vocabulary, shipped_modifiers
from core.dishes.words import Words

_REACH = 5


class Toppings:
    def __init__(self, vocabulary: Vocabulary, words: Words) -> None:
        flesh = defaultdict(int, {"and": 0})
        for key, modifier in shipped_modifiers().items():
            flesh[key.split()[-1]] |= modifier.adds & FLESH.value
        self._flesh = words.table(flesh.items(), np.int32)
        self._in_list = words.table(((form, True) for form in flesh), bool)
        self._plainer = np.array([_plainer(vocabulary, number) for number in range(len(vocabulary.entries))], np.int32)
        contains = np.array([entry.contains for entry in vocabulary.entries], np.int32)
        self._left_out = contains[self._plainer] & ~contains & FLESH.value

    def heeded(self, tokens: Tokens, foods: Spans) -> Spans:
        """A name that ends a list with meat or fish that it lacks counts as the plain dish, which may hold anything."""
        doubted = np.flatnonzero(self._left_out[foods.phrase])
        at, phrase = foods.first[doubted], foods.phrase.copy()
        for _ in range(_REACH):
            goes_on = (tokens.gap[at] <= Gap.PAUSE.value) & self._in_list[tokens.ids[at - 1]]
            doubted, at = doubted[goes_on], at[goes_on] - 1
            belied = doubted[self._flesh[tokens.ids[at]] & self._left_out[foods.phrase[doubted]] != 0]
            phrase[belied] = self._plainer[foods.phrase[belied]]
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
