"""An index of places by name, label, address and position. It proposes places, and `Finder` decides among them."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import chain
from sys import maxunicode

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.geo import Point, distance_km
from core.places.addresses import address_words, shortened
from core.places.cuisines import cuisines_of
from core.places.names import MAX_NAME_WORDS, category_words, significant_words, without_fillers, written_names
from core.places.place import Place
from core.text import UNSPACED, clip, fold, words_of

SAME_PLACE_KM = 0.25
"""How far apart two maps may put one restaurant."""
DOT = " · "

_MAX_TERMS = 10
_MAX_ADDRESSES = 500
_WHOLE, _BEGUN, _TYPO = 1.0, 0.9, 0.25


RowsByTerm = dict[str, list[int]]


class NameIndex:
    """An index of some places, given by row. An area has one, and a server another for what it changed or added."""

    def __init__(self, places: Mapping[int, Place]) -> None:
        self.places = places
        spellings = {place.id: _spellings(place) for place in places.values()}
        self._names = self._index(lambda place: map("".join, spellings[place.id]))
        self._words = self._index(lambda place: _search_terms(chain(*spellings[place.id])))
        self._rows = list(places)
        self._lat = np.array([place.lat for place in places.values()], float)
        self._lon = np.array([place.lon for place in places.values()], float)

    def named(self, name: str) -> list[int]:
        """The places with this very name, apart from case, accents, alphabet, spaces and punctuation."""
        return self._names.get("".join(words_of(name)[:MAX_NAME_WORDS]), [])

    def named_without_fillers(self, name: str) -> list[int]:
        """Like `named`, and also apart from words such as "the" and "restaurant"."""
        return self._bare_names.get("".join(without_fillers(words_of(name)[:MAX_NAME_WORDS])), [])

    def using(self, word: str) -> list[int]:
        """The places with this word in a name."""
        return self._words.get(word, [])

    def with_prefix(self, prefix: str) -> list[int]:
        """The places that have a word with this prefix in a name."""
        words = self._sorted_words
        begun = words[bisect_left(words, prefix) : bisect_left(words, prefix + chr(maxunicode))]
        return [*{row for word in begun for row in self._words[word]}]

    def described_as(self, text: str) -> list[int]:
        """The places that have this `description`."""
        return self._descriptions.get(text, [])

    def perhaps_at(self, address: str) -> list[int]:
        """The places whose addresses are worth comparing with this one: those that have its rarest word."""
        clues = [term for term in _search_terms(address_words(address.partition(",")[0])) if len(term) > 1]
        return min(filter(None, map(self._details.get, clues)), key=len, default=[])[:_MAX_ADDRESSES]

    def near(self, position: Point) -> dict[int, float]:
        """The places within `SAME_PLACE_KM`, with their distances."""
        km = distance_km(position, self._lat, self._lon)
        return {self._rows[at]: km[at] for at in np.flatnonzero(km <= SAME_PLACE_KM)}

    def scores(self, text: str, loosely: bool) -> dict[int, float]:
        """By row, how much the places that resemble the text do so.

        Whole names come first, then their beginnings, words in any order (address and cuisine too), then typos.
        With `loosely`, one word in common is enough.
        """
        words = words_of(text)
        if not words:
            return {}
        scores = self._word_scores(_search_terms(without_fillers(words))[:_MAX_TERMS], loosely)
        for row, fit in _fits("".join(words), self._names).items():
            scores[row] = max(fit + (fit >= _BEGUN), scores.get(row, 0)) + fit / 10
        return scores

    def _word_scores(self, terms: list[str], loosely: bool) -> dict[int, float]:
        """The places that have a term in a name, and all the others in a name or their details."""
        in_name = {term: _fits(term, self._words) for term in terms}
        needed = significant_words(terms) or terms
        scores = {row: 0.0 for term in needed for row in in_name[term]}
        for term, fits in in_name.items():
            in_details = _fits(shortened(term), self._details) if len(terms) > 1 and not loosely else {}
            for row in list(scores):
                fit = max(fits.get(row, 0), 0.8 * in_details.get(row, 0))
                if loosely:  # A word counts for less the more names it is in.
                    scores[row] += fit / math.log(3 + len(fits)) / 10 / len(terms)
                elif fit or term not in needed:
                    scores[row] += fit / len(terms)
                else:
                    del scores[row]
        return scores

    def _index(self, terms_of: Callable[[Place], Iterable[str]]) -> RowsByTerm:
        rows = defaultdict(list)
        for row, place in self.places.items():
            for term in set(terms_of(place)) - {""}:
                rows[term].append(row)
        return rows

    @cached_property
    def _sorted_words(self) -> list[str]:
        return sorted(self._words)

    @cached_property
    def _bare_names(self) -> RowsByTerm:
        return self._index(lambda place: ("".join(without_fillers(name)) for name in written_names(place)))

    @cached_property
    def _details(self) -> RowsByTerm:
        return self._index(lambda place: [*_search_terms(address_words(place.address)), *category_words(place)])

    @cached_property
    def _descriptions(self) -> RowsByTerm:
        return self._index(lambda place: [description(place)])


def description(place: Place) -> str:
    """The place's name with its address, or else its cuisines or kind, in at most 94 characters."""
    cuisines = ", ".join(cuisine.label for cuisine in cuisines_of(place.categories)[:2])
    parts = [clip(place.name, 55), place.address or cuisines or place.kind.capitalize()]
    if place.closed:
        parts.insert(1, "closed")
    return clip(DOT.join(parts), 94)


def _spellings(place: Place) -> list[list[str]]:
    """The words of each name, and of those in a script without spaces in Latin letters too."""
    unspaced = filter(UNSPACED.search, [place.name, *place.other_names])
    return written_names(place) + [fold(name).split() for name in unspaced]


def _search_terms(words: Iterable[str]) -> list[str]:
    """The words, with a run of a script without spaces cut into overlapping pairs, so that any part of it is found."""
    terms: list[str] = []
    for word in words:
        terms += [word[at : at + 2] for at in range(len(word))] if UNSPACED.match(word) else [word]
    return terms


def _fits(typed: str, rows: RowsByTerm) -> dict[int, float]:
    """By row, how well a place's best term fits what was typed: as a whole, a beginning or a typo."""
    fits: dict[str, float] = {}
    if len(typed) > 4 and not typed.isdigit():
        for term in rows:
            if term[0] == typed[0] and any(OSA.distance(typed, term[: len(typed) + more]) == 1 for more in (0, 1)):
                fits[term] = _BEGUN - 2 * _TYPO
    if len(typed) > 3 and not typed.isdigit():
        most = 1 if len(typed) < 8 else 2
        for term, typos, _ in process.extract(typed, list(rows), scorer=OSA.distance, score_cutoff=most, limit=None):
            fits[term] = _WHOLE - typos * _TYPO
    fits |= {term: _WHOLE if term == typed else _BEGUN for term in rows if term.startswith(typed)}
    return {row: fits[term] for term in sorted(fits, key=fits.__getitem__) for row in rows[term]}
