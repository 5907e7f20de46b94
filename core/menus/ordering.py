"""Choosing from a place's scored dishes what to order, what to order together and what to skip."""

from collections.abc import Collection, Sequence
from functools import cache, partial, reduce
from itertools import combinations
from operator import or_

from core.dishes.vocabulary import Course, Detail, DishTerm
from core.menus.config import MENUS, REPEAT_WEIGHTS
from core.menus.menu import MEAL_COURSES, Basis, DishPreferences
from core.menus.scoring import ScoredDish, alike, distinct
from core.places.diets import RULED_OUT_BY, Food, Need, on_one_plate
from core.places.place import Kind, Place

_ALLERGENS = Food.PEANUTS | Food.NUTS | Food.SESAME
"""Kept off the table when anyone avoids them, unless another diner would then have no main course."""
_SERVING_ORDER = (Course.STARTER, Course.MAIN, Course.SIDE, Course.DESSERT, Course.DRINK)
_ANY_DIET = DishPreferences()
_VEGETARIAN = DishPreferences(RULED_OUT_BY[Need.VEGETARIAN])


def table_order(
    dishes: list[ScoredDish], diners: Sequence[DishPreferences], craving: list[ScoredDish], place: Place
) -> list[ScoredDish]:
    """The table's order: the craved dish, a main course for every diner, then the best of what most can share.

    The diner with the strictest diet is served first. Sides and desserts wait until everyone has a main course,
    except at a place that serves no meals, such as an ice-cream parlour.
    """
    avoided = sorted({diner.avoids for diner in diners}, key=lambda foods: (-foods.value.bit_count(), foods))
    diets = [DishPreferences(foods) for foods in avoided] or [_ANY_DIET]
    allergens = _ALLERGENS.value & reduce(or_, (diet.avoids.value for diet in diets))
    safe = [dish for dish in dishes if not dish.term.contains & allergens]
    sharing = cache(lambda contains: sum(not contains & diet.avoids.value for diet in diets) / len(diets))
    order, serves_meals = list(craving), place.kind is not Kind.SWEETS

    def value(dish: ScoredDish) -> float:
        repeats = sum(other.term.course is dish.term.course for other in order)
        return dish.score * sharing(dish.term.contains) * REPEAT_WEIGHTS[dish.term.course] ** repeats

    for diet in diets:
        for fitting in (_mains, _meals) if serves_meals else (_suiting,):
            if fitting(order, diet):
                break
            if found := fitting(_well_supported(safe), diet) or fitting(safe, diet) or fitting(dishes, diet):
                order.append(max(found, key=value))
                break
    if not diners and not _meals(order, _VEGETARIAN):
        order += _meals(_well_supported(dishes[: MENUS.order_candidates]), _VEGETARIAN)[:1]
    all_fed = not serves_meals or all(_mains(order, diet) for diet in diets)
    extras = _extras(safe, all_fed, serves_meals)[: MENUS.order_candidates]
    while len(order) < MENUS.order_size and (new := [dish for dish in extras if _goes_with(dish, order, diets)]):
        order.append(max(new, key=value))
    # Sorted so that the position of a dish does not tell whose diet put it there.
    return craving + sorted(order[len(craving) :], key=lambda dish: (dish.term.course is not Course.MAIN, -dish.score))


def own_order(dishes: list[ScoredDish], diner: DishPreferences, place: Place) -> list[ScoredDish]:
    """One diner's best dishes, a main course first."""
    order = _mains(dishes, diner)[:1]
    for dish in _extras(dishes, bool(order), place.kind is not Kind.SWEETS):
        if len(order) < MENUS.order_size and _goes_with(dish, order, [diner]):
            order.append(dish)
    return order


def _extras(dishes: list[ScoredDish], all_fed: bool, serves_meals: bool) -> list[ScoredDish]:
    """What may fill up an order. Only mains and starters do while someone lacks a main course."""
    if not serves_meals:
        return dishes
    return [dish for dish in dishes if dish.term.course is not Course.DRINK] if all_fed else _meals(dishes)


