"""Cravings: finding the dish that someone typed, and scoring each place by how well it does that dish."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, lru_cache
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from msgspec.structs import replace
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.arrays import Floats, Ints
from core.dishes.spelling import key_of, split_words
from core.dishes.vocabulary import Course, Detail, DishTerm, Vocabulary, typical_dishes
from core.menus.config import MENUS
from core.menus.menu import MEAL_COURSES, NotesByRow
from core.menus.profiles import DISLIKED, LIKED, Profiles
from core.menus.scoring import ScoredDish
from core.places.cuisines import find_cuisine, with_parents
from core.places.diets import Food
from core.places.place import Kind, Place

Corrected = tuple[Sequence[Place], list[int]]
"""The places before a server's corrections, and the rows that it changed or added."""

_MAX_WORDS = 12
_KIND_SERVING = {
    **dict.fromkeys(("coffee", "espresso", "latte", "cappuccino", "americano", "flat white", "tea"), Kind.CAFE),
    **dict.fromkeys(("beer", "ale", "lager", "craft beer", "draft beer"), Kind.PUB),
}


class Craving(NamedTuple):
    """A craved dish, and how well each place does it."""

    dish: str
    scores: Floats
    """For each place: 0 is no sign that it serves the dish, and 1 that it does it very well."""
    devoted: Ints
    """The places that are named or tagged after it."""


