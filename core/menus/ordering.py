"""From a place's offers to what a table should order, order together and skip."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from operator import or_

from core.dishes.vocabulary import Course, Detail, DishTerm
from core.menus.menu import Basis, DishPreferences
from core.menus.scoring import ScoredDish, alike, distinct
from core.places.diets import RULED_OUT_BY, Food, Need, on_one_plate

_ORDER_SIZE = 3
_SHOWN = 3
_SIGNATURES = 8
_ALLERGENS = Food.PEANUTS | Food.NUTS | Food.SESAME
"""Kept off the table when anyone avoids them, unless another diner would go without."""
_WELL_KNOWN = 15
_REPEATED_COURSE = {Course.MAIN: 0.8, Course.STARTER: 0.5, Course.SIDE: 0.3, Course.DESSERT: 0.3, Course.DRINK: 0.1}
_SERVING_ORDER = (Course.STARTER, Course.MAIN, Course.SIDE, Course.DESSERT, Course.DRINK)
_VEGETARIAN = DishPreferences(RULED_OUT_BY[Need.VEGETARIAN])


def table_order(
    offers: list[ScoredDish], palates: Sequence[DishPreferences], craved: list[ScoredDish], serves_meals: bool
) -> list[ScoredDish]:
    """What was craved, a main course for every diner, the hardest to feed first, then the best of what most can share.

    Sides and desserts wait until everyone has a main course, except at a place that serves no meals, such as
    an ice-cream parlour.
    """
    avoided = sorted({palate.avoids for palate in palates}, key=lambda foods: (-foods.value.bit_count(), foods))
    diets = [DishPreferences(foods) for foods in avoided] or [DishPreferences()]
    allergens = _ALLERGENS.value & reduce(or_, (diet.avoids.value for diet in diets))
    safe = [offer for offer in offers if not offer.entry.contains & allergens]
    sharing = {o.entry.name: sum(map(o.suits, diets)) / len(diets) for o in offers}
    order = list(craved)

    def value(offer: ScoredDish) -> float:
        repeats = sum(other.entry.course is offer.entry.course for other in order)
        return offer.score * sharing[offer.entry.name] * _REPEATED_COURSE[offer.entry.course] ** repeats

    for diet in diets:
        for fitting in (_mains, _meals) if serves_meals else (_suiting,):
            if fitting(order, diet):
                break
            if found := fitting(vouched(safe), diet) or fitting(safe, diet) or fitting(offers, diet):
                order.append(max(found, key=value))
                break
    if not palates and not _meals(order, _VEGETARIAN):
        order += _meals(vouched(offers[:_WELL_KNOWN]), _VEGETARIAN)[:1]
    all_fed = not serves_meals or all(_mains(order, diet) for diet in diets)
    extras = _filling(safe, all_fed, serves_meals)[:_WELL_KNOWN]
    while len(order) < _ORDER_SIZE:
        new = [offer for offer in extras if _goes_with(offer, order, diets)]
        if not new:
            break
        order.append(max(new, key=value))
    # Sorted so that the position of a dish does not tell whose diet put it there.
    return craved + sorted(order[len(craved) :], key=lambda o: (o.entry.course is not Course.MAIN, -o.score))


def own_order(offers: list[ScoredDish], palate: DishPreferences, serves_meals: bool) -> list[ScoredDish]:
    """One diner's best dishes, a main course first."""
    order = _mains(offers, palate)[:1]
    for offer in _filling(offers, bool(order), serves_meals):
        if len(order) < _ORDER_SIZE and _goes_with(offer, order, [palate]):
            order.append(offer)
    return order


def _filling(offers: list[ScoredDish], all_fed: bool, serves_meals: bool) -> list[ScoredDish]:
    """What may fill up an order. Only mains and starters do while someone lacks a main course."""
    if not serves_meals:
        return offers
    return [o for o in offers if o.entry.course is not Course.DRINK] if all_fed else _meals(offers, DishPreferences())


