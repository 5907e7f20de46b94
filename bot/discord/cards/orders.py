"""An order as lines of a card."""

from collections.abc import Collection

from bot import menu_wording
from bot.discord.cards.layout import small
from bot.discord.cards.text import lines, plain, within
from bot.wording import capitalised
from core.places.diets import Need
from core.ranking.orders import TableOrder


def order_lines(
    order: TableOrder, heading: str = "Order", limit: int = 300, alone: bool = False, warned_of: Collection[Need] = ()
) -> str:
    """Return an order's dishes and cost, and a warning if it leaves a diet without a main course."""
    heading, dishes = menu_wording.dishes(order, heading)
    named = f"{heading}: {within((plain(dish, limit) for dish in dishes), limit, ', ')}" if dishes else ""
    return lines(
        small(named) if menu_wording.is_guessed(order) else named,
        small(plain(capitalised(menu_wording.cost(order, alone)))),
        small(plain(menu_wording.unfed(order, warned_of), 160)),
    )
