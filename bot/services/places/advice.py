"""What to order at one place."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.area import Area
from core.menus.menu import Dish, Menu, Note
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


def advise(
    area: Area, branches: Sequence[int], readers: Sequence[Diner], table: PublicView | None, notes: Sequence[Note] = ()
) -> Advice:
    """Rank the first branch's menu for its `readers`, and suggest an order for the `table`, or else for them."""
    row = branches[0]
    place, *others = (area.places[branch] for branch in branches)
    preferences, model_row = [diner.dish_preferences for diner in readers], area.model_row(row)
    menu = area.menus.menu(place, model_row, preferences, notes)
    order = table_order(area, row, table or PublicView.unrestricted(readers), notes)
    guesses = area.menus.guesses(place, model_row, preferences, notes) if order.unfed or not menu.dishes else []
    return Advice(place, others, area.facts.source, menu, guesses, order, table)
