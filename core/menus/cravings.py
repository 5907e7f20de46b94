"""Cravings: finding the dish that someone typed, and scoring each place by how well it does that dish."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.arrays import Floats, Ints
from core.dishes.spelling import key_of, split_words
from core.dishes.vocabulary import Course, Detail, DishTerm, Vocabulary, typical_dishes
from core.menus.config import MENUS
from core.menus.judge import judge_name
from core.menus.menu import Dish, NotesByRow
from core.menus.profiles import DishProfiles
from core.menus.scoring import same_course
from core.places.cuisines import find_cuisine
from core.places.diets import Food
from core.places.place import Kind
from core.places.table import PlaceTable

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
    """An area's dishes by name, and what its reviews say of each."""

    def __init__(self, vocabulary: Vocabulary, places: DishProfiles, shares: Floats) -> None:
        self._terms, self._places = vocabulary.entries, places
        by_mentions = (self._terms[number] for number in np.argsort(-shares, kind="stable"))
        self._foods = [term for term in by_mentions if term.detail > Detail.NOT_FOOD]
        self._by_key = {key: term for term in self._foods for key in term.keys}
        self._review_counts = lru_cache(64)(self._count_reviews)

    def search(
        self,
        craving: str,
        table: PlaceTable,
        named_after: Callable[[DishTerm], Ints],
        notes: NotesByRow = (),
        avoided: Food = Food.NONE,
    ) -> Craving | None:
        """Score every place, or return None if no dish is named."""
        dish = self.dish_named(craving)
        if dish is None:
            return None
        rows, reviewed = self._review_counts(dish, avoided.value)
        counts = np.array([np.bincount(rows, column, len(table)) for column in reviewed], np.float32)
        craved = {term for term in {mention.term for _, mention in notes} if satisfies(term, dish)}
        for row, mention in notes:
            if mention.term in craved and not judge_name(mention.name).contains & avoided.value:
                counts[:, row] += MENUS.note_weight * np.array([not mention.disliked, mention.liked, mention.disliked])
        mentions, liked, disliked = counts

        named, tagged = named_after(dish), _rows_serving(_cuisines_named(dish), table.serves)
        if kind := _KIND_SERVING.get(dish.name):
            tagged = np.append(tagged, np.flatnonzero(table.of_kinds([kind])))
        usual = _rows_serving(cuisines_with(dish, avoided.value), table.serves)
        likely = np.zeros(len(table), np.float32)
        # Many kitchens have a coffee or a burger, but whoever craves one means the places that are known for it.
        if len(tagged) < MENUS.enough_tagged:
            likely[usual] = MENUS.cuisine_confidence
        elif dish.course is not Course.DRINK:
            likely[usual] = MENUS.sideline_confidence
        likely[named], likely[tagged] = MENUS.cuisine_confidence, MENUS.tag_confidence
        # That no review names the dish counts against a likely place only if it has enough reviews.
        dishes_reviewed = np.diff(self._places.starts.astype(int))[: len(table)]
        likely[np.flatnonzero(dishes_reviewed >= MENUS.well_reviewed_dishes)] = 0
        likely[tagged] = np.maximum(likely[tagged], MENUS.unmentioned_tag_confidence)
        confidence = np.maximum(mentions / (mentions + MENUS.confidence_prior), likely)
        return Craving(dish.name, confidence * (liked + 1) / (liked + disliked + 2), np.append(named, tagged))

    def satisfying(self, craving: str, dishes: list[Dish]) -> list[Dish]:
        """Those of the dishes that count as the craved one."""
        craved = self.dish_named(craving)
        return [dish for dish in dishes if craved and satisfies(dish.term, craved)]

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
        dishes = (term for term in self._foods if term.detail > Detail.PART)
        return [(dish.name, f" {' '.join(split_words(dish.name))}") for dish in dishes]

    def dish_named(self, craving: str) -> DishTerm | None:
        """The dish that the whole text names or nearly names, or else the longest dish name within it."""
        forms = key_of(craving).split()[:_MAX_WORDS]
        whole = " ".join(forms)
        if not whole or whole in self._by_key or find_cuisine(craving):  # "Thai" is no typo for "thali".
            return self._by_key.get(whole)
        runs = [" ".join(forms[start:stop]) for stop in range(len(forms), 0, -1) for start in range(stop)]
        longest = max((run for run in runs if run in self._by_key), key=lambda run: run.count(" "), default="")
        return self._nearest(whole) or self._by_key.get(longest)

    def _nearest(self, key: str) -> DishTerm | None:
        cutoff = MENUS.min_name_similarity
        near = process.extractOne(key, self._by_key.keys(), scorer=OSA.normalized_similarity, score_cutoff=cutoff)
        close = near and near[0][:1] == key[:1] and OSA.distance(key, near[0]) <= 2
        return self._by_key[near[0]] if near and close else None

    def _count_reviews(self, dish: DishTerm, avoided: int) -> tuple[Ints, Ints]:
        """The rows whose reviews name a kind of the dish, and how many name, like and dislike it there.

        Kinds that hold something `avoided` count only if there is no other kind.
        """
        word, cuisine = dish.keys[0].split()[0], cuisine_covered_by(dish)
        likely = (n for n, term in enumerate(self._terms) if term.cuisine == cuisine or word in " ".join(term.keys))
        kinds = [n for n in likely if self._terms[n].detail and satisfies(self._terms[n], dish)]
        kinds = [n for n in kinds if not (avoided and judge_name(self._terms[n].name).contains & avoided)] or kinds
        places = self._places
        cells = np.flatnonzero(np.isin(places.dish, kinds))
        return places.row_of(cells), np.array([places.mentions[cells], places.liked[cells], places.disliked[cells]])


def satisfies(dish: DishTerm, craving: DishTerm) -> bool:
    """Whether the dish counts as the craved one. A crab cake is no cake, but any sushi bar's roll is sushi."""
    if craving.detail > Detail.PART and not same_course(dish.course, craving.course):
        # A menu counts a cheap "street taco" among its side dishes.
        is_small = dish.course is Course.SIDE and craving.course is Course.MAIN
        return is_small and f" {dish.keys[0]}".endswith(f" {craving.keys[0]}")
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


def _cuisines_named(dish: DishTerm) -> set[str]:
    """The cuisines that are this very dish, as Burgers is for a burger."""
    return set(filter(None, map(_cuisine_named, (dish.name, *dish.keys))))


@lru_cache(1024)
def cuisines_with(dish: DishTerm, avoided: int = 0) -> set[str]:
    """The cuisines that usually have a kind of the dish without these foods."""
    typical = {
        cuisine
        for cuisine, dishes in typical_dishes().items()
        for other in dishes
        if f" {dish.keys[0]} " in f" {other.keys[0]} " and not judge_name(other.name).contains & avoided
    }
    return typical | _cuisines_named(dish) | {dish.cuisine}


def _rows_serving(cuisines: set[str], serves: Mapping[str, Ints]) -> Ints:
    return np.concatenate([np.zeros(0, int), *(serves[name] for name in cuisines if name in serves)])
