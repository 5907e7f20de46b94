"""What to order at one place."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.area import Area
from core.menus.menu import Dish, Menu, Note
from core.menus.published import MenuSummary, PriceRange
from core.places.place import Place
from core.ranking.diner import Diner, PublicView
from core.ranking.orders import TableOrder, table_order


@dataclass(frozen=True)
class Advice:
    """One place's menu for its readers."""

    place: Place
    other_branches: list[Place]
    """Others that the name could equally have meant."""
    source: str
    menu: Menu
    guesses: list[Dish]
    """Dishes typical of the cuisine, where no main course is known for every reader."""
    order: TableOrder
    table: PublicView | None
    """The diners whom the order is for, if they are more than the readers."""
    published: MenuSummary | None
    """The restaurant's own menu, if that is where the dishes come from."""

    @property
    def mains(self) -> PriceRange | None:
        return self.published.price_range if self.published else None


def advise(
    area: Area, branches: Sequence[int], readers: Sequence[Diner], table: PublicView | None, notes: Sequence[Note] = ()
) -> Advice:
    """Rank the first branch's menu for its `readers`, and suggest an order for the `table`, or else for them."""
    row = branches[0]
    place, others = area.as_published(row), [area.places[branch] for branch in branches[1:]]
    preferences, model_row = [diner.dish_preferences for diner in readers], area.model_row(row)
    published = area.published.menu(row)
    menu = area.menus.menu(place, model_row, preferences, notes, published)
    order = table_order(area, row, table or PublicView.unrestricted(readers), notes)
    needs_guesses = not published and (order.unfed or not menu.dishes)
    guesses = area.menus.guesses(place, model_row, preferences, notes) if needs_guesses else []
    summary = area.published.summary(row) if published else None
    return Advice(place, others, area.facts.source, menu, guesses, order, table, summary)
