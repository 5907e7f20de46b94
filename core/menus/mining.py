"""Reading every review of an area, in batches that can be spread over processes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.menus.lexicon import ASPECTS
from core.menus.profiles import Remarks
from core.menus.reader import Reader
from core.menus.vocabulary import Detail

_TEXT_SHARE = 0.75


class Mined(NamedTuple):
    remarks: Remarks
    aspects: Floats
    """Reviews by `ASPECTS`: the mean sentiment, or NaN where the review is silent."""


def with_stars(sentiment: Floats, stars: Floats) -> Floats:
    """Tip the balance by the rating: "I had the pho" in a five-star review is mild praise."""
    return _TEXT_SHARE * sentiment + (1 - _TEXT_SHARE) * np.clip((stars - 3.2) / 1.8, -1, 1)


def mine(reader: Reader, texts: Sequence[str]) -> Mined:
    reading = reader.scan(texts)
    tokens, foods, opinions = reading
    dishes = foods.where(reader.detail[foods.phrase] > Detail.PART.value)
    cues, aspect = reader.aspects(reading)
    of_dishes, of_cues = np.split(opinions.at(np.append(dishes.last, cues)), [len(dishes.last)])

    width = len(reader.detail)
    pairs, pair = np.unique(tokens.text_of(dishes.last) * width + dishes.phrase, return_inverse=True)
    sentiment = np.bincount(pair, of_dishes) / np.bincount(pair)
    remarks = Remarks((pairs // width).astype(np.int32), (pairs % width).astype(np.int32), sentiment.astype(np.float32))

    cell, cells = tokens.text_of(cues) * len(ASPECTS) + aspect, len(texts) * len(ASPECTS)
    with np.errstate(invalid="ignore"):
        aspects = np.bincount(cell, of_cues, cells) / np.bincount(cell, minlength=cells)
    return Mined(remarks, aspects.reshape(-1, len(ASPECTS)).astype(np.float16))
