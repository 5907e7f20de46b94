"""The dishes that a place may serve, going only by its cuisines."""

from functools import lru_cache

from core.cuisines import cuisines_of
from core.menus.dishes import Basis
from core.menus.offers import Offer, served_at
from core.menus.vocabulary import Entry, typical_dishes
from core.places import Place


def typical_offers(place: Place, craved: Entry | None = None) -> list[Offer]:
    """None for a chain, whose menu is its own."""
    if place.brand:
        return []
    dishes = [*filter(None, [craved]), *_typical_for(place.categories)]
    return served_at(place, [Offer(dish, Basis.TYPICAL, 0) for dish in dishes])


@lru_cache(1024)
def _typical_for(categories: tuple[str, ...]) -> list[Entry]:
    """The dishes of each cuisine in turn."""
    typical, cuisines = typical_dishes(), cuisines_of(categories)
    parents = {cuisine.parent for cuisine in cuisines if cuisine.name in typical}
    lists = [typical.get(c.name) or typical.get(c.parent, []) for c in cuisines if c.name not in parents]
    return [dish for _, dish in sorted((pair for dishes in lists for pair in enumerate(dishes)), key=lambda p: p[0])]
