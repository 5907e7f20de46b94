"""The inverse search: from a dish to the places that do it well."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.arrays import Floats, Ints
from core.cuisines import with_parents
from core.menus.profiles import Profiles
from core.menus.spelling import key_of, split_words
from core.menus.vocabulary import Detail, Entry, Vocabulary, typical_dishes
from core.places import Place

_MAX_WORDS = 12
_CLOSE_ENOUGH = 0.78
_BY_CUISINE = 0.3
_ENOUGH_TEXT = 8


class Craving(NamedTuple):
    dish: str
    scores: Floats
    """For each place: 0 is no sign that it serves the dish, and 1 that it does it very well."""


class Cravings:
    def __init__(self, vocabulary: Vocabulary, places: Profiles, popularity: Floats) -> None:
        self._entries, self._places = vocabulary.entries, places
        by_fame = np.argsort(-popularity, kind="stable").tolist()
        self._foods = [number for number in by_fame if self._entries[number].detail > Detail.NOT_FOOD]
        self._by_key = {key: self._entries[number] for number in self._foods for key in self._entries[number].keys}
        self._keys = list(self._by_key)
        self._padded = [f" {' | '.join(self._entries[number].keys)} " for number in self._foods]
        self._dishes_named = np.diff(places.starts.astype(int))

    def search(self, text: str, places: Sequence[Place], serves: Mapping[str, Ints] | None) -> Craving | None:
        entry = self._named_in(text)
        if entry is None:
            return None
        covered = self._covered_by(entry)
        scores = np.zeros(len(places))
        scores[: len(self._dishes_named)] = self._by_reviews(covered)
        # Silence counts against a place only when its reviews say enough.
        quiet = np.ones(len(places), bool)
        quiet[: len(self._dishes_named)] = self._dishes_named < _ENOUGH_TEXT
        likely = _rows_serving(self._cuisines_of(entry), places, serves)
        likely = likely[quiet[likely] & (scores[likely] == 0)]
        scores[likely] = _BY_CUISINE
        return Craving(entry.name, scores)

    def complete(self, prefix: str, limit: int) -> list[str]:
        """Names with a word that starts so, the most talked about first; failing that, the nearest spelling."""
        typed = " ".join(split_words(prefix)[:_MAX_WORDS])
        written, keyed = f" {typed}", f" {key_of(typed)}"
        names = []
        for number, keys in zip(self._foods, self._padded, strict=True):
            entry = self._entries[number]
            if (keyed in keys or written in f" {entry.name}") and entry.detail > Detail.PART:
                names.append(entry.name)
                if len(names) >= limit:
                    break
        return (names or [entry.name for entry in [self._named_in(typed)] if entry])[:limit]

    def _named_in(self, text: str) -> Entry | None:
        """The longest run of words that is a name, or nearly one."""
        forms = key_of(text).split()[:_MAX_WORDS]
        for size in range(min(len(forms), 5), 0, -1):
            runs = [" ".join(forms[start : start + size]) for start in range(len(forms) - size + 1)]
            if exact := [self._by_key[run] for run in reversed(runs) if run in self._by_key]:
                return max(exact, key=lambda entry: entry.detail)
            if size == len(forms):
                near = process.extractOne(
                    runs[0], self._keys, scorer=OSA.normalized_similarity, score_cutoff=_CLOSE_ENOUGH
                )
                if near and OSA.distance(runs[0], near[0]) <= 2:
                    return self._by_key[near[0]]
        return None

    def _covered_by(self, entry: Entry) -> list[int]:
        wanted = f" {entry.keys[0]} "
        return [number for number, keys in zip(self._foods, self._padded, strict=True) if wanted in keys]

    def _by_reviews(self, dishes: list[int]) -> Floats:
        """The share of reviewers who liked it, discounted while they are few."""
        wanted = np.zeros(len(self._entries), bool)
        wanted[dishes] = True
        cells = np.flatnonzero(wanted.take(self._places.dish))
        rows, size = self._places.row_of(cells), len(self._dishes_named)
        mentions, liked, disliked = (
            np.bincount(rows, column[cells], size)
            for column in (self._places.mentions, self._places.liked, self._places.disliked)
        )
        return (liked + 1) / (liked + disliked + 2) * mentions / (mentions + 5)

    def _cuisines_of(self, entry: Entry) -> set[str]:
        wanted = f" {entry.keys[0]} "
        typical = {name for name, dishes in typical_dishes().items() if any(wanted in f" {d.keys[0]} " for d in dishes)}
        return typical | {entry.cuisine} - {""}


def _rows_serving(cuisines: set[str], places: Sequence[Place], serves: Mapping[str, Ints] | None) -> Ints:
    if serves is None:
        return np.flatnonzero([not cuisines.isdisjoint(with_parents(place.categories)) for place in places])
    return np.concatenate([np.zeros(0, int), *(serves[name] for name in cuisines if name in serves)])
