"""Writes reviews a batch at a time: numpy picks numbered fragments, and Python only joins them."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from core.arrays import Floats, Ints
from storage.sources.demo_town.restaurants import Restaurants
from storage.sources.demo_town.words import ASPECTS, DISHES_PER_KITCHEN, ENDINGS, STEMS, TOPICS, words

_TOPIC_WEIGHTS = np.array([*(1 / np.arange(2, 2 + DISHES_PER_KITCHEN)), 0.5, 0.25, 0.3, 0.5])
_MOOD_EDGES = (-0.7, -0.1)
"""An opinion below the first is bad, and above the second good."""
_NOTHING = 0

# Long text has the length and the vocabulary growth of real reviews. Invented names, drawn from a Zipf-Mandelbrot
# law, stand in for the rare words.
_LONG_SENTENCES = (2.0, 0.85)
_MOST_SENTENCES = 75
_NAMES_SCALE, _NAMES_TAIL = 2700, 1.25


class Prose:
    """Writes the text of reviews."""

    def __init__(self, rng: np.random.Generator, restaurants: Restaurants, long_text: bool) -> None:
        self._rng, self._restaurants, self._long_text = rng, restaurants, long_text
        self._stock = [""]
        remarks = words().remarks
        self._openers, self._asides = self._add(remarks.openers), self._add(remarks.asides)
        self._stems, self._endings = self._add(STEMS), self._add(ENDINGS)
        self._stops = self._add([". "] * 100 + ["! "] * 16 + [".\n\n"] * 8 + ["… "])
        first_clause = len(self._stock)
        self._clauses = np.array([self._add_clauses(kitchen.dishes) for kitchen in words().kitchens])
        clauses = self._stock[first_clause:]
        self._to_capital = self._add(clause[0].upper() + clause[1:] for clause in clauses)[0] - first_clause
        self._fragments = np.array(self._stock, object)

    def write(self, place: Ints, stars: Floats) -> list[str]:
        lengths = self._lengths(len(place))
        review = np.repeat(np.arange(len(place)), lengths)
        sentences = self._sentences(self._clause(review, place, stars))
        pieces = self._fragments[sentences.ravel()].tolist()
        edges = [0, *(np.cumsum(lengths) * sentences.shape[1]).tolist()]
        return ["".join(pieces[start:stop]).rstrip() for start, stop in pairwise(edges)]

    def _lengths(self, reviews: int) -> Ints:
        if self._long_text:
            return self._rng.lognormal(*_LONG_SENTENCES, reviews).round().clip(1, _MOST_SENTENCES).astype(int)
        return self._rng.integers(2, 7, reviews)

    def _clause(self, review: Ints, place: Ints, stars: Floats) -> Ints:
        """A review holds one opinion on each topic, and covers them all before it returns to any."""
        opinions = self._rng.normal(self._restaurants.topic_quality[place] + 0.4 * (stars[:, None] - 3), 0.4)
        agenda = np.argsort(self._rng.exponential(size=opinions.shape) / _TOPIC_WEIGHTS, axis=1)
        position = np.arange(len(review)) - np.searchsorted(review, review)
        topic = agenda[review, position % TOPICS]
        mood = np.digitize(opinions[review, topic], _MOOD_EDGES)
        return self._rng.integers(*self._clauses[self._restaurants.kitchen[place[review]], topic, mood].T)

    def _sentences(self, clause: Ints) -> Ints:
        """One row of fragments a sentence."""
        count = len(clause)
        has_opener = self._rng.random(count) < 0.25
        opener = np.where(has_opener, self._rng.integers(*self._openers, count), _NOTHING)
        columns = [opener, np.where(has_opener, clause, clause + self._to_capital)]
        if self._long_text:
            rank = np.minimum(_NAMES_SCALE * self._rng.pareto(_NAMES_TAIL, count), len(STEMS) * len(ENDINGS) - 1)
            ending, stem = np.divmod(rank.astype(int), len(STEMS))
            columns += [self._rng.integers(*self._asides, count), self._stems[0] + stem, self._endings[0] + ending]
        return np.column_stack([*columns, self._rng.integers(*self._stops, count)])

    def _add_clauses(self, dishes: list[str]) -> list[list[tuple[int, int]]]:
        remarks = words().remarks
        topics = [[[clause.format(dish) for clause in mood] for mood in remarks.dish] for dish in dishes]
        topics += [getattr(remarks, aspect) for aspect in ASPECTS]
        return [[self._add(mood) for mood in topic] for topic in topics]

    def _add(self, fragments: Iterable[str]) -> tuple[int, int]:
        start = len(self._stock)
        self._stock += fragments
        return start, len(self._stock)