def _goes_with(offer: ScoredDish, order: list[ScoredDish], diets: Sequence[DishPreferences]) -> bool:
    if any(alike(offer.entry, other.entry) for other in order):
        return False
    return all(_is_one_meal(_suiting([*order, offer], diet), diet) for diet in diets if offer.suits(diet))


def _is_one_meal(offers: list[ScoredDish], diet: DishPreferences) -> bool:
    """Whether they suit together: a kosher diner has no cheesecake after a steak."""
    return not on_one_plate(reduce(or_, (offer.entry.contains for offer in offers), 0)) & diet.avoids.value


def signatures(offers: list[ScoredDish]) -> list[ScoredDish]:
    """What members praised, then what the place is known for, with its best main course if it has one."""
    ranked = sorted(offers, key=lambda offer: not offer.noted)
    best = distinct(ranked, _SIGNATURES)
    if _mains(best[:_SHOWN], DishPreferences()):
        return best
    main = (_mains(best, DishPreferences()) or _mains(ranked, DishPreferences()))[:1]
    return distinct([*best[: _SHOWN - 1], *main, *best], _SIGNATURES)


def vouched(offers: list[ScoredDish]) -> list[ScoredDish]:
    return [offer for offer in offers if offer.noted or offer.liked > 1]


def _suiting(offers: list[ScoredDish], diet: DishPreferences) -> list[ScoredDish]:
    return [offer for offer in offers if offer.suits(diet)]


def _meals(offers: list[ScoredDish], diet: DishPreferences) -> list[ScoredDish]:
    return [offer for offer in offers if offer.entry.course in (Course.MAIN, Course.STARTER) and offer.suits(diet)]


def _mains(offers: list[ScoredDish], diet: DishPreferences) -> list[ScoredDish]:
    return [offer for offer in offers if offer.entry.course is Course.MAIN and offer.suits(diet)]


def meals_from(
    frequent: list[list[str]], good: list[ScoredDish], palates: Sequence[DishPreferences]
) -> list[list[str]]:
    """The frequent sets of good dishes that make a meal for someone at the table. Mixed courses lead."""
    offers = {offer.entry.name: offer for offer in good if not offer.without}
    sets = [[offers[name] for name in names] for names in frequent if all(name in offers for name in names)]
    edible = [meal for meal in sets if any(_is_one_meal(meal, palate) for palate in palates or [DishPreferences()])]
    meals = [sorted((o.entry for o in meal), key=lambda entry: _SERVING_ORDER.index(entry.course)) for meal in edible]
    chosen: list[list[str]] = []
    for meal in sorted(filter(_is_meal, meals), key=lambda meal: meal[0].course is meal[-1].course):
        names = [entry.name for entry in meal]
        if all(len({*names} & {*other}) < 2 for other in chosen):
            chosen.append(names)
    return chosen[:_SHOWN]


def _is_meal(dishes: list[DishTerm]) -> bool:
    """A main course and something else. "Steak" beside "prime rib" is one plate named twice."""
    mains = [dish for dish in dishes if dish.course is Course.MAIN]
    vague = len(mains) > 1 and any(dish.detail is Detail.PLAIN for dish in mains)
    return bool(mains) and not vague and not any(alike(*pair) for pair in combinations(dishes, 2))


def worst(offers: list[ScoredDish], recommended: list[ScoredDish]) -> list[ScoredDish]:
    """Dishes that more people panned than liked. One stranger's complaint is not enough; one member's is."""
    panned = [
        offer
        for offer in offers
        if offer.disliked > max(offer.liked, offer.basis is Basis.REVIEWS)
        and (offer.noted or (offer.sentiment < 0 and not any(alike(offer.entry, o.entry) for o in recommended)))
    ]
    ranked = sorted(panned, key=lambda offer: (not offer.noted, offer.liked - offer.disliked))
    return distinct(ranked, min(max(_SHOWN, sum(offer.noted for offer in panned)), _SIGNATURES))
