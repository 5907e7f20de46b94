"""The dishes to name for a table, and whether they may be called its order."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import product
from statistics import fmean

import msgspec

from core.area import Area
from core.dishes.vocabulary import Course
from core.menus.menu import Dish, DishPreferences, Note, has_main
from core.places.diets import RULED_OUT_BY, Food, Need, Support
from core.places.place import Kind, Place
from core.ranking.diner import PublicView
from core.ranking.weights import REASONS
from core.requests.request import Preferences


class SuggestedDish(msgspec.Struct, frozen=True):
    """One dish, as it is named to a table."""

    name: str
    basis: str
    vegetarian: bool
    course: Course
    ask: bool = False
    """It suits only if one asks the kitchen to leave something out."""
    remark: str = ""
    """Whom it is for, or not for, at a table that cannot share everything."""
    price: float | None = None
    currency: str = ""


class TableOrder(msgspec.Struct, frozen=True):
    """Known dishes or, where there are none, guesses."""

    dishes: list[SuggestedDish]
    suits_everyone: bool
    unfed: list[str]
    """The diets for which no main course is known here, such as "vegan" or "free of peanuts"."""
    cost_a_head: float | None = None
    """One of its main courses, on average, and a share of the rest. None unless every dish has a price."""


def table_order(
    area: Area,
    row: int,
    view: PublicView,
    notes: Sequence[Note] = (),
    craving: str = "",
    budget: float | None = None,
    unwanted: Sequence[str] = (),
) -> TableOrder:
    """What the diners might order together. The budget, and then caution, give way if someone would go unfed."""
    place, model_row, published = area.as_published(row), area.model_row(row), area.published.menu(row)
    stated = [diner.preferences for diner in view.diners]
    tastes = [diner.dish_preferences for diner in view.diners]
    # Plates get shared, so a food that one diner avoids stays off the table if everyone can still be fed.
    avoided = _avoided_by_any(stated)
    cautious = [replace(taste, avoids=taste.avoids | avoided) for taste in tastes]
    budgets = [budget, None] if budget and published else [None]
    for most, diners in product(budgets, [cautious, tastes] if avoided else [tastes]):
        known = area.menus.order(place, model_row, diners, notes, craving, published, most, unwanted)
        if known and all(_feeds(known, taste, place) for taste in tastes):
            break
    if published:
        known = _trimmed(known, tastes, view.size, budget)
    hungry = [one for one, taste in zip(stated, tastes, strict=True) if not _feeds(known, taste, place)]
    guesses = [] if known or published else _guesses(area, row, cautious, notes, craving)
    dishes = known or [dish for dish in guesses if not any(name in dish.name for name in unwanted)]
    # Under dishes that do not suit, only a kitchen devoted to the diet needs no warning.
    enough = [Support.ONLY] if known or published else [Support.ONLY, Support.YES]
    return TableOrder(
        [_suggested(dish, _remark(dish, dishes, stated)) for dish in dishes],
        suits_everyone=view.is_complete and not hungry,
        unfed=list(dict.fromkeys(filter(None, (_diet_name(one) for one in hungry if not _caters(place, one, enough))))),
        cost_a_head=_cost_a_head(dishes, view.size),
    )


def _suggested(dish: Dish, remark: str) -> SuggestedDish:
    return SuggestedDish(
        dish.name, dish.basis, dish.vegetarian, dish.course, dish.ask, remark, dish.price, dish.currency
    )


def _trimmed(dishes: list[Dish], tastes: Sequence[DishPreferences], size: int, budget: float | None) -> list[Dish]:
    """Drop main courses that outnumber the diners, and extras that break the budget, while everyone stays fed."""
    kept = list(dishes)
    for dish in reversed(dishes[1:]):
        rest = [other for other in kept if other is not dish]
        if dish.course is Course.MAIN:
            is_spare = sum(other.course is Course.MAIN for other in kept) > size
        else:
            is_spare = bool(budget and (_cost_a_head(kept, size) or 0) > budget)
        if is_spare and all(has_main(rest, taste) == has_main(kept, taste) for taste in tastes):
            kept = rest
    return kept


def _cost_a_head(dishes: Sequence[Dish], size: int) -> float | None:
    mains = [dish.price for dish in dishes if dish.price and dish.course is Course.MAIN]
    shared = [dish.price for dish in dishes if dish.price and dish.course is not Course.MAIN]
    is_priced = mains and len(mains) + len(shared) == len(dishes)
    return round(fmean(mains) + sum(shared) / max(size, 1), 2) if is_priced else None


def _guesses(
    area: Area, row: int, tastes: Sequence[DishPreferences], notes: Sequence[Note], craving: str
) -> list[Dish]:
    """A few, with one for each diet where the cuisine has one."""

    def for_diners(*diners: DishPreferences) -> list[Dish]:
        return area.menus.guesses(area.places[row], area.model_row(row), diners, notes, craving)

    diets = dict.fromkeys(taste.avoids for taste in tastes if taste.avoids)
    dishes = [dish for avoids in diets for dish in for_diners(DishPreferences(avoids))[:1]] + for_diners(*tastes)
    return list({dish.name: dish for dish in dishes}.values())[: REASONS.most_guessed_dishes]


def _caters(place: Place, stated: Preferences, enough: Sequence[Support]) -> bool:
    diets = [need for need in stated.needs if RULED_OUT_BY[need]]
    return not stated.avoids and all(place.support(need) in enough for need in diets)


def _diet_name(stated: Preferences) -> str:
    without = [f"free of {_foods(stated.avoids)}"] if stated.avoids else []
    return " and ".join([*(need for need in stated.needs if RULED_OUT_BY[need]), *without])


def _foods(foods: Food) -> str:
    return ", ".join(str(food.name).lower() for food in foods)


def _feeds(dishes: Sequence[Dish], taste: DishPreferences, place: Place) -> bool:
    """At an ice-cream parlour nobody needs a main course."""
    return any(dish.suits(taste) for dish in dishes) if place.kind is Kind.SWEETS else has_main(dishes, taste)


def _remark(dish: Dish, dishes: Sequence[Dish], stated: Sequence[Preferences]) -> str:
    """What tells each diner whether the dish is for them."""
    needs = {need for one in stated for need in one.needs}
    remarks = []
    # Where the rest have meat, it helps to know which plate has none. That a mojito has none helps nobody.
    is_plate = dish.course in (Course.MAIN, Course.STARTER)
    if Need.VEGAN in needs and dish.vegan and not all(other.vegan for other in dishes):
        remarks.append("vegan")
    elif is_plate and dish.vegetarian and not all(other.vegetarian for other in dishes):
        remarks.append("vegetarian")
    # A dish's name can show that it breaks these, but never that it meets them.
    unprovable = (Need.HALAL, Need.KOSHER, Need.GLUTEN_FREE)
    remarks += [f"not {need}" for need in unprovable if need in needs and dish.contains & RULED_OUT_BY[need]]
    if avoided := dish.contains & _avoided_by_any(stated):
        remarks.append(f"may have {_foods(avoided)}")
    return ", ".join(remark for remark in remarks if remark not in dish.name.lower())


def _avoided_by_any(stated: Sequence[Preferences]) -> Food:
    return reduce(operator.or_, (one.avoids for one in stated), Food.NONE)
