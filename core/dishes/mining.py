"""Mining an area's reviews for dishes and aspects, in batches that are spread over threads."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from core.arrays import Floats, Ints, Mask
from core.dishes.extractor import DishExtractor
from core.dishes.lexicon import ASPECTS
from core.dishes.vocabulary import Detail

T = TypeVar("T")
Texts = Callable[[int, int], Sequence[str]]
"""Gives the texts of the reviews from one row up to another."""
_BATCH = 1024
_TEXT_SHARE = 0.75
_ASPECT_NEEDS = 3
_ASPECT_PRIOR = 3


class Remarks(NamedTuple):
    """One element for each dish in each review, in the order of the reviews."""

    review: Ints
    dish: Ints
    sentiment: Floats

    def where(self, keep: Ints | Mask) -> "Remarks":
        return Remarks(self.review[keep], self.dish[keep], self.sentiment[keep])


class Mined(NamedTuple):
    """What some reviews say of dishes and of aspects."""

    remarks: Remarks
    aspects: Floats
    """Reviews by `ASPECTS`: the mean sentiment, or NaN where the review is silent."""

    @classmethod
    def nothing(cls) -> "Mined":
        none = np.zeros(0, np.int32)
        return cls(Remarks(none, none, np.zeros(0, np.float32)), np.zeros((0, len(ASPECTS)), np.float16))


def batches_of(count: int, size: int = _BATCH) -> list[range]:
    return [range(start, min(start + size, count)) for start in range(0, count, size)]


def shuffled(batches: Sequence[range]) -> list[range]:
    """Shuffle always into the same order, so that the first few are a fair and repeatable sample."""
    return [batches[n] for n in np.random.default_rng(0).permutation(len(batches))]


def over_batches(
    job: Callable[[Sequence[str]], T], texts: Texts, batches: Sequence[range], workers: int
) -> Iterator[T]:
    """Yield the job's result for each batch, in order. Threads help, as numpy releases the interpreter's lock."""
    with ThreadPoolExecutor(workers) as pool:
        yield from pool.map(lambda rows: job(texts(rows.start, rows.stop)), batches)


def with_stars(sentiment: Floats, stars: Floats) -> Floats:
    """Blend the sentiment with the rating: "I had the pho" in a five-star review is mild praise."""
    return _TEXT_SHARE * sentiment + (1 - _TEXT_SHARE) * np.clip((stars - 3.2) / 1.8, -1, 1)


def mine(extractor: DishExtractor, texts: Sequence[str]) -> Mined:
    scan = extractor.scan(texts)
    tokens, foods, opinions = scan
    dishes = foods.where(extractor.detail[foods.phrase] > Detail.PART.value)
    cues, aspect = extractor.aspects(scan)
    of_dishes, of_cues = np.split(opinions.at(np.append(dishes.last, cues)), [len(dishes.last)])

    width = len(extractor.detail)
    pairs, pair = np.unique(tokens.text_of(dishes.last) * width + dishes.phrase, return_inverse=True)
    sentiment = np.bincount(pair, of_dishes) / np.bincount(pair)
    review, dish = np.array(np.divmod(pairs, width), np.int32)

    cell, cells = tokens.text_of(cues) * len(ASPECTS) + aspect, len(tokens.text_ends) * len(ASPECTS)
    with np.errstate(invalid="ignore"):
        aspects = np.bincount(cell, of_cues, cells) / np.bincount(cell, minlength=cells)
    return Mined(
        Remarks(review, dish, sentiment.astype(np.float32)), aspects.reshape(-1, len(ASPECTS)).astype(np.float16)
    )


def mine_all(extractor: DishExtractor, texts: Texts, stars: Floats, workers: int = 1) -> Mined:
    """Mine one text for each of `stars`. The result does not depend on `workers`."""
    batches = batches_of(len(stars), 2 * _BATCH)  # Smaller ones leave the threads waiting on each other.
    # These grow in place. Joining the batches at the end would take twice the memory.
    reviews, dishes, sentiments = array("i"), array("i"), array("f")
    aspects = np.empty((len(stars), len(ASPECTS)), np.float16)
    results = over_batches(partial(mine, extractor), texts, batches, workers)
    for rows, ((review, dish, sentiment), of_reviews) in zip(batches, results, strict=True):
        review += rows.start
        reviews.frombytes(review.tobytes())
        dishes.frombytes(dish.tobytes())
        sentiments.frombytes(with_stars(sentiment, stars[review]).astype(np.float32).tobytes())
        aspects[rows.start : rows.stop] = of_reviews
    return Mined(Remarks(np.asarray(reviews), np.asarray(dishes), np.asarray(sentiments)), aspects)


def aspect_scores(of_reviews: Floats, place: Ints, places: int) -> Floats:
    """Return places by `ASPECTS`, from 0 to 1, pulled towards the area's mean while few reviews speak."""
    scores = []
    for sentiment in of_reviews.T:
        mentioned = ~np.isnan(sentiment)
        count = np.bincount(place[mentioned], minlength=places)
        total = np.bincount(place[mentioned], sentiment[mentioned], places)
        mean = (total + _ASPECT_PRIOR * total.sum() / max(count.sum(), 1)) / (count + _ASPECT_PRIOR)
        scores.append(np.where(count >= _ASPECT_NEEDS, (mean + 1) / 2, np.nan))
    return np.stack(scores, axis=1, dtype=np.float32)
