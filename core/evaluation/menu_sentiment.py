"""The menu paper's sentiment, (p - n) / (p + n), with VADER's words standing in for the proprietary LIWC."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from core.arrays import Floats, Ints
from core.dishes.lexicon import vader_words
from core.dishes.spelling import base_form
from core.dishes.tokens import Gap, tokenize
from core.dishes.words import Words


@cache
def _polarities() -> tuple[Words, Ints]:
    signs = {base_form(word): 1 if valence > 0 else -1 for word, valence in vader_words().items()}
    words = Words(signs)
    return words, words.table(signs.items(), int)


def paper_sentiment(texts: Sequence[str], unit: Gap = Gap.TEXT) -> Floats:
    """For each text or sentence that has any words; NaN where none of them is positive or negative."""
    words, signs = _polarities()
    tokens = tokenize(texts, words)
    part, sign = np.cumsum(tokens.gap >= unit) - 1, signs[tokens.ids]
    with np.errstate(invalid="ignore"):
        return np.bincount(part, sign) / np.bincount(part, np.abs(sign))


def mixed_shares(texts: Sequence[str]) -> dict[str, float]:
    """The share of sentences, and of whole reviews, that hold both positive and negative words."""
    units = {"sentences": paper_sentiment(texts, Gap.SENTENCE), "reviews": paper_sentiment(texts)}
    return {name: round(int((np.abs(values) < 1).sum()) / max(len(values), 1), 4) for name, values in units.items()}
