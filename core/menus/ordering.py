"""From a place's offers to what a table should order, order together and skip."""

from collections.abc import Sequence
from itertools import combinations

from core.diets import RULED_OUT_BY, Need
from core.menus.dishes import Basis, Palate
from core.menus.offers import Offer, alike, distinct
from core.menus.vocabulary import Course, Detail, Entry

_ORDER_SIZE = 3
_SHOWN = 3
_WELL_KNOWN = 15
_REPEATED_COURSE = {Course.MAIN: 0.8, Course.STARTER: 0.5, Course.SIDE: 0.3, Course.DESSERT: 0.3, Course.DRINK: 0.1}
_SERVING_ORDER = (Course.STARTER, Course.MAIN, Course.SIDE, Course.DESSERT, Course.DRINK)
_VEGETARIAN = Palate(RULED_OUT_BY[Need.VEGETARIAN])


def table_order(
    offers: list[Offer], spare: list[Offer], palates: Sequence[Palate], craved: list[Offer], serves_meals: bool
) -> list[Offer]:
    """What was craved, something for every diner, the hardest to feed first, then the best of what most can share.

    `spare` is only for a diner whom none of `offers` would feed. At an ice-cream parlour, which serves no meals,
    nobody needs a main course.
    """
    avoided = sorted({palate.avoids for palate in palates}, key=lambda foods: (-foods.value.bit_count(), foods))
    diets = [Palate(foods) for foods in avoided] or [Palate()]
    sharing = {o.entry.name: sum(map(o.suits, diets)) / len(diets) for o in (*spare, *offers)}
    order = list(craved)

    def value(offer: Offer) -> float:
        repeats = sum(other.entry.course is offer.entry.course for other in order)
        return offer.score * sharing[offer.entry.name] * _REPEATED_COURSE[offer.entry.course] ** repeats

    for diet in diets:
        if mains := _mains(vouched(offers), diet):
            order += [] if _mains(order, diet) else [max(mains, key=value)]
        elif not (_meals(order, diet) if serves_meals else _suiting(order, diet)):
            meals = _meals(offers, diet) or (_meals(spare, diet) if serves_meals else [])
            anything = [] if _suiting(order, diet) else _suiting(offers, diet) or _suiting(spare, diet)
            order += sorted(meals or anything, key=value, reverse=True)[:1]
    if not palates and not _meals(order, _VEGETARIAN):
        order += _meals(vouched(offers[:_WELL_KNOWN]), _VEGETARIAN)[:1]
    while len(order) < _ORDER_SIZE:
        ranked = sorted(offers[:_WELL_KNOWN], key=value, reverse=True)
        new = next((o for o in ranked if value(o) and not any(alike(o.entry, other.entry) for other in order)), None)
        if new is None:
            break
        order.append(new)
    # Sorted so that the position of a dish does not tell whose diet put it there.
    return craved + sorted(order[len(craved) :], key=lambda offer: -offer.score)


def has_meals(offers: list[Offer]) -> bool:
    return bool(_meals(offers, Palate()))


def vouched(offers: list[Offer]) -> list[Offer]:
    return [offer for offer in offers if offer.basis is not Basis.REVIEWS or offer.liked > 1]


def _suiting(offers: list[Offer], diet: Palate) -> list[Offer]:
    return [offer for offer in offers if offer.suits(diet)]


def _meals(offers: list[Offer], diet: Palate) -> list[Offer]:
    return [offer for offer in offers if offer.entry.course in (Course.MAIN, Course.STARTER) and offer.suits(diet)]


def _mains(offers: list[Offer], diet: Palate) -> list[Offer]:
    return [offer for offer in offers if offer.entry.course is Course.MAIN and offer.suits(diet)]


def meals_from(frequent: list[list[str]], good: list[Offer], palates: Sequence[Palate]) -> list[list[str]]:
    """The frequent sets of good dishes that make a meal for someone at the table. Mixed courses lead."""
    offers = {offer.entry.name: offer for offer in good}
    sets = [[offers[name] for name in names] for names in frequent if all(name in offers for name in names)]
    edible = [meal for meal in sets if any(_suiting(meal, palate) == meal for palate in palates or [Palate()])]
    meals = [sorted((o.entry for o in meal), key=lambda entry: _SERVING_ORDER.index(entry.course)) for meal in edible]
    chosen: list[list[str]] = []
    for meal in sorted(filter(_is_meal, meals), key=lambda meal: meal[0].course is meal[-1].course):
        names = [entry.name for entry in meal]
        if all(len({*names} & {*other}) < 2 for other in chosen):
            chosen.append(names)
    return chosen[:_SHOWN]


def _is_meal(dishes: list[Entry]) -> bool:
    """A main course and something else. "Steak" beside "prime rib" is one plate named twice."""
    mains = [dish for dish in dishes if dish.course is Course.MAIN]
    vague = len(mains) > 1 and any(dish.detail is Detail.PLAIN for dish in mains)
    return bool(mains) and not vague and not any(alike(*pair) for pair in combinations(dishes, 2))


def worst(offers: list[Offer], recommended: list[Offer]) -> list[Offer]:
    """Dishes that more people panned than liked. One stranger's complaint is not enough; one member's is."""
    panned = [
        offer
        for offer in offers
        if offer.disliked > max(offer.liked, offer.basis is Basis.REVIEWS)
        and offer.sentiment < 0
        and not any(alike(offer.entry, other.entry) for other in recommended)
    ]
    return distinct(sorted(panned, key=lambda offer: offer.liked - offer.disliked), _SHOWN)
