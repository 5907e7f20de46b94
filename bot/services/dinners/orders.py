"""One diner's order: what they can choose from, and changing it."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import and_, or_
from typing import NamedTuple

from msgspec.structs import replace

from bot.services.context import Context
from bot.services.dinners.outings import unconfirmed_needs
from bot.services.members.settings import profile_of
from bot.services.servers import open_server
from core.dinner.model import Dinner, OrderLine
from core.dinner.order_text import OrderReader, name_words
from core.dinner.orders import check_has_place, dish_key
from core.dishes.vocabulary import MEAL_COURSES
from core.menus.items import MenuItem
from core.menus.judge import Contents, judge_addition, judge_name
from core.menus.menu import Dish
from core.menus.scoring import best_first, never_served
from core.menus.serving import is_served
from core.money import Money, currency_named
from core.places.diets import Need
from core.places.place import Place
from core.requests.request import Preferences
from core.text import clip
from storage.state.baskets import last_order

_LEADING = 5


class Choice(NamedTuple):
    """A dish as it would be ordered, and what is in it."""

    line: OrderLine
    contents: Contents
    item: MenuItem | None = None


@dataclass(frozen=True)
class OrderOptions:
    """What one diner sees when ordering. Only they may see it."""

    dinner: Dinner
    place: Place
    country: str
    own: list[OrderLine]
    last: list[OrderLine]
    """Their last order there, at today's prices."""
    choices: dict[str, Choice]
    """By `dish_key`. Those that suit the diner come first, led by a few that members order or like."""
    preferences: Preferences
    unconfirmed: list[Need]

    @property
    def avoided(self) -> int:
        return self.preferences.off_the_plate.value

    def judged(self, line: OrderLine) -> Choice:
        """Return a line with all that its name, its remark and any item that it names say is in it."""
        # On a menu, what follows "add" is an extra that the dish does without. Here it has been asked for.
        name, remark = (re.sub(r"(?i)\b(add|substitute|upgrade)\b", "with", text) for text in (line.name, line.remark))
        more = [judge_addition(remark)]
        if not (known := self.choices.get(dish_key(line))):
            known, words = Choice(line, judge_name(name, never_served(self.place))), {*name_words(name)}
            listed = [({*name_words(one.line.name)}, one.contents) for one in self.choices.values()]
            more += (contents for own, contents in listed if words >= own)
            # "Korma" has whatever every korma on the menu has.
            if meant := [contents.contains for own, contents in listed if words < own]:
                more.append(Contents(reduce(and_, meant), 0, 0))
        return Choice(
            line, Contents(*(reduce(or_, field) for field in zip(known.contents, *more, strict=True))), known.item
        )

    def typed(self, own: str, shared: str, kept: Mapping[str, OrderLine]) -> list[OrderLine]:
        """Read the form. `kept` has the lines that it was filled in with, which need no reading."""
        reader = OrderReader((one.line for one in self.choices.values() if one.item), self.country)
        return [
            replace(line, is_shared=is_shared)
            for text, is_shared in ((own, False), (shared, True))
            for row in text.splitlines()
            for line in ([kept[row]] if row in kept else reader.read(row))
        ]


async def order_options(context: Context, dinner: Dinner, member: int) -> OrderOptions:
    winner, server = check_has_place(dinner), await open_server(context, dinner.server, dinner.request.town)
    area, country, diner = server.area, server.country, dinner.participant(member)
    row = area.rows.get(winner.place_id)
    place = winner.place if row is None else area.places[row]
    profile, last, unconfirmed = await asyncio.gather(
        profile_of(context, server.id, member),
        last_order(context.db, server.id, member, place.id),
        unconfirmed_needs(context, dinner, place, member),
    )
    preferences = dinner.request.added_to(profile.preferences)
    avoided = preferences.off_the_plate.value

    def choices() -> dict[str, Choice]:
        if row is None:
            return {}
        published = area.published.menu(row)
        dishes = area.menus.dishes_at(place, area.model_row(row), server.notes_at(row), published)
        leading = {id(dish) for dish in best_first(dish for dish in dishes if dish.is_sought)[:_LEADING]}

        def position(dish: Dish) -> tuple[bool, ...]:
            is_out, is_unsure = bool(dish.contents.contains & avoided), not dish.contents.can_suit(avoided)
            return is_out, is_unsure, id(dish) not in leading, dish.course not in MEAL_COURSES

        served = [dish for dish in dishes if not dish.item or is_served(dish.item, dinner.request.at)] or dishes
        items = _told_apart([dish.item or MenuItem(dish.name) for dish in served])
        found = sorted(zip(served, items, strict=True), key=lambda pair: position(pair[0]))
        lines = ((_line_for(item, country), dish) for dish, item in found)
        return {dish_key(line): Choice(line, dish.contents, dish.item) for line, dish in lines}

    offered = await context.compute(choices)
    prices = {one.line.name: one.line.price for one in offered.values()}
    last = [replace(one, verdict=0, price=prices.get(one.name) or one.price) for one in last]
    return OrderOptions(dinner, place, country, diner.order if diner else [], last, offered, preferences, unconfirmed)


def _told_apart(items: list[MenuItem]) -> list[MenuItem]:
    """Add to a name that several items have, so that the chicken madras is never ordered as the vegan one."""
    namesakes = defaultdict(list)
    for item in items:
        namesakes[item.name.casefold()].append(item)

    def named(item: MenuItem) -> MenuItem:
        details = [
            (one.section, " ".join(one.marks), one.description, one.price)
            for one in (item, *namesakes[item.name.casefold()])
        ]
        differing = [str(own) for own, *others in zip(*details, strict=True) if own and len({*others}) > 1]
        return replace(item, name=f"{item.name} ({clip(', '.join(differing[:2]), 60)})") if differing else item

    return [named(item) if len(namesakes[item.name.casefold()]) > 1 else item for item in items]


@lru_cache(8192)
def _line_for(item: MenuItem, country: str) -> OrderLine:
    currency = currency_named(item.currency, country) or ""
    return OrderLine(item.name, price=Money.of(item.price, currency) if item.price else None)
