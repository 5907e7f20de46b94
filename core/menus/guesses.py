"""The dishes that a place may serve, going only by its cuisines and its name."""

from functools import lru_cache, reduce
from itertools import chain, zip_longest
from operator import or_

from core.dishes.food_words import DISH_ROLES, FLESH, Role, food_words
from core.dishes.spelling import key_of
from core.dishes.vocabulary import MEAL_COURSES, Detail, DishTerm, shipped_vocabulary, typical_dishes
from core.menus.cravings import cuisines_with, satisfies
from core.menus.judge import judge_name
from core.menus.menu import Basis, Dish
from core.menus.scoring import never_served
from core.places.cuisines import Cuisine, cuisines_of, find_cuisine, with_parents
from core.places.place import CAFE_TRADES, Kind, Place
from core.places.table import DIETS
from core.text import UNSPACED, fold

_STYLES = {
    *("Barbeque", "Breakfast & Brunch", "Chicken Shop", "Chicken Wings", "Delis", "Dumplings", "Grill", "Noodles"),
    *("Pancakes", "Salad", "Sandwiches", "Seafood", "Soup", "Steakhouses", "Wraps"),
}
"""Cuisines that each nation cooks in its own way. Their typical dishes, such as brisket, are American or British."""
_AT_HOME_WITH_STYLES = {
    *("American (Traditional)", "Australian", "British", "Burgers", "Canadian (New)", "Comfort Food", "Gastropubs"),
    *("Irish", "Pizza", "Pub Food", "Southern", *_STYLES, *CAFE_TRADES),
}


def typical_for_place(place: Place, craving: DishTerm | None = None) -> list[Dish]:
    """The craved dish if it is likely, then those of the place's cuisines, less what its name or diet is against."""
    is_cafe = place.kind in (Kind.CAFE, Kind.SWEETS)
    dishes = _typical_of_all(place.categories, is_cafe)
    kitchens = with_parents(place.categories) - DIETS.keys() or with_parents(place.categories)
    if craving and craving.detail >= Detail.PLAIN and cuisines_with(craving) & kitchens:
        dishes = [craving, *dishes]

    # A name with a dish in it narrows the guesses to that dish, and one with a narrower cuisine to that cuisine.
    in_name = [word for word in food_words(place.name) if word.role is not Role.UNKNOWN]
    words = fold(place.name).split()
    cuisines = [cuisine for cuisine in map(find_cuisine, words) if cuisine and cuisine.name not in DIETS]
    if narrower := [cuisine for cuisine in cuisines if cuisine.parent in place.categories]:
        dishes = _typical_of(narrower[0])
    elif any(word.role in DISH_ROLES or word.named & FLESH for word in in_name) or UNSPACED.search(place.name):
        foods = [food for word in words if (food := shipped_vocabulary().get(key_of(word)))]
        named = [dish for cuisine in cuisines if cuisine.name in place.categories for dish in _typical_of(cuisine)]
        dishes = [dish for dish in dishes if dish in named or any(satisfies(dish, food) for food in foods)]

    kitchen = never_served(place)
    absent = reduce(or_, (word.usual for word in in_name if word.role is Role.DIET), kitchen)
    return [
        Dish(dish, judge_name(dish.name, kitchen), Basis.TYPICAL)
        for dish in dishes
        if (is_cafe or dish.course in MEAL_COURSES) and not judge_name(dish.name).contains & absent
    ]


@lru_cache(1024)
def _typical_of_all(categories: tuple[str, ...], is_cafe: bool) -> list[DishTerm]:
    """The dishes of each cuisine in turn. A diet says what is left out of a cuisine, so it counts only alone."""
    cuisines = cuisines_of(categories)
    cuisines = [cuisine for cuisine in cuisines if cuisine.name not in DIETS] or cuisines
    parents = {cuisine.parent for cuisine in cuisines if cuisine.name in typical_dishes()}
    cuisines = [cuisine for cuisine in cuisines if cuisine.name not in parents]
    foreign = [one for one in cuisines if _typical_of(one) and _AT_HOME_WITH_STYLES.isdisjoint({one.name, one.parent})]
    if is_cafe and with_parents(categories) & CAFE_TRADES:  # A French bakery has no steak frites.
        cuisines = [one for one in cuisines if one not in foreign]
    elif foreign:  # Korean barbecue is not brisket.
        cuisines = [one for one in cuisines if one.name not in _STYLES]
    return list(filter(None, chain.from_iterable(zip_longest(*map(_typical_of, cuisines)))))


def _typical_of(cuisine: Cuisine) -> list[DishTerm]:
    return typical_dishes().get(cuisine.name) or typical_dishes().get(cuisine.parent, [])
