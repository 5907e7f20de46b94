"""The inverse search: from a dish to the places that do it well."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.arrays import Floats, Ints
from core.dishes.spelling import key_of, split_words
from core.dishes.vocabulary import Detail, DishTerm, Vocabulary
from core.menus.menu import NotesByRow
from core.menus.profiles import DISLIKED, LIKED, Profiles
from core.menus.scoring import NOTE_WEIGHT, ScoredDish
from core.menus.serving import kitchen_of, rows_by_cuisine, rows_by_name, satisfies, tagged_rows
from core.places.cuisines import find_cuisine
from core.places.diets import Food
from core.places.place import Place

_MAX_WORDS = 12
_CLOSE_ENOUGH = 0.75
_SURE_BY_CUISINE = 0.6
_SURE_BY_TAG = 0.75
_SURE_THOUGH_UNSAID = 0.3
_HALF_SURE = 5
_REMEMBERED = 64
_ENOUGH_TEXT = 8


Corrected = tuple[Sequence[Place], list[int]]
"""The places before a server's corrections, and the rows that it changed or added."""


class Craving(NamedTuple):
    dish: str
    scores: Floats
    """For each place: 0 is no sign that it serves the dish, and 1 that it does it very well."""


class Cravings:
    def __init__(self, vocabulary: Vocabulary, places: Profiles, shares: Floats) -> None:
        self._entries, self._places = vocabulary.entries, places
        by_fame = np.argsort(-shares, kind="stable").tolist()
        self._foods = [number for number in by_fame if self._entries[number].detail > Detail.NOT_FOOD]
        self._by_key = {key: self._entries[number] for number in self._foods for key in self._entries[number].keys}
        self._keys = list(self._by_key)
        self._using: defaultdict[str, list[int]] = defaultdict(list)
        for number in self._foods:
            for word in {word for key in self._entries[number].keys for word in key.split()}:
                self._using[word].append(number)
        self._kinds: dict[DishTerm, list[int]] = {}
        self._looked_up: dict[tuple[DishTerm, int], tuple[Sequence[Place], tuple[Ints, Ints]]] = {}
        self._by_dish = np.argsort(places.dish, kind="stable").astype(np.int32)
        self._dish_starts = np.append(0, np.cumsum(np.bincount(places.dish, minlength=len(self._entries)))).tolist()
        self._well_described = np.flatnonzero(np.diff(places.starts.astype(int)) >= _ENOUGH_TEXT)

    def search(
        self,
        text: str,
        places: Sequence[Place],
        serves: Mapping[str, Ints] | None,
        notes: NotesByRow,
        avoided: Food,
        corrected: Corrected | None = None,
    ) -> Craving | None:
        """Kinds of the dish that always hold what is `avoided` count only if there is no other kind."""
        entry = self._named_in(text)
        if entry is None:
            return None
        kinds = self._kinds[entry] = self._kinds.get(entry) or self._covered_by(entry)
        edible = [number for number in kinds if not self._entries[number].usual & avoided.value]
        mentions, liked, disliked = self._said_of(edible or kinds, len(places))
        keys = {self._entries[number].keys[0] for number in edible or kinds}
        for _, rows, sentiments in (verdicts for verdicts in notes if verdicts.key in keys):
            praise = NOTE_WEIGHT * np.bincount(rows[sentiments >= LIKED], minlength=len(places))
            mentions, liked = mentions + praise, liked + praise
            disliked = disliked + NOTE_WEIGHT * np.bincount(rows[sentiments <= DISLIKED], minlength=len(places))
        # Silence counts against a likely place only when its reviews say enough.
        little_said = np.ones(len(places), bool)
        little_said[self._well_described] = False
        if corrected:
            named, tagged = self._with_corrections(entry, places, *corrected)
        else:
            named, tagged = self._named_and_tagged(entry, places, serves)
        likely = np.append(rows_by_cuisine(entry, places, serves, avoided), named)
        likely = likely[little_said[likely]]
        sure = mentions / (mentions + _HALF_SURE)
        sure[likely] = np.maximum(sure[likely], _SURE_BY_CUISINE)
        sure[tagged] = np.maximum(sure[tagged], np.where(little_said[tagged], _SURE_BY_TAG, _SURE_THOUGH_UNSAID))
        return Craving(entry.name, sure * (liked + 1) / (liked + disliked + 2))

    def satisfying(self, text: str, offers: list[ScoredDish]) -> list[ScoredDish]:
        entry = self._named_in(text)
        return [offer for offer in offers if entry and satisfies(offer.entry, entry)]

    def guess(self, text: str, place: Place) -> DishTerm | None:
        """The craved dish, if the place's cuisine or name makes it likely."""
        entry = self._named_in(text)
        if entry is None or entry.detail < Detail.PLAIN:
            return None
        return entry if len(rows_by_cuisine(entry, [place], None)) or len(rows_by_name(entry, [place])) else None

    def complete(self, prefix: str, limit: int) -> list[str]:
        """Names that start so, then names with a word that does, the most talked about first; or else the nearest."""
        typed = " ".join(split_words(prefix)[:_MAX_WORDS])
        inner = f" {typed}"
        found = [(name, folded) for name, folded in self._names if inner in folded]
        names = [name for name, folded in sorted(found, key=lambda pair: not pair[1].startswith(inner))]
        return (names or [entry.name for entry in [self._named_in(typed)] if entry])[:limit]

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        dishes = (self._entries[number] for number in self._foods if self._entries[number].detail > Detail.PART)
        return [(dish.name, f" {' '.join(split_words(dish.name))}") for dish in dishes]

    def _named_in(self, text: str) -> DishTerm | None:
        """The whole text as a name or nearly one, or else the longest name in it."""
        forms = key_of(text).split()[:_MAX_WORDS]
        whole = " ".join(forms)
        if whole in self._by_key or find_cuisine(text):  # "Thai" is no typo for "thali".
            return self._by_key.get(whole)
        runs = [" ".join(forms[start:stop]) for stop in range(len(forms), 0, -1) for start in range(stop)]
        inside = [self._by_key[run] for run in sorted(runs, key=lambda run: -run.count(" ")) if run in self._by_key]
        return self._nearest(whole) or next(iter(inside), None)

    def _nearest(self, key: str) -> DishTerm | None:
        near = process.extractOne(key, self._keys, scorer=OSA.normalized_similarity, score_cutoff=_CLOSE_ENOUGH)
        close = near and near[0][:1] == key[:1] and OSA.distance(key, near[0]) <= 2
        return self._by_key[near[0]] if near and close else None

    def _named_and_tagged(
        self, dish: DishTerm, places: Sequence[Place], serves: Mapping[str, Ints] | None
    ) -> tuple[Ints, Ints]:
        """Remembered, since both go through every place. The list is kept so that no other can take its ID."""
        key = dish, id(places)
        if key not in self._looked_up:
            if len(self._looked_up) == _REMEMBERED:
                del self._looked_up[next(iter(self._looked_up))]
            self._looked_up[key] = places, (rows_by_name(dish, places), tagged_rows(dish, places, serves))
        return self._looked_up[key][1]

    def _with_corrections(
        self, dish: DishTerm, places: Sequence[Place], shared: Sequence[Place], rows: list[int]
    ) -> tuple[Ints, Ints]:
        """What is remembered of the shared places serves every server; only its own are looked through."""
        own, at = [places[row] for row in rows], np.array(rows, int)
        named, tagged = self._named_and_tagged(dish, shared, None)
        return (
            np.append(named[~np.isin(named, at)], at[rows_by_name(dish, own)]),
            np.append(tagged[~np.isin(tagged, at)], at[tagged_rows(dish, own, None)]),
        )

    def _covered_by(self, entry: DishTerm) -> list[int]:
        likely = set(self._using[entry.keys[0].split()[0]])
        if kitchen := kitchen_of(entry):
            likely.update(number for number in self._foods if self._entries[number].cuisine == kitchen)
        return [number for number in sorted(likely) if satisfies(self._entries[number], entry)]

    def _said_of(self, dishes: list[int], places: int) -> list[Floats]:
        """For each place, how many reviews name, like and dislike any of these."""
        starts = self._dish_starts
        cells = np.concatenate([self._by_dish[starts[dish] : starts[dish + 1]] for dish in dishes], dtype=np.intp)
        rows, columns = self._places.row_of(cells), (self._places.mentions, self._places.liked, self._places.disliked)
        return [np.bincount(rows, column.take(cells), places).astype(np.float32) for column in columns]
