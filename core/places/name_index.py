"""Finding a place from its name, as people type it or as another service spells it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from core.arrays import Floats, Ints
from core.geo import KM_A_DEGREE, Point, distance_km
from core.places.addresses import address_words, shortened
from core.places.cuisines import cuisines_of, with_parents
from core.places.place import Place
from core.text import UNSPACED, fold, words_of

MAX_TEXT = 200
SAME_PLACE_KM = 0.25
"""How far apart two maps may put one restaurant."""

_MAX_WORDS = 10
_MAX_ADDRESSES = 500
_WHOLE, _BEGUN, _TYPO = 1.0, 0.9, 0.25
FILLERS = frozenset(
    {"the", "and", "at", "on", "in", "restaurant", "restaurante", "ristorante", "restoran", "ravintola"}
)
KINDS = frozenset({"bar", "bistro", "cafe", "grill", "kitchen", "pizzeria", "pub"})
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
        spellings = [_spellings((place.name, *place.other_names)) for place in places]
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

    def search(self, text: str, limit: int = 25) -> list[int]:
        """Best first: whole names, their beginnings, words in any order (address and cuisine too), then typos."""
        return [row for *_, row in self.ranked(text, limit)]

    def ranked(self, text: str, limit: int, loosely: bool = False) -> list[tuple[float, float, int]]:
        """Rows, each after a sort key that holds between indexes. `loosely`, one word in common is enough."""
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
        """Every word must fit the name or the details, and one at least the name."""
        words = ([word for word in words if word not in FILLERS] or words)[:_MAX_WORDS]
        fits = in_name = np.array([self._words.scores(word) for word in words])
        if loosely:  # A word counts for less the more names it is in.
            return (in_name / np.log(3 + np.count_nonzero(in_name, axis=1))[:, None]).mean(axis=0) / 10
        if len(words) > 1:
            fits = np.maximum(in_name, 0.8 * np.array([self._details.scores(shortened(word)) for word in words]))
        spare = [word in KINDS for word in words]
        fits = np.maximum(fits, 0.1 * np.array(spare, np.float32)[:, None])
        telling = [not is_spare or all(spare) for is_spare in spare]
        return fits.mean(axis=0) * (fits.all(axis=0) & in_name[telling].any(axis=0))

    def _unspaced_scores(self, words: list[str], loosely: bool) -> Floats:
        """A name that holds the very characters comes before any that only sounds like them."""
        scores, typed = np.zeros(len(self._places), np.float32), "".join(words)
        first = next(filter(UNSPACED.match, words), typed)
        for row, name in self._unspaced:
            if loosely:
                scores[row] = max(scores[row], fuzz.ratio(typed, name, score_cutoff=30) / 100)
            elif first in name or (len(name) > 1 and typed.startswith(name)):
                scores[row] = max(scores[row], 3 + fuzz.ratio(typed, name) / 10)
        return scores

    def match(self, name: str, position: Point | None, address: str = "") -> int | None:
        """The one place that a rating from elsewhere is about, or None if that is in any doubt."""
        namesakes = self.exact(name)
        if position:
            nearby = self._near(position)
            rows = [row for row in nearby if row in namesakes] or [
                row for row, km in nearby.items() if _same_name(name[:MAX_TEXT], self._places[row], km)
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


def _spellings(names: Iterable[str]) -> list[str]:
    spellings = []
    for name in names:
        spellings.append(fold(name))
        if _CYRILLIC.search(name):  # In the Balkans "Жито" is typed "zito", elsewhere "zhito".
            spellings.append(re.sub("|".join(_DIGRAPHS), lambda pair: _DIGRAPHS[pair[0]], spellings[-1]))
    return [spelling for spelling in spellings if spelling]


def written_names(place: Place) -> list[list[str]]:
    """The words of each name. A script without spaces stays as written: 素食 sounds like "sushi" and is not."""
    names = (place.name, *place.other_names)
    spaced = [name for name in names if not UNSPACED.search(name)]
    return [*map(str.split, _spellings(spaced)), *(words_of(name) for name in names if name not in spaced)]


def _tie_order(place: Place) -> float:
    """Among equal matches: open places, then short names, then well-known places."""
    return place.closed * 1000 + len(place.name) - place.review_count / (place.review_count + 50)


def _details(place: Place) -> set[str]:
    address = fold(place.address).split()
    return {*address, *map(shortened, address), *sort_words(place)}


def sort_words(place: Place) -> frozenset[str]:
    """The words for what sort of place it is, such as "indian" or "cafe"."""
    return _sort_words(place.kind, place.categories)


@lru_cache(4096)
def _sort_words(kind: str, categories: tuple[str, ...]) -> frozenset[str]:
    cuisines = cuisines_of(with_parents(categories))
    names = [name for cuisine in cuisines for name in (cuisine.name, cuisine.label, *cuisine.aliases)]
    return frozenset(fold(" ".join([kind, *names, "food cuisine place" * bool(names)])).split())


def _street(place: Place) -> str:
    return fold(place.address.partition(",")[0])


def _same_name(name: str, place: Place, km: float) -> bool:
    """Equal but for "Restaurant" or a letter; or, at the same door, one name begins the other."""
    theirs = telling_words(words_of(name))
    for ours in map(telling_words, written_names(place)):
        if ours and theirs:
            same_start = all(one == other for one, other in zip(ours, theirs, strict=False))
            if fuzz.ratio("".join(ours), "".join(theirs)) >= 90 or (same_start and km <= 0.05):
                return True
    return False


def telling_words(words: Iterable[str]) -> list[str]:
    return [word for word in words if word not in FILLERS and word not in KINDS]


def _may_be_at(place: Place, address: str) -> bool:
    """False if the address names another street or house. "Street" and the like are abbreviated too freely to count."""
    ours, theirs = _street(place).split(), fold(address[:MAX_TEXT]).split()
    if not ours or not theirs:
        return True
    numbers = {word for word in ours if word.isdigit()}
    if numbers and any(word.isdigit() for word in theirs) and numbers.isdisjoint(theirs):
        return False
    return any(word in theirs for word in ours if not word.isdigit() and not _STREET_WORD.fullmatch(word))
