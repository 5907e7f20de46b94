"""The cards about one place."""

from discord import ui

from bot import wording
from bot.services.advice import Advice
from bot.views.ballot import order_line
from bot.views.cards import card, ruled, small
from bot.views.text import lines, map_link, plain
from bot.wording import credit, dotted
from core.menus.model import Basis, Dish
from core.places import Place

_ASPECTS = {"food": "Food", "service": "Service", "price": "Value", "ambience": "Atmosphere"}


def place_summary(place: Place) -> str:
    facts = dotted("**Closed for good**" * place.closed, wording.cuisine(place), wording.price(place))
    return lines(
        f"### {plain(place.name, 100)}",
        dotted(facts, plain(place.address, 100), map_link(place)),
        small(dotted(*wording.provisions(place))),
    )


def menu_card(advice: Advice, remark: str = "") -> ui.LayoutView:
    menu = advice.menu
    together = [plain(" + ".join(combination), 150) for combination in menu.combinations[:3]]
    scores = dotted(
        *(f"{_ASPECTS[aspect]}\N{NO-BREAK SPACE}{10 * score:.1f}" for aspect, score in menu.aspects.items())
    )
    suited = [dish for dish in menu.for_you if dish.basis is not Basis.TYPICAL]
    return card(
        lines(place_summary(advice.place), small(scores)),
        *ruled(
            order_line(advice.order, "**For the table**", 600) or order_line(suited, "**For you**"),
            _best(menu.dishes),
            lines("**Good together**", *together) if together else "",
            lines("**Skip**", *map(_dish, menu.skip[:3])) if menu.skip else "",
        ),
        small(dotted(plain(remark, 250), "Ask the restaurant about allergies", credit(advice.source))),
    )


def _best(dishes: list[Dish]) -> str:
    if all(dish.basis is Basis.TYPICAL for dish in dishes):
        typical = order_line(dishes, limit=400) or "I know of no dish here that would suit."
        return lines(typical, small("Been there? Name the dishes in a `/rate` note, and I will learn them."))
    return lines("**Best here**", small("How many liked it, of those who wrote about it"), *map(_dish, dishes[:6]))


def _dish(dish: Dish) -> str:
    tally = f"{dish.liked} of {dish.mentions}" if dish.basis is Basis.REVIEWS else wording.support(dish)
    return f"{plain(dish.name[:1].upper() + dish.name[1:], 60)} · {tally}"
