"""Fitting an area's menu model."""

from collections.abc import Callable, Sequence

import numpy as np

from core.menus.lexicon import ASPECTS, Learnt
from core.menus.meals import find_meals
from core.menus.mining import mine, with_stars
from core.menus.model import MenuModel
from core.menus.profiles import Profiles, Remarks
from core.menus.reader import Reader
from core.menus.vocabulary import shipped_vocabulary
from core.places import Place
from core.reviews import Reviews


def fit_menus(
    places: Sequence[Place],
    reviews: Reviews,
    texts: Callable[[int, int], list[str]],
    *,
    workers: int = 1,
    progress: Callable[[str], None] = lambda _: None,
) -> MenuModel:
    vocabulary, learnt = shipped_vocabulary(), Learnt()
    parts = [Remarks(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))]
    if len(reviews):
        reader = Reader(vocabulary, learnt)
        for start in range(0, len(reviews), 1000):
            found = mine(reader, texts(start, min(start + 1000, len(reviews)))).remarks
            parts.append(found._replace(review=found.review + start))
    review, dish, sentiment = map(np.concatenate, zip(*parts, strict=True))
    sentiment = with_stars(sentiment, reviews.stars[review])
    return MenuModel(
        vocabulary,
        learnt,
        Profiles.count(reviews.place[review], dish, sentiment, len(places)),
        Profiles.count(reviews.user[review], dish, sentiment, len(reviews.user_ids)),
        reviews.user_ids,
        find_meals(Remarks(review, dish, sentiment), reviews.place[review]),
        np.full((len(places), len(ASPECTS)), np.nan, np.float32),
    )
