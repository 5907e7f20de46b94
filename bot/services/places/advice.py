"""What to order at one place."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from core.area import Area
from core.dishes.vocabulary import Course
from core.menus.menu import Dish, Menu, Note
from core.menus.published import MenuSummary
from core.menus.serving import DINNER_HOUR, is_served
from core.places.diets import Need
from core.places.place import Place
from core.ranking.diner import Diner, PublicView
from core.ranking.orders import TableOrder, table_order, unconfirmed_meat


class Advice(NamedTuple):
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
    at: datetime | None
    """The time of the meal that the order is for."""
    meat_must_be: list[Need]
    """The readers' needs, halal or kosher, that some meat here is not confirmed to meet."""


def advise(
    area: Area,
    branches: Sequence[int],
    readers: Sequence[Diner],
    table: PublicView | None,
    notes: Sequence[Note] = (),
    now: datetime | None = None,
) -> Advice:
    """Rank the first branch's menu for its `readers`, and suggest an order for the `table`, or else for them."""
    row = branches[0]
    place, others = area.places[row], [area.places[branch] for branch in branches[1:]]
    diets = [reader.dish_preferences.avoids.value for reader in readers] or [0]
    published, model_row = area.published.menu(row), area.model_row(row)
    dishes = area.menus.dishes_at(place, model_row, notes, published)
    menu = area.menus.menu(dishes, model_row, diets, notes)
    mains = [dish.item for dish in dishes if dish.item and dish.course is Course.MAIN and dish.orderable]
    if now and not any(is_served(item, now) for item in mains):  # Someone who reads it now is planning for tonight.
        now = now.replace(hour=DINNER_HOUR)
    order = table_order(area, row, table or PublicView.unrestricted(readers), notes, at=now)
    needs_guesses = not published and (order.unfed or not menu.dishes)
    guesses = area.menus.guesses(place, model_row, dishes, diets) if needs_guesses else []
    summary = area.published.summary(row) if published else None
    needs = {need for reader in readers for need in reader.preferences.needs}
    meat = {need for dish in dishes + guesses for need in unconfirmed_meat(dish.contents, dish.item, needs, place)}
    return Advice(place, others, area.facts.source, menu, guesses, order, table, summary, now, sorted(meat))
