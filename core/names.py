"""Finding a place from its name, as people type it or as another service spells it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from core.arrays import Floats, Ints
from core.geo import KM_A_DEGREE, Point, distance_km
from core.places import Place
from core.text import fold

MAX_TEXT = 200
SAME_PLACE_KM = 0.25
"""How far apart two maps may put one restaurant."""

_MAX_WORDS = 10
_WHOLE, _BEGUN, _TYPO = 1.0, 0.9, 0.25
_FILLERS = frozenset(
    {"the", "and", "at", "on", "in", "restaurant", "restaurante", "ristorante", "restoran", "ravintola"}
)
_KINDS = frozenset({"bar", "bistro", "cafe", "grill", "kitchen", "pizzeria", "pub"})
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_DIGRAPHS = {"zh": "z", "sh": "s", "ch": "c", "kh": "h", "ts": "c"}
_STREET_WORD = re.compile(r"..?|street|road|ave|avenue|blvd|drive|lane|way|rue|via|calle|north|south|east|west")


class _Terms:
    """A sorted vocabulary with the places that use each term, so that a prefix is one slice."""

    def __init__(self, terms_by_place: Iterable[Iterable[str]], size: int) -> None:
        users = defaultdict(list)
        for row, terms in enumerate(terms_by_place):
            for term in terms:
                users[term].append(row)
        self._size = size
        self._terms = sorted(users)
        self._lengths = np.array([len(term) for term in self._terms], np.int32)
        self._letters = _letter_sets(self._terms)
        self._early_letters = _letter_sets([term[1:3] or term for term in self._terms])
        self._rows = np.fromiter(chain.from_iterable(users[term] for term in self._terms), np.int32)
        self._starts = np.cumsum([0, *(len(users[term]) for term in self._terms)])

    def having(self, term: str) -> list[int]:
        first, last = self._between(term, term + " ")
        return sorted(set(self._rows[self._starts[first] : self._starts[last]].tolist()))

    def scores(self, typed: str) -> Floats:
        """How well each place's best term fits what was typed; 0 if none does."""
        scores = np.zeros(self._size, np.float32)
        for score, first, last in sorted(self._fits(typed)):
            scores[self._rows[self._starts[first] : self._starts[last]]] = score
        return scores

    def _fits(self, typed: str) -> Iterable[tuple[float, int, int]]:
        yield _WHOLE, *self._between(typed, typed + " ")
        yield _BEGUN, *self._between(typed, typed + "~")
        if len(typed) >= 4 and not typed.isdigit():
            yield from ((score, index, index + 1) for score, index in self._mistyped(typed))

    def _mistyped(self, typed: str) -> Iterable[tuple[float, int]]:
        # A typo brings in one letter at most, which rules out nearly every term before any distance is measured.
        letters, allowed = _letter_sets([typed]), 1 if len(typed) < 8 else 2
        foreign_letters = np.bitwise_count(letters & ~self._letters)
        near = np.flatnonzero((foreign_letters <= allowed) & (abs(self._lengths - len(typed)) <= allowed))
        near = near[np.bitwise_count(self._letters[near] & ~letters) <= allowed]
        for index, typos in self._within(allowed, typed, near):
            yield _WHOLE - typos * _TYPO, index
        if len(typed) > 4:
            first, last = self._between(typed[0], typed[0] + "~")
            near = first + np.flatnonzero(foreign_letters[first:last] <= 1)
            # Whatever the one typo, the second or third letter is still among the second and third.
            near = near[self._early_letters[near] & _letter_sets([typed[1:3]]) != 0]
            for length in (len(typed), len(typed) + 1):
                yield from ((_BEGUN - 2 * _TYPO, index) for index, _ in self._within(1, typed, near, length))

    def _within(self, typos: int, typed: str, indices: Ints, length: int | None = None) -> list[tuple[int, int]]:
        """The terms whose first `length` letters are at most `typos` from `typed`, each with its distance."""
        terms = [self._terms[index][:length] for index in indices.tolist()]
        found = process.extract(typed, terms, scorer=OSA.distance, score_cutoff=typos, limit=None)
        return [(int(indices[at]), distance) for _, distance, at in found]

    def _between(self, low: str, high: str) -> tuple[int, int]:
        return bisect_left(self._terms, low), bisect_left(self._terms, high)


def _letter_sets(terms: list[str]) -> Ints:
    """For each term, a bit for every letter in it. Digits share bits with letters."""
    letters = np.frombuffer("".join(terms).encode(), np.uint8)
    starts = np.cumsum([0, *map(len, terms)])[:-1]
    return np.bitwise_or.reduceat(np.uint32(1) << letters % 32, starts)


