"""What a restaurant's own menu says of the place: its prices, the diets that it feeds, and its link."""

from collections.abc import Iterator
from statistics import median_low
from typing import Any

from core.menus.measures import A_CHOICE, mains_without, mostly_holds
from core.menus.published import MenuSummary
from core.places.diets import RULED_OUT_BY, Need, Support
from core.places.facts import price_level
from core.places.place import MET, Fact, Place, Source
from core.places.table import DIETS


def menu_facts(place: Place, menu: MenuSummary, has_price_levels: bool) -> Iterator[Fact]:
    """Return what the menu adds to the place as listed. Only some currencies have price levels."""
    values: dict[str, Any] = {"menu_url": menu.source.url, "mains": menu.price_range}
    if has_price_levels and values["mains"]:
        values["price"] = price_level(median_low(menu.prices()))
    for need in DIETS.values():
        values[need] = _support(place.support(need), menu, need)
    return (Fact(topic, value, Source.WEBSITE, menu.source.read) for topic, value in values.items() if value)


def _support(listed: Support | None, menu: MenuSummary, need: Need) -> Support | None:
    """Return how well the menu shows that a diet is met, or None if that adds nothing to what is listed."""
    count: float = menu.marked.get(need, 0)
    # A dish's words can show that it has no meat, but not that it is halal.
    if need in (Need.VEGAN, Need.VEGETARIAN):
        suiting = mains_without(menu, RULED_OUT_BY[need].value)
        if listed is Support.ONLY:
            return Support.YES if mostly_holds(menu, RULED_OUT_BY[need].value) else None
        if listed is Support.YES and suiting == count == 0:
            return Support.LIMITED
        count = max(count, suiting)  # The first, if the second is NaN.
    if listed in MET or not count:
        return None
    return Support.YES if count >= A_CHOICE else Support.LIMITED
