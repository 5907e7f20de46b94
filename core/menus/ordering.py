"""From a place's offers to what a table should order, order together and skip."""

from collections.abc import Sequence
from itertools import combinations

from core.diets import RULED_OUT_BY, Need
from core.menus.dishes import Palate
from core.menus.offers import Offer, alike, distinct
from core.menus.vocabulary import Course

_ORDER_SIZE = 3
_SHOWN = 3
_REPEATED_COURSE = {Course.MAIN: 0.8, Course.STARTER: 0.5, Course.SIDE: 0.3, Course.DESSERT: 0.3, Course.DRINK: 0.1}
_SERVING_ORDER = (Course.STARTER, Course.MAIN, Course.SIDE, Course.DESSERT, Course.DRINK)
_FILLING = (Course.MAIN, Course.STARTER)


def table_order(known: list[Offer], typical: list[Offer], palates: Sequence[Palate]) -> list[Offer]:
    """A real dish for every diner first, the hardest to feed leading, then the best that most can share.

    Dishes that are only typical of the cuisine are for a diner whom nothing known at the place would feed.
    """
    diets = list({palate.avoids: palate for palate in palates}.values()) or [Palate()]
    weights = {}
    for offer in (*typical, *known):
        weights[id(offer)] = offer.score * (sum(offer.suits(diet) for diet in diets) / len(diets)) ** 2
    order: list[Offer] = []

    def add_best(offers: list[Offer]) -> bool:
        def value(offer: Offer) -> float:
            repeats = sum(other.entry.course is offer.entry.course for other in order)
            return weights[id(offer)] * _REPEATED_COURSE[offer.entry.course] ** repeats

        for offer in sorted(offers, key=value, reverse=True):
            if weights[id(offer)] and not any(alike(offer.entry, other.entry) for other in order):
                order.append(offer)
                return True
        return False

    for diet in sorted(diets, key=lambda diet: -diet.avoids.value.bit_count()):
        if not _meals_for(diet, order):
            _ = add_best(_meals_for(diet, known)) or (_wants_a_meal(known) and add_best(_meals_for(diet, typical)))
        if not any(offer.suits(diet) for offer in order):
            add_best([offer for offer in known if offer.suits(diet)])
    if not palates and not _meals_for(vegetarian := Palate(RULED_OUT_BY[Need.VEGETARIAN]), order):
        add_best(_meals_for(vegetarian, known[:15] or typical))
    while len(order) < _ORDER_SIZE and add_best(known or typical):
        pass
    # Sorted so that the position of a dish does not tell whose diet put it there.
    return sorted(order, key=lambda offer: (offer.mentions == 0, -offer.score))


def _wants_a_meal(known: list[Offer]) -> bool:
    return not known or any(offer.entry.course in _FILLING for offer in known)


def _meals_for(diet: Palate, offers: list[Offer]) -> list[Offer]:
    return [offer for offer in offers if offer.entry.course in _FILLING and offer.suits(diet)]


def meals_from(frequent: list[list[str]], good: list[Offer]) -> list[list[str]]:
    """The frequent sets that make a meal: good dishes, each different, with a main course. Mixed courses lead."""
    entries = {offer.entry.name: offer.entry for offer in good}
    meals = [[entries[name] for name in names] for names in frequent if all(name in entries for name in names)]
    chosen: list[list[str]] = []
    for meal in sorted(meals, key=lambda meal: len({entry.course for entry in meal}) == 1):
        names = [entry.name for entry in sorted(meal, key=lambda entry: _SERVING_ORDER.index(entry.course))]
        repeats = any(alike(*pair) for pair in combinations(meal, 2)) or any(len({*names} & {*c}) > 1 for c in chosen)
        if not repeats and any(entry.course is Course.MAIN for entry in meal):
            chosen.append(names)
    return chosen[:_SHOWN]


def worst(offers: list[Offer], signatures: list[Offer]) -> list[Offer]:
    """Dishes that more people panned than liked. One stranger's complaint is not enough; one member's is."""
    panned = [o for o in offers if o.disliked > o.liked and o.sentiment < 0 and (o.disliked > 1 or o.basis == "notes")]
    panned = [offer for offer in panned if not any(alike(offer.entry, other.entry) for other in signatures)]
    return distinct(sorted(panned, key=lambda offer: offer.liked - offer.disliked), _SHOWN)
