"""Choosing from a place's scored dishes what to order, what to order together and what to skip."""

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from math import inf
from operator import or_
from statistics import fmean
from typing import NamedTuple

from core.dishes.vocabulary import MEAL_COURSES, Course, Detail
from core.menus.config import MENUS, REPEAT_WEIGHTS
from core.menus.judge import Contents, on_one_plate
from core.menus.menu import Dish
from core.menus.scoring import alike, best_first, distinct
from core.places.diets import Food


class TableNeeds(NamedTuple):
    """Whom an order is for."""

    diets: Sequence[int]
    """The foods that each diner avoids."""
    size: int
    off_the_table: int = 0
    """Plates get shared, so these foods stay off the table unless someone would then go unfed."""
    budget: float | None = None
    needs_mains: bool = True
    """False at a place that serves no meals, such as an ice-cream parlour."""

    def is_fed(self, avoided: int, dishes: Iterable[Dish]) -> bool:
        return any(
            dish.contents.can_suit(avoided) for dish in dishes if dish.course is Course.MAIN or not self.needs_mains
        )


def choose_order(dishes: list[Dish], table: TableNeeds, craved: list[Dish]) -> list[Dish]:
    """The table's order: the craved dish, a main course for every diner, then the best of what most can share.

    The diner with the strictest diet is served first. Sides and desserts wait until everyone has a main course.
    """
    diets = sorted(set(table.diets), key=lambda foods: (-foods.bit_count(), foods))
    order: list[Dish] = []

    def is_welcome(dish: Dish) -> bool:
        return dish.contents.can_suit(table.off_the_table)

    def is_affordable(dish: Dish) -> bool:
        return (dish.price or 0) <= (table.budget or inf)

    @cache
    def appeal(contents: Contents) -> float:
        effort = MENUS.on_request_weight if contents.question(diets).without else 1
        return sum(map(contents.can_suit, diets)) * effort

    def value(dish: Dish) -> float:
        repeats = [other.course for other in order].count(dish.course)
        return dish.score * appeal(dish.contents) * REPEAT_WEIGHTS[dish.course] ** repeats

    def preference(dish: Dish) -> tuple[float, ...]:
        is_well_liked = dish.noted or dish.liked > 1
        return dish.course is Course.MAIN, is_affordable(dish), is_welcome(dish), is_well_liked, value(dish)

    if craved := [dish for dish in craved if not_ruled_out(dish, diets) and is_affordable(dish)]:
        order.append(max([*filter(value, craved)] or craved, key=preference))
    first = len(order)
    meals = [dish for dish in dishes if dish.course in MEAL_COURSES or not table.needs_mains]
    for diet in diets:
        if not table.is_fed(diet, order) and (suiting := [dish for dish in meals if dish.contents.can_suit(diet)]):
            best = max(suiting, key=preference)
            if best.course is Course.MAIN or not any(dish.contents.can_suit(diet) for dish in order):
                order.append(best)

    if table.needs_mains and all(table.is_fed(diet, order) for diet in diets):
        meals = [dish for dish in dishes if dish.course is not Course.DRINK]
    extras = [dish for dish in meals if is_welcome(dish) and is_affordable(dish) and value(dish)]
    while len(order) < MENUS.order_size:
        extras.sort(key=value, reverse=True)
        if not (extra := next((dish for dish in extras if _goes_with(dish, order, table)), None)):
            break
        order.append(extra)
    # Sorted so that the position of a dish does not tell whose diet put it there.
    return order[:first] + sorted(order[first:], key=lambda dish: (dish.course is not Course.MAIN, -dish.score))


def _goes_with(dish: Dish, order: list[Dish], table: TableNeeds) -> bool:
    """Whether a dish may be added to an order that already feeds whom it can."""
    larger = [*order, dish]
    if any(alike(dish.term, other.term) for other in order):
        return False
    if dish.item and dish.course is Course.MAIN and sum(one.course is Course.MAIN for one in larger) > table.size:
        return False
    if table.budget and (cost_a_head(larger, table.size) or 0) > table.budget:
        return False
    return all(_is_one_meal([one for one in larger if one.contents.can_suit(diet)], diet) for diet in table.diets)