class NameIndex:
    def __init__(self, places: Sequence[Place]) -> None:
        self._places = places
        spellings = [_spellings(place) for place in places]
        self._names = _Terms(([name.replace(" ", "") for name in names] for names in spellings), len(places))
        self._words = _Terms((" ".join(names).split() for names in spellings), len(places))
        self._streets = _Terms((_street(place).split() for place in places), len(places))
        self._lat = np.array([place.lat for place in places], float)
        self._lon = np.array([place.lon for place in places], float)
        # Among equal matches: open places, then short names, then well-known places.
        self._tie_order = np.array(
            [place.closed * 1000 + len(place.name) - place.review_count / (place.review_count + 50) for place in places]
        )

    def exact(self, text: str) -> list[int]:
        """The places with this very name, apart from case, accents, script, spaces and punctuation."""
        return self._names.having(fold(text[:MAX_TEXT]).replace(" ", ""))

    def search(self, text: str, limit: int = 25) -> list[int]:
        """Best first: whole names, their beginnings, words in any order (the street's too), then typos."""
        words = fold(text[:MAX_TEXT]).split()
        if not words:
            return []
        whole = self._names.scores("".join(words))
        scores = np.maximum(np.where(whole >= _BEGUN, whole + 1, whole), self._word_scores(words)) + whole / 10
        rows = np.flatnonzero(scores)
        return rows[np.lexsort((self._tie_order[rows], -scores[rows]))[:limit]].tolist()

    def _word_scores(self, words: list[str]) -> Floats:
        """Every word must fit the name or the street, and one at least the name."""
        words = ([word for word in words if word not in _FILLERS] or words)[:_MAX_WORDS]
        in_name = np.array([self._words.scores(word) for word in words])
        fits = in_name
        if len(words) > 1:
            fits = np.maximum(in_name, 0.8 * np.array([self._streets.scores(word) for word in words]))
        fits = np.maximum(fits, np.array([[0.1 * (word in _KINDS)] for word in words], np.float32))
        telling = [word not in _KINDS or len(words) == 1 for word in words]
        return fits.mean(axis=0) * (fits.all(axis=0) & in_name[telling].any(axis=0))

    def match(self, name: str, position: Point | None, address: str = "") -> int | None:
        """The one place that a rating from elsewhere is about, or None if that is in any doubt."""
        namesakes = self.exact(name)
        if position:
            nearby = self._near(position)
            rows = [row for row in nearby if row in namesakes] or [
                row for row, km in nearby.items() if _same_name(fold(name[:MAX_TEXT]), self._places[row], km)
            ]
            if rows:
                nearest = min(nearby[row] for row in rows)
                return self._only([row for row in rows if nearby[row] <= 2 * nearest + 0.02])
            namesakes = [row for row in namesakes if self._places[row].lat is None]
        return self._only([row for row in namesakes if _may_be_at(self._places[row], address)])

    def _near(self, position: Point) -> dict[int, float]:
        """The rows within `SAME_PLACE_KM`, with their distances."""
        reach = 1.01 * SAME_PLACE_KM / KM_A_DEGREE
        band = np.flatnonzero((self._lat > position.lat - reach) & (self._lat < position.lat + reach))
        km = distance_km(position, self._lat[band], self._lon[band])
        return dict(zip(band[km <= SAME_PLACE_KM].tolist(), km[km <= SAME_PLACE_KM].tolist(), strict=True))

    def _only(self, rows: list[int]) -> int | None:
        rows = [row for row in rows if not self._places[row].closed] or rows
        return rows[0] if len(rows) == 1 else None


def _spellings(place: Place) -> list[str]:
    spellings = []
    for name in (place.name, *place.other_names):
        spellings.append(fold(name))
        if _CYRILLIC.search(name):  # In the Balkans "Жито" is typed "zito", elsewhere "zhito".
            spellings.append(re.sub("|".join(_DIGRAPHS), lambda pair: _DIGRAPHS[pair[0]], spellings[-1]))
    return [spelling for spelling in spellings if spelling]


def _street(place: Place) -> str:
    return fold(place.address.partition(",")[0])


def _same_name(name: str, place: Place, km: float) -> bool:
    """Equal but for "Restaurant" or a letter; or, at the same door, one name begins the other."""
    theirs = _telling_words(name)
    for ours in map(_telling_words, _spellings(place)):
        if ours and theirs:
            same_start = all(one == other for one, other in zip(ours, theirs, strict=False))
            if fuzz.ratio("".join(ours), "".join(theirs)) >= 90 or (same_start and km <= 0.05):
                return True
    return False


def _telling_words(name: str) -> list[str]:
    return [word for word in name.split() if word not in _FILLERS and word not in _KINDS]


def _may_be_at(place: Place, address: str) -> bool:
    """False if the address names another street or house. "Street" and the like are abbreviated too freely to count."""
    ours, theirs = _street(place).split(), fold(address[:MAX_TEXT]).split()
    if not ours or not theirs:
        return True
    numbers = {word for word in ours if word.isdigit()}
    if numbers and any(word.isdigit() for word in theirs) and numbers.isdisjoint(theirs):
        return False
    return any(word in theirs for word in ours if not word.isdigit() and not _STREET_WORD.fullmatch(word))
