"""The cards about one place."""

from discord import ui

from bot import wording
from bot.services.advice import Advice
from bot.views.ballot import order_line
from bot.views.cards import card, small
from bot.views.text import lines, map_link, plain
from bot.wording import bar, credit, dotted
from core.menus.model import Basis, Dish
from core.places import Place

_ASPECTS = {"food": "food", "service": "service", "price": "value", "ambience": "atmosphere"}


def place_summary(place: Place) -> str:
    facts = dotted("**Closed for good**" * place.closed, wording.cuisine(place), wording.price(place))
    return lines(
        f"### {plain(place.name, 100)}",
        dotted(facts, plain(place.address, 100), map_link(place)),
        small(dotted(*wording.provisions(place))),
    )


def menu_card(advice: Advice, remark: str = "") -> ui.LayoutView:
    menu = advice.menu
    typical = all(dish.basis is Basis.TYPICAL for dish in menu.dishes)
    if typical:
        best = order_line(menu.dishes, limit=400) or "I know nothing about its dishes that would suit."
        best = lines(best, small("No reviews name its dishes yet. A note in `/rate` teaches me."))
    else:
        best = lines("**Best here**", *map(_dish, menu.dishes[:6]))
    together = [plain(" + ".join(combination), 150) for combination in menu.combinations[:3]]
    scores = [f"{bar(100 * score)} {_ASPECTS[aspect]}" for aspect, score in menu.aspects.items()]
    return card(
        place_summary(advice.place),
        ui.Separator(),
        (advice.order and f"**For the table**\n{order_line(advice.order, limit=600)}") or "",
        best,
        "" if typical else order_line(menu.for_you, "**For you**") if menu.for_you else "",
        lines("**Good together**", *together) if together else "",
        lines("**Skip**", *map(_dish, menu.skip[:3])) if menu.skip else "",
        lines(*scores),
        small(dotted(plain(remark, 250), "Ask the restaurant about allergies", credit(advice.source))),
    )


def _dish(dish: Dish) -> str:
    return f"{plain(dish.name[:1].upper() + dish.name[1:], 60)} · *{wording.support(dish)}*"