class CravingIndex:
    """An area's dishes by name and by word, and their mentions by dish."""

    def __init__(self, vocabulary: Vocabulary, places: Profiles, shares: Floats) -> None:
        self._terms, self._places = vocabulary.entries, places
        by_mentions = np.argsort(-shares, kind="stable").tolist()
        self._foods = [number for number in by_mentions if self._terms[number].detail > Detail.NOT_FOOD]
        self._by_key = {key: self._terms[number] for number in self._foods for key in self._terms[number].keys}
        self._by_word: defaultdict[str, list[int]] = defaultdict(list)
        for number in self._foods:
            for word in {word for key in self._terms[number].keys for word in key.split()}:
                self._by_word[word].append(number)
        self._kinds = cache(self._find_kinds)
        self._matches = cached(LRUCache(64), lambda dish, places, _: (dish, id(places)), Lock())(_find_matches)
        self._by_dish = np.argsort(places.dish, kind="stable").astype(np.int32)
        self._dish_starts = np.append(0, np.cumsum(np.bincount(places.dish, minlength=len(self._terms)))).tolist()
        self._well_reviewed = np.flatnonzero(np.diff(places.starts.astype(int)) >= MENUS.well_reviewed_dishes)

    def search(
        self,
        craving: str,
        places: Sequence[Place],
        serves: Mapping[str, Ints] | None = None,
        notes: NotesByRow = (),
        avoided: Food = Food.NONE,
        corrected: Corrected | None = None,
    ) -> Craving | None:
        """Score every place, or return None if no dish is named. `serves` has each cuisine's rows, to save time.

        Kinds of the dish that usually hold something `avoided` count only if there is no other kind.
        """
        dish = self.dish_named(craving)
        if dish is None:
            return None
        kinds = self._kinds(dish)
        kinds = [number for number in kinds if not self._terms[number].usual & avoided.value] or kinds
        mentions, liked, disliked = self._counts(kinds, notes, len(places))
        # That no review names the dish counts against a likely place only if it has enough reviews.
        few_reviews = np.ones(len(places), bool)
        few_reviews[self._well_reviewed] = False
        named, tagged = self._named_and_tagged(dish, places, serves, corrected)
        # Many kitchens have a coffee or a burger, but whoever craves one means the places that are known for it.
        usual = rows_by_cuisine(dish, places, serves, avoided)
        likely = named
        if len(tagged) < MENUS.enough_tagged:
            usual, likely = usual[:0], np.append(usual, named)
        usual = usual[few_reviews[usual] & (dish.course is not Course.DRINK)]
        likely = likely[few_reviews[likely]]
        confidence = mentions / (mentions + MENUS.confidence_prior)
        confidence[usual] = np.maximum(confidence[usual], MENUS.sideline_confidence)
        confidence[likely] = np.maximum(confidence[likely], MENUS.cuisine_confidence)
        by_tag = np.where(few_reviews[tagged], MENUS.tag_confidence, MENUS.unmentioned_tag_confidence)
        confidence[tagged] = np.maximum(confidence[tagged], by_tag)
        return Craving(dish.name, confidence * (liked + 1) / (liked + disliked + 2), np.append(named, tagged))

    def satisfying(self, craving: str, dishes: list[ScoredDish]) -> list[ScoredDish]:
        """Those of the dishes that count as the craved one."""
        dish = self.dish_named(craving)
        return [scored for scored in dishes if dish and satisfies(scored.term, dish)]

    def guess(self, craving: str, place: Place) -> DishTerm | None:
        """The craved dish, if the place's cuisine or name makes it likely."""
        dish = self.dish_named(craving)
        if dish is None or dish.detail < Detail.PLAIN:
            return None
        stated = [replace(place, guessed_cuisines=())]  # A guess is not built on another.
        return dish if len(rows_by_cuisine(dish, stated, None)) or len(rows_by_name(dish, stated)) else None

    def complete(self, prefix: str, limit: int) -> list[str]:
        """Autocomplete: names that start with the prefix, then those with a word that does, or else the nearest."""
        typed = " ".join(split_words(prefix)[:_MAX_WORDS])
        inner = f" {typed}"
        found = [(name, folded) for name, folded in self._names if inner in folded]
        names = [name for name, folded in sorted(found, key=lambda pair: not pair[1].startswith(inner))]
        if not names and (nearest := self.dish_named(typed)):
            names = [nearest.name]
        return names[:limit]

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        dishes = (self._terms[number] for number in self._foods if self._terms[number].detail > Detail.PART)
        return [(dish.name, f" {' '.join(split_words(dish.name))}") for dish in dishes]

    def dish_named(self, craving: str) -> DishTerm | None:
        """The dish that the whole text names or nearly names, or else the longest dish name within it."""
        forms = key_of(craving).split()[:_MAX_WORDS]
        whole = " ".join(forms)
        if whole in self._by_key or find_cuisine(craving):  # "Thai" is no typo for "thali".
            return self._by_key.get(whole)
        runs = [" ".join(forms[start:stop]) for stop in range(len(forms), 0, -1) for start in range(stop)]
        inside = [self._by_key[run] for run in sorted(runs, key=lambda run: -run.count(" ")) if run in self._by_key]
        return self._nearest(whole) or next(iter(inside), None)

    def _nearest(self, key: str) -> DishTerm | None:
        cutoff = MENUS.min_name_similarity
        near = process.extractOne(key, self._by_key.keys(), scorer=OSA.normalized_similarity, score_cutoff=cutoff)
        close = near and near[0][:1] == key[:1] and OSA.distance(key, near[0]) <= 2
        return self._by_key[near[0]] if near and close else None

    def _named_and_tagged(
        self, dish: DishTerm, places: Sequence[Place], serves: Mapping[str, Ints] | None, corrected: Corrected | None
    ) -> tuple[Ints, Ints]:
        """The places that have the dish in their name, and those tagged with it.

        Both take a pass over every place, too slow for each /dinner. So the area's matches are cached for all its
        servers, and only a server's own corrections are searched afresh.
        """
        if not corrected:
            return self._matches(dish, places, serves)[:2]
        shared, rows = corrected
        own, at = [places[row] for row in rows], np.array(rows, int)
        named, tagged, _ = self._matches(dish, shared, None)
        return (
            np.append(named[~np.isin(named, at)], at[rows_by_name(dish, own)]),
            np.append(tagged[~np.isin(tagged, at)], at[tagged_rows(dish, own, None)]),
        )

    def _find_kinds(self, dish: DishTerm) -> list[int]:
        """The numbers of all the dishes that satisfy a craving for this one."""
        likely = set(self._by_word[dish.keys[0].split()[0]])
        if cuisine := cuisine_covered_by(dish):
            likely.update(number for number in self._foods if self._terms[number].cuisine == cuisine)
        return [number for number in sorted(likely) if satisfies(self._terms[number], dish)]

    def _counts(self, dishes: list[int], notes: NotesByRow, places: int) -> tuple[Floats, Floats, Floats]:
        """For each place, how many reviews and weighted notes name, like and dislike any of these."""
        mentions, liked, disliked = self._review_counts(dishes, places)
        keys = {self._terms[number].keys[0] for number in dishes}
        for _, rows, sentiments in (verdicts for verdicts in notes if verdicts.key in keys):
            mentions = mentions + MENUS.note_weight * np.bincount(rows[sentiments > DISLIKED], minlength=places)
            liked = liked + MENUS.note_weight * np.bincount(rows[sentiments >= LIKED], minlength=places)
            disliked = disliked + MENUS.note_weight * np.bincount(rows[sentiments <= DISLIKED], minlength=places)
        return mentions, liked, disliked

    def _review_counts(self, dishes: list[int], places: int) -> list[Floats]:
        starts = self._dish_starts
        cells = np.concatenate([self._by_dish[starts[n] : starts[n + 1]] for n in dishes], dtype=np.intp)
        rows, columns = self._places.row_of(cells), (self._places.mentions, self._places.liked, self._places.disliked)
        return [np.bincount(rows, column.take(cells), places).astype(np.float32) for column in columns]