def _goes_with(dish: ScoredDish, order: list[ScoredDish], diets: Sequence[DishPreferences]) -> bool:
    if any(alike(dish.term, other.term) for other in order):
        return False
    return all(_is_one_meal(_suiting([*order, dish], diet), diet) for diet in diets if dish.suits(diet))


def _is_one_meal(dishes: list[ScoredDish], diet: DishPreferences) -> bool:
    """Whether the dishes suit the diner together: a kosher diner has no cheesecake after a steak."""
    return not on_one_plate(reduce(or_, (dish.term.contains for dish in dishes), 0)) & diet.avoids.value


def signature_dishes(dishes: list[ScoredDish]) -> list[ScoredDish]:
    """What members praised, then what the place is known for, with its best main course if it has one."""
    ranked = sorted(dishes, key=lambda dish: not dish.noted)
    best = distinct(ranked, MENUS.signature_dishes)
    if _mains(best[: MENUS.shown]):
        return best
    main = (_mains(best) or _mains(ranked))[:1]
    return distinct([*best[: MENUS.shown - 1], *main, *best], MENUS.signature_dishes)


def _well_supported(dishes: list[ScoredDish]) -> list[ScoredDish]:
    """The dishes that a member, or more than one reviewer, liked."""
    return [dish for dish in dishes if dish.noted or dish.liked > 1]


def _suiting(
    dishes: list[ScoredDish], diet: DishPreferences = _ANY_DIET, courses: Collection[Course] = _SERVING_ORDER
) -> list[ScoredDish]:
    return [dish for dish in dishes if dish.term.course in courses and dish.suits(diet)]


_mains = partial(_suiting, courses={Course.MAIN})
_meals = partial(_suiting, courses=MEAL_COURSES)


def meals_from(frequent: list[list[str]], good: list[ScoredDish], diners: Sequence[DishPreferences]) -> list[list[str]]:
    """The frequent sets of good dishes that make a meal for someone at the table. Mixed courses lead."""
    dishes = {dish.written_as or dish.term.name: dish for dish in good if not dish.without}
    sets = [[dishes[name] for name in names] for names in frequent if all(name in dishes for name in names)]
    edible = [meal for meal in sets if any(_is_one_meal(meal, diner) for diner in diners or [_ANY_DIET])]
    meals = [sorted((d.term for d in meal), key=lambda term: _SERVING_ORDER.index(term.course)) for meal in edible]
    chosen: list[list[str]] = []
    for meal in sorted(filter(_is_meal, meals), key=lambda meal: meal[0].course is meal[-1].course):
        names = [term.name for term in meal]
        if all(len({*names} & {*other}) < 2 for other in chosen):
            chosen.append(names)
    return chosen[: MENUS.shown]


def _is_meal(dishes: list[DishTerm]) -> bool:
    """Whether they are a main course and something else. "Steak" beside "prime rib" is one plate named twice."""
    mains = [dish for dish in dishes if dish.course is Course.MAIN]
    vague = len(mains) > 1 and any(dish.detail is Detail.PLAIN for dish in mains)
    return bool(mains) and not vague and not any(alike(*pair) for pair in combinations(dishes, 2))


def dishes_to_skip(dishes: list[ScoredDish], recommended: list[ScoredDish]) -> list[ScoredDish]:
    """Dishes that more people disliked than liked. That takes two reviewers, or one member."""
    disliked = [
        dish
        for dish in dishes
        if dish.disliked > max(dish.liked, dish.basis is Basis.REVIEWS)
        and (dish.noted or (dish.sentiment < 0 and not any(alike(dish.term, other.term) for other in recommended)))
    ]
    ranked = sorted(disliked, key=lambda dish: (not dish.noted, dish.liked - dish.disliked))
    return distinct(ranked, min(max(MENUS.shown, sum(dish.noted for dish in disliked)), MENUS.signature_dishes))
