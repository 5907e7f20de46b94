"""Which dishes count as a craved one, and which places are likely to serve it though no review says so."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from core.arrays import Ints, Mask
from core.cuisines import find_cuisine, with_parents
from core.menus.spelling import key_of
from core.menus.vocabulary import Course, Detail, Entry, typical_dishes
from core.places import Place

_PLATES = {Course.MAIN, Course.STARTER}


def satisfies(dish: Entry, craved: Entry) -> bool:
    """A crab cake is no cake, and any roll of a sushi bar is sushi."""
    if craved.detail > Detail.PART and dish.course is not craved.course and not {dish.course, craved.course} <= _PLATES:
        return False
    named = any(f" {craved.keys[0]} " in f" {key} " for key in dish.keys)
    return named or (dish.cuisine == craved.cuisine and is_a_kitchen(craved))


def is_a_kitchen(dish: Entry) -> bool:
    """Whether the name stands for all that one cuisine serves."""
    return dish.detail is Detail.CLASS and _namesake(dish.name) == dish.cuisine


@lru_cache(1024)
def _namesake(dish: str) -> str | None:
    cuisine = find_cuisine(dish)
    return cuisine.name if cuisine else None


def likely_rows(dish: Entry, places: Sequence[Place], serves: Mapping[str, Ints] | None, among: Mask) -> Ints:
    """By their cuisine or their name."""
    serving = _rows_serving(_cuisines_of(dish.keys[0], dish.cuisine), places, serves)
    return np.append(serving[among[serving]], _rows_named_for(dish, places, np.flatnonzero(among)))


@lru_cache(1024)
def _cuisines_of(key: str, own_cuisine: str) -> frozenset[str]:
    typical = {name for name, dishes in typical_dishes().items() if any(f" {key} " in f" {d.keys[0]} " for d in dishes)}
    return frozenset(filter(None, (*typical, own_cuisine, _namesake(key))))


def _rows_serving(cuisines: frozenset[str], places: Sequence[Place], serves: Mapping[str, Ints] | None) -> Ints:
    if serves is None:
        return np.flatnonzero([not cuisines.isdisjoint(with_parents(place.categories)) for place in places])
    return np.concatenate([np.zeros(0, int), *(serves[name] for name in cuisines if name in serves)])


def _rows_named_for(entry: Entry, places: Sequence[Place], among: Ints) -> Ints:
    """A map may tag Ramen Ya only as Japanese."""
    hint, wanted = entry.keys[0][:3], f" {entry.keys[0]} "
    rows = (row for row in among.tolist() if hint in places[row].name.lower())
    return np.array([row for row in rows if wanted in _padded_key(places[row].name)], int)


@lru_cache(1 << 13)
def _padded_key(name: str) -> str:
    return f" {key_of(name)} "
