"""What to order at one place."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.area import Area
from core.group.request import Diner
from core.menus.model import Dish, Menu, Note, Palate
from core.places import Place


@dataclass(frozen=True)
class Advice:
    place: Place
    source: str
    menu: Menu
    order: list[Dish]
    """For the table; empty for one diner."""


def advise(
    area: Area, row: int, readers: Sequence[Diner], table: Sequence[Palate] | None, notes: Sequence[Note] = ()
) -> Advice:
    """The menu follows its `readers`. With a `table`, there is also an order for it."""
    place, model_row = area.places[row], area.model_row(row)
    menu = area.menus.menu(place, model_row, [diner.palate for diner in readers], notes)
    order = area.menus.order(place, model_row, table, notes) if table is not None else []
    return Advice(place, area.facts.source, menu, order)
