"""How the writer feels about what stands at a given word."""

import zlib
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.menus.lexicon import PAIR_SLOTS, Learnt, shipped_opinions, word_classes
from core.menus.phrases import Phrases
from core.menus.tokens import Gap, Tokens, Words

_NEGATION_REACH = 4
_SHIPPED_SCALE = 0.25
_LEARNT_SCALE = 0.3
_SCOPE_WEIGHTS = {Gap.PAUSE: 0.6, Gap.CLAUSE: 0.7, Gap.SENTENCE: 0.03}


class Syntax(NamedTuple):
    gap: Ints
    """As in `Tokens`, with "and" a pause and "but" the start of a clause."""
    negated: Mask


class Opinions(NamedTuple):
    gap: Ints
    score: Floats

    def at(self, tokens: Ints) -> Floats:
        """From -1 to 1. The nearest words count most, and those beyond a "but" hardly at all."""
        total = np.zeros(len(tokens))
        for gap, weight in _SCOPE_WEIGHTS.items():
            starts = np.flatnonzero(self.gap >= gap.value)
            total += weight * np.add.reduceat(self.score, starts)[np.searchsorted(starts, tokens, side="right") - 1]
        return np.tanh(total)


class Sentiment:
    def __init__(self, words: Words, learnt: Learnt) -> None:
        classes, opinions = word_classes(), shipped_opinions()
        breaks = [(form, Gap.PAUSE) for form in classes["joiner"]] + [
            (form, Gap.CLAUSE) for form in classes["contrast"]
        ]
        self._breaks = words.table(breaks, np.uint8)
        self._negators = words.table(((form, True) for form in classes["negator"]), bool)
        self._shipped = words.table(((key, value) for key, value in opinions.items() if " " not in key), np.float32)
        idioms = [key for key in opinions if " " in key]
        self._idioms = Phrases(idioms, words)
        self._idiom_values = np.array([opinions[key] for key in idioms], np.float32)
        self._learnt = np.zeros((len(words.forms), 2), np.float32)
        self._learnt[[words.ids[form] for form in learnt.forms]] = learnt.weights
        self._pairs = learnt.pairs
        self._hashes = np.array([zlib.crc32(form.encode()) for form in words.forms], np.uint32)

    def syntax(self, tokens: Tokens, named: Mask) -> Syntax:
        """`named` marks the words of dishes, so that "mac and cheese" stays in one piece."""
        gap = np.maximum(tokens.gap, self._breaks.take(tokens.ids) * ~named)
        negated = np.zeros(len(tokens), bool)
        joined = np.append(gap == 0, False)
        at = np.flatnonzero(self._negators.take(tokens.ids))
        for _ in range(_NEGATION_REACH):
            at = at[joined[at + 1]] + 1
            negated[at] = True
        return Syntax(gap, negated)

    def pair_slots(self, tokens: Tokens) -> Ints:
        """A slot for each word with the one before it. Slot 0 is for words that follow punctuation."""
        hashes = self._hashes.take(tokens.ids)
        return ((np.roll(hashes, 1) * np.uint32(31) + hashes) % np.uint32(PAIR_SLOTS)) * (tokens.gap == 0)

    def opinions(self, tokens: Tokens, named: Mask) -> Opinions:
        """Words in a dish's name carry no opinion: jerk chicken is not rude."""
        gap, negated = self.syntax(tokens, named)
        score = self._shipped_scores(tokens, negated) * _SHIPPED_SCALE
        if len(self._pairs):
            learnt = self._learnt.take(tokens.ids * 2 + negated) + self._pairs.take(self.pair_slots(tokens))
            score += learnt * _LEARNT_SCALE
        return Opinions(gap, score * ~named)

    def _shipped_scores(self, tokens: Tokens, negated: Mask) -> Floats:
        score = self._shipped.take(tokens.ids)
        idioms = self._idioms.find(tokens)
        score[idioms.cover(len(tokens))] = 0
        score[idioms.first] = self._idiom_values[idioms.phrase]
        # "Not good" is a complaint, whereas "not bad" is faint praise.
        turned = score[negated]
        score[negated] = turned * np.where(turned > 0, -0.8, -0.4)
        return score
