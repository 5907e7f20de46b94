"""Scoring the sentiment around any word of a text."""

import zlib
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.dishes.lexicon import PAIR_SLOTS, Learnt, shipped_opinions, word_classes
from core.dishes.phrases import PhraseTrie
from core.dishes.tokens import Gap, Tokens, WordIds

_NEGATION_REACH = 7
_SHIPPED_SCALE = 0.25
_LEARNT_SCALE = 0.3
_OWN_WEIGHT, _CLAUSE_WEIGHT, _SENTENCE_WEIGHT = 1.3, 0.7, 0.05


class WordScores(NamedTuple):
    """Each token's own sentiment, and the gap before it, as `Sentiment.syntax` gives it."""

    gap: Ints
    score: Floats

    def at(self, tokens: Ints) -> Floats:
        """Return the sentiment at these tokens, from -1 to 1. Near words count most, those past a "but" hardly."""
        sums = []
        for gap in Gap.PAUSE, Gap.CLAUSE, Gap.SENTENCE:
            starts = np.flatnonzero(self.gap >= gap.value)
            sums.append(np.add.reduceat(self.score, starts)[np.searchsorted(starts, tokens, side="right") - 1])
        own, clause, sentence = np.array(sums, float)
        nearby = _CLAUSE_WEIGHT * (clause - own) + _SENTENCE_WEIGHT * (sentence - clause)
        # A dish with a verdict of its own borrows little from its neighbours in a list.
        return np.tanh(_OWN_WEIGHT * own + nearby / (1 + 3 * np.abs(own)))


class Sentiment:
    """Scores tokens by the shipped opinions and by the weights learnt from an area's stars."""

    def __init__(self, words: WordIds, learnt: Learnt) -> None:
        classes, opinions = word_classes(), shipped_opinions()
        breaks = dict.fromkeys(classes["joiner"], Gap.PAUSE) | dict.fromkeys(classes["contrast"], Gap.CLAUSE)
        self._breaks = words.table(breaks.items(), np.uint8)
        self._warnings = words.mask(classes["warning"])
        self._negators = PhraseTrie(dict.fromkeys(classes["negator"], 0), words)
        self._pronouns, self._verbs = words.mask(classes["pronoun"]), words.mask(classes["verb"])
        self._shipped = words.table(((key, value) for key, value in opinions.items() if " " not in key), np.float32)
        self._idioms = PhraseTrie({key: number for number, key in enumerate(opinions) if " " in key}, words)
        self._idiom_values = np.array(list(opinions.values()), np.float32)
        self._learnt = np.zeros((len(words.forms), 2), np.float32)
        self._learnt[[words.ids[form] for form in learnt.forms]] = learnt.weights
        self._pairs = learnt.pairs
        self._hashes = np.array([zlib.crc32(form.encode()) for form in words.forms], np.uint32)

    def syntax(self, tokens: Tokens, literal: Mask) -> tuple[Ints, Mask]:
        """Return the gaps, with "and" a pause and "but" the start of a clause, and which tokens are negated.

        Only `literal` words count: not those in "mac and cheese" or "can't wait".
        """
        negators = self._negators.find(tokens).last
        breaks = self._breaks.take(tokens.ids) * literal
        breaks[negators] = Gap.SPACE  # as in "anything but"
        gap = np.maximum(tokens.gap, breaks)
        # "The salmon, however, was perfect" is one remark.
        asides = np.flatnonzero(breaks[:-1] == Gap.CLAUSE.value)
        between_commas = (tokens.gap[asides] == Gap.PAUSE.value) & (tokens.gap[asides + 1] == Gap.PAUSE.value)
        asides = asides[between_commas & self._verbs[tokens.ids[asides + 1]]]
        gap[asides] = gap[asides + 1] = Gap.SPACE
        # "Get the tacos, skip the nachos" is two remarks.
        gap[(gap == Gap.PAUSE.value) & self._warnings.take(tokens.ids)] = Gap.CLAUSE
        # "I had the pho. It was bland" is one remark.
        starts = np.flatnonzero(gap[:-1] == Gap.SENTENCE.value)
        gap[starts[self._pronouns[tokens.ids[starts]] & self._verbs[tokens.ids[starts + 1]]]] = Gap.PAUSE
        negated = np.zeros(len(tokens), bool)
        joined = np.append(gap == 0, False)
        at = negators[literal[negators]]
        for _ in range(_NEGATION_REACH):
            at = at[joined[at + 1]] + 1
            negated[at] = True
        return gap, negated

    def pair_slots(self, tokens: Tokens, literal: Mask) -> Ints:
        """A slot for each word with the one before it. Slot 0 is for those that follow punctuation or a dish."""
        hashes = self._hashes.take(tokens.ids)
        paired = (tokens.gap == 0) & np.roll(literal, 1)
        return ((np.roll(hashes, 1) * np.uint32(31) + hashes) % np.uint32(PAIR_SLOTS)) * paired

    def opinions(self, tokens: Tokens, named: Mask) -> WordScores:
        """Score each token. Those that are `named`, as part of a dish, score 0: jerk chicken is not rude."""
        idioms = self._idioms.find(tokens)
        literal = ~(named | idioms.cover(len(tokens)))
        gap, negated = self.syntax(tokens, literal)
        score = self._shipped.take(tokens.ids) * literal
        score[idioms.first] = self._idiom_values[idioms.phrase] * ~named[idioms.first]
        # "Not good" is a complaint, whereas "not bad" is faint praise.
        turned = score[negated]
        score[negated] = turned * np.where(turned > 0, -0.8, -0.4)
        score *= _SHIPPED_SCALE
        if len(self._pairs):
            learnt = self._learnt.take(tokens.ids * 2 + negated) + self._pairs.take(self.pair_slots(tokens, literal))
            score += learnt * literal * _LEARNT_SCALE
        return WordScores(gap, score)
