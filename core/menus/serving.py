"""Which dishes count as a craved one, and which places are likely to serve it though no review says so."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from core.arrays import Ints
from core.dishes.spelling import key_of
from core.dishes.vocabulary import Course, Detail, DishTerm, typical_dishes
from core.places.cuisines import find_cuisine, with_parents
from core.places.diets import Food
from core.places.place import Kind, Place

_PLATES = {Course.MAIN, Course.STARTER}
_KIND_SERVING = {
    **dict.fromkeys(("coffee", "espresso", "latte", "cappuccino", "americano", "flat white", "tea"), Kind.CAFE),
    **dict.fromkeys(("beer", "ale", "lager", "craft beer", "draft beer"), Kind.PUB),
}


def satisfies(dish: DishTerm, craved: DishTerm) -> bool:
    """A crab cake is no cake, and any roll of a sushi bar is sushi."""
    if craved.detail > Detail.PART and dish.course is not craved.course and not {dish.course, craved.course} <= _PLATES:
        return False
    named = any(f" {craved.keys[0]} " in f" {key} " for key in dish.keys)
    return named or (dish.course is Course.MAIN and dish.cuisine == kitchen_of(craved))


def kitchen_of(dish: DishTerm) -> str | None:
    """The cuisine whose main courses a broad name stands for, as "curry" does for Indian ones."""
    is_broad = dish.detail is Detail.CLASS or (dish.detail is Detail.PLAIN and not dish.cuisine)
    return _namesake(dish.name) if is_broad and dish.course is Course.MAIN else None


@lru_cache(1024)
def _namesake(dish: str) -> str | None:
    cuisine = find_cuisine(dish)
    return cuisine.name if cuisine else None


def rows_by_cuisine(
    dish: DishTerm, places: Sequence[Place], serves: Mapping[str, Ints] | None, avoided: Food = Food.NONE
) -> Ints:
    """The places of the cuisines that usually have it."""
    return _rows_serving(_cuisines_of(dish.keys[0], dish.cuisine, avoided), places, serves)


def tagged_rows(dish: DishTerm, places: Sequence[Place], serves: Mapping[str, Ints] | None) -> Ints:
    """The places whose cuisine or kind is this very thing: a burger bar for a burger, and any café for a coffee."""
    cuisines = frozenset(filter(None, map(_namesake, (dish.name, *dish.keys))))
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
    return frozenset(filter(None, (*typical, own_cuisine, _namesake(key))))


def _rows_serving(cuisines: frozenset[str], places: Sequence[Place], serves: Mapping[str, Ints] | None) -> Ints:
    if serves is None:
        return np.flatnonzero([not cuisines.isdisjoint(with_parents(place.categories)) for place in places])
    return np.concatenate([np.zeros(0, int), *(serves[name] for name in cuisines if name in serves)])


def rows_by_name(entry: DishTerm, places: Sequence[Place]) -> Ints:
    """A map may tag Ramen Ya only as Japanese."""
    hint, wanted = entry.keys[0][:3], f" {entry.keys[0]} "
    rows = (row for row, place in enumerate(places) if hint in place.name.lower())
    return np.array([row for row in rows if wanted in _padded_key(places[row].name)], int)


@lru_cache(1 << 13)
def _padded_key(name: str) -> str:
    return f" {key_of(name)} "
