"""The dishes that one place could be recommended for, best first."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.cuisines import cuisines_of
from core.diets import RULED_OUT_BY, Food, Support
from core.menus.dishes import Basis, Dish, Palate
from core.menus.profiles import DISLIKED, LIKED, Profile, Profiles
from core.menus.vocabulary import Course, Detail, Entry, Vocabulary, typical_dishes
from core.places import Place

_CONSIDERED = 80
_NOTE_WEIGHT = 3.0  # a friend's word counts for more than a stranger's
_BY_COURSE = {Course.MAIN: 1.0, Course.STARTER: 0.8, Course.DESSERT: 0.8, Course.SIDE: 0.5, Course.DRINK: 0.5}
_BY_DETAIL = {Detail.SPECIFIC: 1.0, Detail.PLAIN: 0.3}


class Offer(NamedTuple):
    entry: Entry
    basis: Basis
    score: float
    mentions: int = 0
    liked: int = 0
    disliked: int = 0
    sentiment: float = 0.0

    @property
    def good(self) -> bool:
        return self.liked > self.disliked and self.sentiment > 0

    def suits(self, palate: Palate) -> bool:
        return not self.entry.contains & palate.avoids.value

    def dish(self) -> Dish:
        entry, sentiment = self.entry, round(self.sentiment, 2)
        return Dish(entry.name, self.basis, self.mentions, self.liked, sentiment, Food(entry.contains), entry.course)


def _appeal(entry: Entry) -> float:
    return _BY_COURSE[entry.course] * _BY_DETAIL.get(entry.detail, 0.0)


def rarity(vocabulary: Vocabulary, places: Profiles) -> Floats:
    """What one good word is worth for each dish: little for the fries that everyone serves, nothing for "soup"."""
    served_at = np.bincount(places.dish, minlength=len(vocabulary.entries)) / max(len(places.starts) - 1, 1)
    return np.array([_appeal(entry) for entry in vocabulary.entries]) / (1 + 3 * served_at)


def offers_at(
    vocabulary: Vocabulary, said: Profile, worth: Floats, noted: Iterable[tuple[Entry, float]]
) -> list[Offer]:
    scores = worth[said.dish] * said.liked * (said.liked + 1) / (said.liked + said.disliked + 2)
    chosen = np.argsort(-worth[said.dish] * said.mentions, kind="stable")[:_CONSIDERED]
    chosen = chosen[worth[said.dish[chosen]] > 0]
    counts = (column[chosen].astype(int).tolist() for column in (said.dish, said.mentions, said.liked, said.disliked))
    offers = {}
    for score, sentiment, dish, mentions, liked, disliked in zip(
        scores[chosen].tolist(), said.sentiment[chosen].tolist(), *counts, strict=True
    ):
        entry = vocabulary.entries[dish]
        offers[entry.keys[0]] = Offer(entry, Basis.REVIEWS, score, mentions, liked, disliked, sentiment)
    for entry, sentiment in noted:
        if _appeal(entry):
            offers[entry.keys[0]] = _with_note(offers.get(entry.keys[0]) or Offer(entry, Basis.NOTES, 0), sentiment)
    return sorted(offers.values(), key=lambda offer: -offer.score)


def _with_note(offer: Offer, sentiment: float) -> Offer:
    return offer._replace(
        score=max(offer.score + _NOTE_WEIGHT * _appeal(offer.entry) * sentiment, 0),
        mentions=offer.mentions + 1,
        liked=offer.liked + (sentiment >= LIKED),
        disliked=offer.disliked + (sentiment <= DISLIKED),
        sentiment=(offer.sentiment * offer.mentions + sentiment) / (offer.mentions + 1),
    )


def typical_offers(place: Place) -> list[Offer]:
    """Dishes of the place's cuisines in turn, less those that its own diet rules out."""
    absent = [RULED_OUT_BY[need] for need, support in place.supports.items() if support is Support.ONLY]
    offers = _typical_for(place.categories)
    return [offer for offer in offers if not any(offer.entry.contains & foods.value for foods in absent)]


@lru_cache(1024)
def _typical_for(categories: tuple[str, ...]) -> list[Offer]:
    typical, cuisines = typical_dishes(), cuisines_of(categories)
    parents = {cuisine.parent for cuisine in cuisines if cuisine.name in typical}
    lists = [typical.get(c.name) or typical.get(c.parent, []) for c in cuisines if c.name not in parents]
    ranked = sorted(
        ((rank, entry) for entries in lists for rank, entry in enumerate(entries)), key=lambda pair: pair[0]
    )
    return [Offer(entry, Basis.TYPICAL, 1 / (rank + 3)) for rank, entry in ranked]


def alike(one: Entry, other: Entry) -> bool:
    """Whether one name only adds words to the other, as "chicken pad thai" does to "pad thai"."""
    return any(a <= b or b <= a for a in _word_sets(one.keys) for b in _word_sets(other.keys))


@lru_cache(8192)
def _word_sets(keys: tuple[str, ...]) -> list[frozenset[str]]:
    return [frozenset(key.split()) for key in keys]


def distinct(offers: Sequence[Offer], limit: int) -> list[Offer]:
    """The first offers that do not repeat each other."""
    chosen: list[Offer] = []
    for offer in offers:
        if len(chosen) == limit:
            break
        if not any(alike(offer.entry, other.entry) for other in chosen):
            chosen.append(offer)
    return chosen
