"""The menu paper's experiment: predicting which dishes a person's next reviews will name."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Ints, Mask, span_of
from core.dishes.extractor import LIKED, DishExtractor
from core.dishes.mining import Remarks, Texts, batches_of, mine_all, shuffled
from core.dishes.vocabulary import Detail
from core.errors import UserError
from core.evaluation.experiment import Estimate, Figures, Progress, percent
from core.evaluation.measures import newest_fifth
from core.evaluation.menu_baselines import Recommenders, mixed_shares
from core.menus.training import learn_words
from core.places.place import Place
from core.reviews import Reviews

_MIN_REVIEWS = 5
_MOST_TESTED = 20_000
_MEASURES = ("precision", "recall", "f1", "hit_rate")


@dataclass(frozen=True)
class MenuReport:
    """What `fairfork evaluate menus` reports."""

    people: int
    test_reviews: int
    dishes: int
    mixed_sentiment: dict[str, float]
    results: dict[str, Figures]
    """By which of a review's dishes count: those "mentioned" or those "praised"."""


def evaluate_menus(places: Sequence[Place], reviews: Reviews, texts: Texts, progress: Progress) -> MenuReport:
    by_date, held_out = np.lexsort((reviews.day, reviews.user)), np.zeros(len(reviews), bool)
    held_out[by_date] = newest_fifth(reviews[by_date], _MIN_REVIEWS)

    def training_texts(start: int, stop: int) -> list[str]:
        return ["" if hidden else text for text, hidden in zip(texts(start, stop), held_out[start:stop], strict=True)]

    progress("Learning words from the training reviews")
    extractor = DishExtractor(*learn_words(places, reviews, training_texts))
    progress(f"Mining {len(reviews):,} reviews")
    remarks = mine_all(extractor, texts, reviews.stars).remarks
    remarks = remarks.where(extractor.detail[remarks.dish] >= Detail.PLAIN.value)
    tested = _test_reviews(remarks, reviews, held_out)
    if not len(tested):
        raise UserError(
            f"Menus cannot be measured here: that needs people with {_MIN_REVIEWS} or more written reviews, "
            "naming dishes in English."
        )
    progress(f"Recommending for {len(tested):,} reviews")
    training, users = remarks.where(~held_out[remarks.review]), np.unique(reviews.user[tested])
    recommenders = Recommenders(training, reviews, len(places), len(extractor.detail), users)
    cases = list(zip(reviews.user[tested], reviews.place[tested], strict=True))
    ranked = {
        name: [recommenders.best(place, score(user, place)) for user, place in cases]
        for name, score in recommenders.all().items()
    }
    results = {}
    for counted, said in ("mentioned", remarks), ("praised", remarks.where(remarks.sentiment >= LIKED)):
        truths = [set(said.dish[span_of(said.review, review)].tolist()) for review in tested]
        results[counted] = {name: score_lists(lists, truths) for name, lists in ranked.items()}
    sample = [text for rows in shuffled(batches_of(len(reviews)))[:20] for text in texts(rows.start, rows.stop) if text]
    return MenuReport(len(users), len(tested), len(np.unique(remarks.dish)), mixed_shares(sample), results)


def _test_reviews(remarks: Remarks, reviews: Reviews, held_out: Mask) -> Ints:
    """The rows to test. As in the paper, only of people who name at least the average number of dishes a review."""
    named = np.bincount(remarks.review, minlength=len(reviews))
    detailed = np.bincount(reviews.user, named) * len(reviews) >= np.bincount(reviews.user) * named.sum()
    tested = np.flatnonzero(held_out & detailed[reviews.user] & (named > 0))
    return np.random.default_rng(0).permutation(tested)[:_MOST_TESTED]


def score_lists(ranked: Sequence[Ints], truths: Sequence[set[int]]) -> dict[str, Estimate | None]:
    """Score each ranked list, cut to as many dishes as its review names. An empty list scores 0."""
    rows = []
    for dishes, truth in zip(ranked, truths, strict=True):
        if truth:
            recommended = dishes[: len(truth)].tolist()
            hits = len(truth.intersection(recommended))
            f1 = 2 * hits / (len(recommended) + len(truth))
            rows.append((hits / max(len(recommended), 1), hits / len(truth), f1, hits > 0))
    columns = np.reshape(rows, (-1, len(_MEASURES))).T
    return dict(zip(_MEASURES, map(percent, columns), strict=True))
