"""Finding a place from its name, as people type it or as another service spells it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import chain, groupby

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from core.arrays import Floats, Ints
from core.geo import KM_A_DEGREE, Point, distance_km
from core.places.addresses import address_words, may_be_at, shortened
from core.places.names import KINDS, category_words, is_same_name, spellings_of, without_fillers
from core.places.place import Place
from core.text import UNSPACED, fold, words_of

MAX_TEXT = 200
SAME_PLACE_KM = 0.25
"""How far apart two maps may put one restaurant."""

_MAX_WORDS = 10
_MAX_ADDRESSES = 500
_WHOLE, _BEGUN, _TYPO = 1.0, 0.9, 0.25


class _Terms:
    """A sorted vocabulary with the places that use each term, so that a prefix is one slice."""

    def __init__(self, terms_by_place: Iterable[Iterable[str]], size: int) -> None:
        users = defaultdict(list)
        for row, terms in enumerate(terms_by_place):
            for term in terms:
                users[term].append(row)
        self._size = size
        self._terms = sorted(users)
        self._by_length = {length: list(terms) for length, terms in groupby(sorted(users, key=len), len)}
        self._rows = np.fromiter(chain.from_iterable(users[term] for term in self._terms), np.int32)
        self._starts = np.cumsum([0, *(len(users[term]) for term in self._terms)])

    def having(self, term: str) -> list[int]:
        return sorted(set(self._rows_of(self._between(term, term + " ")).tolist()))

    def scores(self, typed: str) -> Floats:
        """How well each place's best term fits what was typed; 0 if none does."""
        scores = np.zeros(self._size, np.float32)
        fits = [(_WHOLE, self._between(typed, typed + " ")), (_BEGUN, self._between(typed, typed + "~"))]
        for score, terms in sorted([*fits, *self._mistyped(typed)]):
            scores[self._rows_of(terms)] = score
        return scores

    def _mistyped(self, typed: str) -> Iterable[tuple[float, tuple[int, int]]]:
        """The terms that are a typo or two away, and those with the same initial that begin one typo away."""
        if len(typed) < 4 or typed.isdigit():
            return
        within, allowed = partial(process.extract, typed, scorer=OSA.distance, limit=None), 1 if len(typed) < 8 else 2
        for length in range(len(typed) - allowed, len(typed) + allowed + 1):
            for term, typos, _ in within(self._by_length.get(length, []), score_cutoff=allowed):
                yield _WHOLE - typos * _TYPO, self._between(term, term + " ")
        first, last = self._between(typed[0], typed[0] + "~")
        for length in (len(typed), len(typed) + 1) if len(typed) > 4 else ():
            for *_, at in within([term[:length] for term in self._terms[first:last]], score_cutoff=1):
                yield _BEGUN - 2 * _TYPO, (first + at, first + at + 1)

    def _between(self, low: str, high: str) -> tuple[int, int]:
        return bisect_left(self._terms, low), bisect_left(self._terms, high)

    def _rows_of(self, terms: tuple[int, int]) -> Ints:
        return self._rows[self._starts[terms[0]] : self._starts[terms[1]]]


