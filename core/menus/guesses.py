"""The dishes that a place may serve, going only by its cuisines and its name."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from core.dishes.spelling import key_of, read_table
from core.dishes.vocabulary import Course, Detail, DishTerm, shipped_vocabulary, typical_dishes
from core.menus.cravings import satisfies
from core.menus.menu import Basis
from core.menus.scoring import ScoredDish, served_at
from core.places.cuisines import Cuisine, cuisines_of, find_cuisine
from core.places.diets import RULED_OUT_BY, Need
from core.places.place import Place
from core.places.table import DIETS
from core.text import UNSPACED, words_of

_MAX_PHRASE_WORDS = 3
_MIN_STEM = 5  # A shorter word would be found inside too many others.
_ANY_FOOD = "other"


def typical_for_place(place: Place, craving: DishTerm | None = None) -> list[ScoredDish]:
    """The craved dish, then those of the place's cuisines, less what its name or its own diet speaks against."""
    words = _in_english(place.name)
    if words is None:
        return []
    dishes = _fitting([*filter(None, [craving]), *_typical_for(place.categories)], words)
    ruled_out = [RULED_OUT_BY[need].value for need in Need if f" {need.replace('-', ' ')} " in f" {' '.join(words)} "]
    allowed = (dish for dish in dishes if not any(dish.contains & foods for foods in ruled_out))
    return served_at(place, [ScoredDish(dish, Basis.TYPICAL, 0) for dish in allowed])


@lru_cache(1024)
def _typical_for(categories: tuple[str, ...]) -> list[DishTerm]:
    """The dishes of each cuisine in turn. A diet says what is left out of a cuisine, so it counts only alone."""
    cuisines = cuisines_of(categories)
    cuisines = [cuisine for cuisine in cuisines if cuisine.name not in DIETS] or cuisines
    parents = {cuisine.parent for cuisine in cuisines if cuisine.name in typical_dishes()}
    ranked = (pair for cuisine in cuisines if cuisine.name not in parents for pair in enumerate(_typical_of(cuisine)))
    return [dish for _, dish in sorted(ranked, key=lambda pair: pair[0])]


def _typical_of(cuisine: Cuisine) -> list[DishTerm]:
    return typical_dishes().get(cuisine.name) or typical_dishes().get(cuisine.parent, [])


def _fitting(dishes: list[DishTerm], words: list[str]) -> list[DishTerm]:
    """A name with a food in it narrows the dishes to that food, and one with a cuisine to that cuisine."""
    by_food: list[list[DishTerm]] = []
    by_cuisine: list[list[DishTerm]] = []
    for phrase in _phrases(words):
        food, cuisine = shipped_vocabulary().get(key_of(phrase)), find_cuisine(phrase)
        typical = _typical_of(cuisine) if cuisine else []
        fitting = [dish for dish in dishes if dish in typical or (typical and cuisine and dish.cuisine == cuisine.name)]
        if food and food.detail > Detail.NOT_FOOD:
            by_food.append(fitting + [dish for dish in dishes if satisfies(dish, food)])
        elif typical:
            by_cuisine.append(fitting)
    named = by_food or by_cuisine
    kept = [dish for dish in dishes if not named or any(dish in fitting for fitting in named)]
    return kept if _has_main(kept) or not _has_main(dishes) else []


def _has_main(dishes: list[DishTerm]) -> bool:
    return any(dish.course is Course.MAIN for dish in dishes)


def _phrases(words: list[str]) -> Iterator[str]:
    """The longest names of dishes and cuisines, from left to right, and the other words singly."""
    while words:
        for size in range(min(len(words), _MAX_PHRASE_WORDS), 0, -1):
            phrase = " ".join(words[:size])
            if shipped_vocabulary().get(key_of(phrase)) or find_cuisine(phrase):
                break
        yield phrase
        words = words[size:]


def _in_english(name: str) -> list[str] | None:
    """A name's words, with foods in other languages translated.

    None if it names a speciality that has no translation, or if it is written without spaces and no part of it is
    understood: most such shops sell one thing.
    """
    meanings, signs = _signs()
    words = " ".join(words_of(name))
    found = [meanings[sign] for sign in signs.findall(words)]
    if _ANY_FOOD in found or (UNSPACED.search(words) and not found):
        return None
    return UNSPACED.sub(" ", signs.sub(lambda sign: f" {meanings[sign[0]]} ", words)).split()


@cache
def _signs() -> tuple[dict[str, str], re.Pattern[str]]:
    """What the words on shop signs mean, and a pattern that finds them, the longest first."""
    meanings = {"".join(words_of(word)): meaning for (meaning,), words in read_table("signs") for word in words}
    longest_first = sorted(meanings, key=len, reverse=True)
    patterns = (word if len(word) >= _MIN_STEM or UNSPACED.match(word) else rf"\b{word}\b" for word in longest_first)
    return meanings, re.compile("|".join(patterns))
