"""The dishes that a place may serve, going only by its cuisines and its name."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from core.dishes.spelling import key_of, read_table
from core.dishes.vocabulary import Course, Detail, DishTerm, shipped_vocabulary, style_dishes, typical_dishes
from core.menus.cravings import satisfies
from core.menus.menu import Basis
from core.menus.scoring import ScoredDish, served_at
from core.places.cuisines import Cuisine, cuisines_of, find_cuisine, with_parents
from core.places.diets import RULED_OUT_BY, Need
from core.places.place import Kind, Place
from core.places.table import DIETS
from core.text import UNSPACED, words_of

_MAX_PHRASE_WORDS = 3
_MIN_STEM = 5  # A shorter word would be found inside too many others.
_ANY_FOOD = "other"
_CAFE_TRADES = frozenset({"Bakeries", "Coffee & Tea", "Desserts", "Juice Bars & Smoothies"})
_OF_NO_NATION = _CAFE_TRADES | {
    *("Acai Bowls", "Bistros", "Buffets", "Burgers", "Comfort Food", "Creperies", "Falafel", "Fondue", "Friterie"),
    *("Gastropubs", "Grill", "Health Food", "Hot Dogs", "Hot Pot", "International", "Kebab", "Modern European", "Pies"),
    *("Pizza", "Poke", "Poutineries", "Pub Food", "Regional", "Schnitzel", "Tapas/Small Plates", *DIETS),
}
"""With their narrower cuisines and the styles of cooking, all that do not say where the food is from."""
_HOMES_OF_STYLES = frozenset({"American (Traditional)", "Australian", "British", "Canadian (New)", "Irish", "Southern"})
"""Where the typical dishes of the styles of cooking come from, such as brisket for barbecue."""
_SAME_STYLE = {"Grill": "Barbeque", "Delis": "Sandwiches"}


def typical_for_place(place: Place, craving: DishTerm | None = None) -> list[ScoredDish]:
    """The craved dish, then those of the place's cuisines, less what its name or its own diet speaks against."""
    words = _in_english(place.name)
    if words is None:
        return []
    phrases = list(_phrases(words))
    categories = (*place.categories, *_narrowed_by_name(place.categories, phrases))
    typical = _typical_for(categories, place.kind in (Kind.CAFE, Kind.SWEETS))
    dishes = _fitting([*filter(None, [craving]), *typical], phrases, categories)
    ruled_out = [RULED_OUT_BY[need].value for need in Need if f" {need.replace('-', ' ')} " in f" {' '.join(words)} "]
    allowed = (dish for dish in dishes if not any(dish.contains & foods for foods in ruled_out))
    return served_at(place, [ScoredDish(dish, Basis.TYPICAL, 0) for dish in allowed])


def _narrowed_by_name(categories: tuple[str, ...], phrases: list[str]) -> list[str]:
    """The narrower cuisines and the styles that the name adds, such as Sichuan or noodles for a Chinese place."""
    named = (one for one in map(find_cuisine, phrases) if one and one.name not in categories)
    has_nation = any(map(_is_national, cuisines_of(categories)))
    return [one.name for one in named if one.parent in categories or (has_nation and _of_style(one))]


@lru_cache(1024)
def _typical_for(categories: tuple[str, ...], is_cafe: bool) -> list[DishTerm]:
    """The dishes of each cuisine in turn. A diet says what is left out of a cuisine, so it counts only alone."""
    cuisines = cuisines_of(categories)
    cuisines = [cuisine for cuisine in cuisines if cuisine.name not in DIETS] or cuisines
    parents = {cuisine.parent for cuisine in cuisines if cuisine.name in typical_dishes()}
    cuisines = [cuisine for cuisine in cuisines if cuisine.name not in parents]
    nations = list(filter(_is_national, cuisines))
    # A style of cooking beside a nation is that nation's way of it: Korean barbecue is bulgogi, not brisket.
    is_foreign = nations and not any(_family(one) & _HOMES_OF_STYLES for one in nations)
    styles = list(filter(_of_style, cuisines)) if is_foreign else []
    in_style = _in_turn([dish for dish in _of_style(style) if _is_from(dish, nations)] for style in styles)
    # A French bakery has no steak frites.
    left_out = nations if is_cafe and with_parents(categories) & _CAFE_TRADES else styles
    return _in_turn([in_style, *(_typical_of(one) for one in cuisines if one not in left_out)])


def _in_turn(lists: Iterable[list[DishTerm]]) -> list[DishTerm]:
    """The first of each list, then the second of each, and so on."""
    return [dish for _, dish in sorted((pair for one in lists for pair in enumerate(one)), key=lambda pair: pair[0])]


def _family(cuisine: Cuisine) -> set[str]:
    return {cuisine.name, cuisine.parent} - {""}


def _is_national(cuisine: Cuisine) -> bool:
    return _family(cuisine).isdisjoint([*_OF_NO_NATION, *style_dishes()])


def _is_from(dish: DishTerm, cuisines: Iterable[Cuisine]) -> bool:
    return any(dish in _typical_of(one) or dish.cuisine == one.name for one in cuisines)


def _of_style(cuisine: Cuisine) -> list[DishTerm]:
    """Every nation's dishes in this style of cooking; none if it is no style."""
    return style_dishes().get(_SAME_STYLE.get(cuisine.name, cuisine.name), [])


def _typical_of(cuisine: Cuisine) -> list[DishTerm]:
    return typical_dishes().get(cuisine.name) or typical_dishes().get(cuisine.parent, [])


def _fitting(dishes: list[DishTerm], phrases: list[str], categories: tuple[str, ...]) -> list[DishTerm]:
    """A name with a food in it narrows the dishes to that food, and one with a cuisine to that cuisine."""
    by_food: list[list[DishTerm]] = []
    by_cuisine: list[list[DishTerm]] = []
    for phrase in phrases:
        food, cuisine = shipped_vocabulary().get(key_of(phrase)), find_cuisine(phrase)
        fitting = _of_cuisine(dishes, cuisine, categories) if cuisine else []
        if food and food.detail > Detail.NOT_FOOD:
            by_food.append(fitting + [dish for dish in dishes if satisfies(dish, food)])
        elif cuisine and _typical_of(cuisine):
            by_cuisine.append(fitting)
    named = by_food or by_cuisine
    kept = [dish for dish in dishes if not named or any(dish in fitting for fitting in named)]
    return kept if _has_main(kept) or not _has_main(dishes) else []


def _of_cuisine(dishes: list[DishTerm], cuisine: Cuisine, categories: tuple[str, ...]) -> list[DishTerm]:
    """The dishes that are of the cuisine, of its style, or of a narrower cuisine that the place has."""
    family = [cuisine, *(one for one in cuisines_of(categories) if one.parent == cuisine.name)]
    return [dish for dish in dishes if _is_from(dish, family) or dish in _of_style(cuisine)]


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