def _is_one_meal(dishes: list[Dish], avoided: int) -> bool:
    """Whether the dishes suit a diner together: a kosher diner has no cheesecake after a steak."""
    return (
        not on_one_plate(reduce(or_, (dish.contents.contains | dish.contents.unsure for dish in dishes), 0)) & avoided
    )


def cost_a_head(dishes: Sequence[Dish], size: int) -> float | None:
    """One of the main courses, on average, and a share of the rest. None unless every dish has a price."""
    mains = [dish.price for dish in dishes if dish.price and dish.course is Course.MAIN]
    shared = [dish.price for dish in dishes if dish.price and dish.course is not Course.MAIN]
    is_priced = mains and len(mains) + len(shared) == len(dishes)
    return round(fmean(mains) + sum(shared) / max(size, 1), 2) if is_priced else None


def worth_asking_about(dishes: Iterable[Dish], diets: Sequence[int]) -> list[Dish]:
    """The dishes that are known to suit none of the diets, but may. Main courses lead, and then the likeliest."""

    def doubt(dish: Dish) -> tuple[bool, int, bool, bool]:
        unsure = min((dish.contents.unsure & diet).bit_count() for diet in diets if not dish.contents.contains & diet)
        # A dish that is unsure even in its meat has words that were not understood.
        return dish.course is not Course.MAIN, unsure, not dish.noted, bool(dish.contents.unsure & Food.LAMB.value)

    possible = [dish for dish in dishes if dish.course is not Course.DRINK and not_ruled_out(dish, diets)]
    return sorted(best_first(dish for dish in possible if not any(map(dish.contents.can_suit, diets))), key=doubt)


def not_ruled_out(dish: Dish, diets: Iterable[int]) -> bool:
    return any(not dish.contents.contains & diet for diet in diets)


def signature_dishes(dishes: list[Dish]) -> list[Dish]:
    """What members praised, then what the place is known for, with its best main course among the first."""
    ranked = sorted(dishes, key=lambda dish: not dish.noted)
    main = [dish for dish in ranked if dish.course is Course.MAIN][:1]
    return distinct([*ranked[: MENUS.shown - 1], *main, *ranked], MENUS.signature_dishes)


def meals_from(frequent: list[list[str]], good: list[Dish], diets: Sequence[int]) -> list[list[str]]:
    """The frequent sets of good dishes that make a meal for someone at the table. Mixed courses lead."""
    dishes = {dish.written_as or dish.name: dish for dish in good if not any(dish.question)}
    meals = [
        sorted((dishes[name] for name in names), key=lambda dish: list(Course).index(dish.course))
        for names in frequent
        if dishes.keys() >= set(names)
    ]
    chosen: list[list[str]] = []
    for meal in sorted(meals, key=lambda meal: meal[0].course is meal[-1].course):
        names = [dish.name for dish in meal]
        is_new = all(len({*names} & {*other}) < 2 for other in chosen)
        if is_new and _is_meal(meal) and any(_is_one_meal(meal, diet) for diet in diets):
            chosen.append(names)
    return chosen[: MENUS.shown]


def _is_meal(dishes: list[Dish]) -> bool:
    """Whether they are a main course and something else. "Steak" beside "prime rib" is one plate named twice."""
    mains = [dish for dish in dishes if dish.course is Course.MAIN]
    vague = len(mains) > 1 and any(dish.term.detail is Detail.PLAIN for dish in mains)
    return bool(mains) and not vague and distinct(dishes, len(dishes)) == dishes


def dishes_to_skip(dishes: list[Dish], recommended: list[Dish]) -> list[Dish]:
    """Dishes that more people disliked than liked. That takes two reviewers, or one member."""
    disliked = [dish for dish in dishes if dish.disliked > dish.liked]
    by_members = [dish for dish in disliked if dish.noted]
    by_reviewers = [
        dish
        for dish in sorted(disliked, key=lambda dish: dish.liked - dish.disliked)
        if dish.disliked > 1 and dish.sentiment < 0 and not any(alike(dish.term, other.term) for other in recommended)
    ]
    return distinct(by_members + by_reviewers, max(MENUS.shown, len(by_members)))[: MENUS.signature_dishes]