class NameIndex:
    """An index of places by name, for search as people type and for matching ratings from elsewhere."""

    def __init__(self, places: Sequence[Place]) -> None:
        self._places = places
        spellings = [spellings_of((place.name, *place.other_names)) for place in places]
        self._names = _Terms(([name.replace(" ", "") for name in names] for names in spellings), len(places))
        self._words = _Terms((" ".join(names).split() for names in spellings), len(places))
        self._details = _Terms(map(_details, places), len(places))
        self._unspaced = [
            (row, "".join(words_of(name)))
            for row, place in enumerate(places)
            for name in (place.name, *place.other_names)
            if not name.isascii() and UNSPACED.search(name)
        ]
        self._lat = np.array([place.lat for place in places], float)
        self._lon = np.array([place.lon for place in places], float)
        self._tie_order = np.array([_tie_order(place) for place in places])

    def exact(self, text: str) -> list[int]:
        """The places with this very name, apart from case, accents, alphabet, spaces and punctuation."""
        text = text[:MAX_TEXT]
        if UNSPACED.search(written := "".join(words_of(text))):
            return sorted({row for row, name in self._unspaced if name == written})
        return self._names.having(fold(text).replace(" ", ""))

    def using(self, word: str) -> list[int]:
        """The places with this word in a name."""
        return self._words.having(word)

    def perhaps_at(self, text: str) -> list[int]:
        """The places whose addresses are worth comparing with this one."""
        text = text[:MAX_TEXT]
        # The end of the first two words, since a script without spaces may put the town before the street.
        clues = [word[-3:] if UNSPACED.match(word) else word for word in address_words(text)[:2]]
        first, last = (clues[0], clues[-1]) if clues else ("?", "?")
        rows = [row for row, address in enumerate(self._addresses) if first in address and last in address]
        return rows[:_MAX_ADDRESSES]

    @cached_property
    def _addresses(self) -> list[str]:
        return ["".join(address_words(place.address)) for place in self._places]

    def ranked(self, text: str, limit: int, loosely: bool = False) -> list[tuple[float, float, int]]:
        """Matching rows, best first, each after a sort key that holds between indexes.

        Whole names come first, then their beginnings, words in any order (address and cuisine too), then typos.
        With `loosely`, one word in common is enough.
        """
        text = text[:MAX_TEXT]
        words = fold(text).split()
        if not words:
            return []
        whole = self._names.scores("".join(words))
        scores = np.maximum(np.where(whole >= _BEGUN, whole + 1, whole), self._word_scores(words, loosely)) + whole / 10
        if UNSPACED.search(text):
            scores += self._unspaced_scores(words_of(text)[:_MAX_WORDS], loosely)
        rows = np.flatnonzero(scores)
        rows = rows[np.lexsort((self._tie_order[rows], -scores[rows]))[:limit]]
        return list(zip((-scores[rows]).tolist(), self._tie_order[rows].tolist(), rows.tolist(), strict=True))

    def _word_scores(self, words: list[str], loosely: bool) -> Floats:
        """Each place's score, above 0 if every word fits its name or details and at least one its name."""
        words = without_fillers(words)[:_MAX_WORDS]
        fits = in_name = np.array([self._words.scores(word) for word in words])
        if loosely:  # A word counts for less the more names it is in.
            return (in_name / np.log(3 + np.count_nonzero(in_name, axis=1))[:, None]).mean(axis=0) / 10
        if len(words) > 1:
            fits = np.maximum(in_name, 0.8 * np.array([self._details.scores(shortened(word)) for word in words]))
        optional = [word in KINDS for word in words]
        fits = np.maximum(fits, 0.1 * np.array(optional, np.float32)[:, None])
        significant = [not is_optional or all(optional) for is_optional in optional]
        return fits.mean(axis=0) * (fits.all(axis=0) & in_name[significant].any(axis=0))

    def _unspaced_scores(self, words: list[str], loosely: bool) -> Floats:
        """Extra scores for names that hold the very characters, to put them before those that only sound alike."""
        scores, typed = np.zeros(len(self._places), np.float32), "".join(words)
        first = next(filter(UNSPACED.match, words), typed)
        for row, name in self._unspaced:
            if loosely:
                scores[row] = max(scores[row], fuzz.ratio(typed, name, score_cutoff=30) / 100)
            elif first in name or (len(name) > 1 and typed.startswith(name)):
                scores[row] = max(scores[row], 3 + fuzz.ratio(typed, name) / 10)
        return scores

    def match(self, name: str, position: Point | None, address: str = "") -> int | None:
        """The one place that a rating from elsewhere is about, or None if that is uncertain."""
        namesakes = self.exact(name)
        if position:
            nearby = self.near(position)
            rows = [row for row in nearby if row in namesakes] or [
                row for row, km in nearby.items() if is_same_name(name[:MAX_TEXT], self._places[row], km <= 0.05)
            ]
            if rows:
                nearest = min(nearby[row] for row in rows)
                return self._only([row for row in rows if nearby[row] <= 2 * nearest + 0.02])
            namesakes = [row for row in namesakes if self._places[row].lat is None]
        return self._only([row for row in namesakes if may_be_at(self._places[row].address, address[:MAX_TEXT])])

    def near(self, position: Point) -> dict[int, float]:
        """The rows within `SAME_PLACE_KM`, with their distances."""
        reach = 1.01 * SAME_PLACE_KM / KM_A_DEGREE
        band = np.flatnonzero((self._lat > position.lat - reach) & (self._lat < position.lat + reach))
        km = distance_km(position, self._lat[band], self._lon[band])
        return dict(zip(band[km <= SAME_PLACE_KM].tolist(), km[km <= SAME_PLACE_KM].tolist(), strict=True))

    def _only(self, rows: list[int]) -> int | None:
        rows = [row for row in rows if not self._places[row].closed] or rows
        return rows[0] if len(rows) == 1 else None


def _tie_order(place: Place) -> float:
    """Among equal matches: open places, then short names, then well-known places."""
    return place.closed * 1000 + len(place.name) - place.review_count / (place.review_count + 50)


def _details(place: Place) -> set[str]:
    address = fold(place.address).split()
    return {*address, *map(shortened, address), *category_words(place)}
