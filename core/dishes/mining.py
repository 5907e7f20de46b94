"""Reading every review of an area, in batches that can be spread over cores."""

from array import array
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.dishes.batches import Texts, batches_of, over_batches
from core.dishes.extractor import DishExtractor
from core.dishes.lexicon import ASPECTS
from core.dishes.vocabulary import Detail
from core.menus.profiles import Remarks

_BATCH = 2048  # Smaller ones leave the threads waiting on each other, and larger ones only take more memory.
_TEXT_SHARE = 0.75
_ASPECT_NEEDS = 3
_ASPECT_PRIOR = 3


class Mined(NamedTuple):
    remarks: Remarks
    aspects: Floats
    """Reviews by `ASPECTS`: the mean sentiment, or NaN where the review is silent."""

    @classmethod
    def nothing(cls) -> "Mined":
        none = np.zeros(0, np.int32)
        return cls(Remarks(none, none, np.zeros(0, np.float32)), np.zeros((0, len(ASPECTS)), np.float16))


def with_stars(sentiment: Floats, stars: Floats) -> Floats:
    """Tip the balance by the rating: "I had the pho" in a five-star review is mild praise."""
    return _TEXT_SHARE * sentiment + (1 - _TEXT_SHARE) * np.clip((stars - 3.2) / 1.8, -1, 1)


def mine(reader: DishExtractor, texts: Iterable[str]) -> Mined:
    reading = reader.scan(texts)
    tokens, foods, opinions = reading
    dishes = foods.where(reader.detail[foods.phrase] > Detail.PART.value)
    cues, aspect = reader.aspects(reading)
    of_dishes, of_cues = np.split(opinions.at(np.append(dishes.last, cues)), [len(dishes.last)])

    width = len(reader.detail)
    pairs, pair = np.unique(tokens.text_of(dishes.last) * width + dishes.phrase, return_inverse=True)
    sentiment = np.bincount(pair, of_dishes) / np.bincount(pair)
    remarks = Remarks((pairs // width).astype(np.int32), (pairs % width).astype(np.int32), sentiment.astype(np.float32))

    cell, cells = tokens.text_of(cues) * len(ASPECTS) + aspect, len(tokens.text_ends) * len(ASPECTS)
    with np.errstate(invalid="ignore"):
        aspects = np.bincount(cell, of_cues, cells) / np.bincount(cell, minlength=cells)
    return Mined(remarks, aspects.reshape(-1, len(ASPECTS)).astype(np.float16))


def mine_all(reader: DishExtractor, texts: Texts, stars: Floats, workers: int = 1) -> Mined:
    """One text for each of `stars`. The result does not depend on `workers`."""
    batches = batches_of(len(stars), _BATCH)
    # These grow in place. Joining the batches at the end would take twice the memory.
    reviews, dishes, sentiments = array("i"), array("i"), array("f")
    aspects = np.empty((len(stars), len(ASPECTS)), np.float16)
    results = over_batches(mine, reader, texts, batches, workers)
    for rows, ((review, dish, sentiment), of_reviews) in zip(batches, results, strict=True):
        review += rows.start
        reviews.frombytes(review.tobytes())
        dishes.frombytes(dish.tobytes())
        sentiments.frombytes(with_stars(sentiment, stars[review]).astype(np.float32).tobytes())
        aspects[rows.start : rows.stop] = of_reviews
    return Mined(Remarks(np.asarray(reviews), np.asarray(dishes), np.asarray(sentiments)), aspects)


def aspect_scores(of_reviews: Floats, place: Ints, places: int) -> Floats:
    """Places by `ASPECTS`, from 0 to 1, pulled towards the area's mean while few reviews speak."""
    scores = np.full((places, len(ASPECTS)), np.nan, np.float32)
    for aspect, sentiment in enumerate(of_reviews.T):
        said = ~np.isnan(sentiment)
        count, total = np.bincount(place[said], minlength=places), np.bincount(place[said], sentiment[said], places)
        mean = (total + _ASPECT_PRIOR * total.sum() / max(count.sum(), 1)) / (count + _ASPECT_PRIOR)
        scores[:, aspect] = np.where(count >= _ASPECT_NEEDS, (mean + 1) / 2, np.nan)
    return scores