def _find_matches(
    dish: DishTerm, places: Sequence[Place], serves: Mapping[str, Ints] | None
) -> tuple[Ints, Ints, Sequence[Place]]:
    """The rows by name and by tag. `places` stays in the cache with them, so that no other list can reuse its ID."""
    return rows_by_name(dish, places), tagged_rows(dish, places, serves), places


def satisfies(dish: DishTerm, craving: DishTerm) -> bool:
    """Whether the dish counts as the craved one. A crab cake is no cake, but any sushi bar's roll is sushi."""
    same_course = dish.course is craving.course or {dish.course, craving.course} <= MEAL_COURSES
    if craving.detail > Detail.PART and not same_course:
        return False
    named = any(f" {craving.keys[0]} " in f" {key} " for key in dish.keys)
    return named or (dish.course is Course.MAIN and dish.cuisine == cuisine_covered_by(craving))


def cuisine_covered_by(dish: DishTerm) -> str | None:
    """The cuisine whose main courses a broad name stands for, as "curry" does for Indian ones."""
    is_broad = dish.detail is Detail.CLASS or (dish.detail is Detail.PLAIN and not dish.cuisine)
    return _cuisine_named(dish.name) if is_broad and dish.course is Course.MAIN else None


@lru_cache(1024)
def _cuisine_named(dish: str) -> str | None:
    cuisine = find_cuisine(dish)
    return cuisine.name if cuisine else None


def rows_by_cuisine(
    dish: DishTerm, places: Sequence[Place], serves: Mapping[str, Ints] | None, avoided: Food = Food.NONE
) -> Ints:
    """The places whose cuisine usually has the dish."""
    return _rows_serving(_cuisines_of(dish.keys[0], dish.cuisine, avoided), places, serves)


def tagged_rows(dish: DishTerm, places: Sequence[Place], serves: Mapping[str, Ints] | None) -> Ints:
    """The places whose cuisine or kind is this very thing: a burger bar for a burger, and any café for a coffee."""
    cuisines = frozenset(filter(None, map(_cuisine_named, (dish.name, *dish.keys))))
    rows = _rows_serving(cuisines, places, serves)
    if kind := _KIND_SERVING.get(dish.name):
        rows = np.append(rows, np.flatnonzero([place.kind is kind for place in places]))
    return rows


@lru_cache(1024)
def _cuisines_of(key: str, own_cuisine: str, avoided: Food) -> frozenset[str]:
    typical = [
        name
        for name, dishes in typical_dishes().items()
        if any(f" {key} " in f" {dish.keys[0]} " and not dish.usual & avoided.value for dish in dishes)
    ]
    return frozenset(filter(None, (*typical, own_cuisine, _cuisine_named(key))))


def _rows_serving(cuisines: frozenset[str], places: Sequence[Place], serves: Mapping[str, Ints] | None) -> Ints:
    if serves is None:
        return np.flatnonzero([not cuisines.isdisjoint(with_parents(place.likely_categories)) for place in places])
    return np.concatenate([np.zeros(0, int), *(serves[name] for name in cuisines if name in serves)])


def rows_by_name(dish: DishTerm, places: Sequence[Place]) -> Ints:
    """The places that have the dish in their name. A map may tag Ramen Ya only as Japanese."""
    hint, wanted = dish.keys[0][:3], f" {dish.keys[0]} "
    rows = (row for row, place in enumerate(places) if hint in place.name.lower())
    return np.array([row for row in rows if wanted in _padded_key(places[row].name)], int)


@lru_cache(1 << 13)
def _padded_key(name: str) -> str:
    return f" {key_of(name)} "
