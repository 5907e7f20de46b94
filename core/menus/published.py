"""A restaurant's own menu as it is stored, and the summary of it that ranking keeps in memory."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from enum import StrEnum
from functools import lru_cache
from statistics import median, mode

import msgspec

from core.dishes.spelling import key_of
from core.dishes.vocabulary import ANY_FILLING, ANYTHING, Course, Detail, shipped_vocabulary
from core.errors import UserError
from core.menus.contents import ItemContents, item_contents
from core.menus.items import Mark, MenuItem
from core.places.diets import Food, Need
from core.text import clip

MOST_ITEMS = 1000
_LONGEST_NAME, _LONGEST_DESCRIPTION = 120, 300
_LEAST_MAIN_SHARE = {Course.MAIN: 0.45, None: 0.7}
"""By the course that its words give an item, how much of the usual main course's price it must cost to be one."""
_MISREAD_PRICE_SHARE = 100
_MARKS = {
    Need.VEGAN: {Mark.VEGAN, Mark.VEGAN_OPTION},
    Need.VEGETARIAN: {Mark.VEGAN, Mark.VEGAN_OPTION, Mark.VEGETARIAN, Mark.VEGETARIAN_OPTION},
    Need.GLUTEN_FREE: {Mark.GLUTEN_FREE, Mark.GLUTEN_FREE_OPTION},
    Need.HALAL: {Mark.HALAL},
    Need.KOSHER: {Mark.KOSHER},
}


class Provider(StrEnum):
    """Who provided a menu."""

    WEBSITE = "website"
    OPERATOR = "operator"
    MEMBER = "member"


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """An item, with what its words tell. `contains` and `optional` are as in `ItemContents`."""

    item: MenuItem
    key: str
    """The base forms of its name's words."""
    course: Course
    contains: int
    optional: int

    @property
    def essential(self) -> int:
        return self.contains & ~self.optional


class MenuSource(msgspec.Struct, frozen=True, gc=False):
    """Where and when a menu was read."""

    provider: Provider
    read: date
    url: str = ""
    """Empty for a file, a photo or pasted text."""


class PublishedMenu(msgspec.Struct, frozen=True, gc=False):
    """A restaurant's own menu, in its own order."""

    source: MenuSource
    entries: list[Entry]

    @classmethod
    def of(cls, items: Sequence[MenuItem], source: MenuSource, local_currency: str = "") -> "PublishedMenu":
        """Judge each item's course and contents. It is slow, so keep it off the event loop."""
        if not items:
            raise UserError("No dishes were found there. Try the page or file that lists them.")
        if len(items) > MOST_ITEMS:
            raise UserError(f"That has {len(items):,} items, and a menu can have {MOST_ITEMS:,}. Try a part of it.")
        judged = [(item, item_contents(item)) for item in items]
        mains = [item.price for item, contents in judged if item.price and contents.course is Course.MAIN]
        others = [item.price for item, contents in judged if item.price and contents.course is None]
        usual = median(mains or others or [0])
        currency = mode([item.currency for item in items if item.currency] or [local_currency])
        entries = []
        for item, contents in judged:
            tidy = _tidied(item, usual, currency)
            key, course = key_of(tidy.name), _course(contents.course, tidy.price, usual)
            entries.append(Entry(tidy, key, course, contents.contains, contents.optional | _on_asking(key, contents)))
        return cls(source, entries)


def _tidied(item: MenuItem, usual_price: float, currency: str) -> MenuItem:
    """The item with its text clipped, a misread price dropped, and the currency that its menu prints most."""
    name, section = clip(item.name, _LONGEST_NAME), clip(item.section, _LONGEST_NAME)
    is_misread = usual_price and (item.price or 0) > _MISREAD_PRICE_SHARE * usual_price
    description, price = clip(item.description, _LONGEST_DESCRIPTION), None if is_misread else item.price
    return MenuItem(name, section, description, price, currency, item.course, item.marks)


def _course(stated: Course | None, price: float | None, usual_price: float) -> Course:
    """The item's course. A heading often runs on over the side dishes, so a main course must also cost enough."""
    if stated not in (None, Course.MAIN):
        return stated
    return Course.SIDE if price and price < _LEAST_MAIN_SHARE[stated] * usual_price else Course.MAIN


def _on_asking(key: str, contents: ItemContents) -> int:
    """The dairy and egg that kitchens leave out of a known dish when asked, unless this menu names them."""
    if not contents.vegetarian or contents.vegan is not None:
        return 0
    words = key.split()
    endings = (shipped_vocabulary().get(" ".join(words[start:])) for start in range(len(words)))
    dish = next(filter(None, endings), None)
    is_plain = dish and dish.detail >= Detail.PLAIN and not dish.essential & ANY_FILLING.value
    return contents.contains & (Food.DAIRY | Food.EGG).value if is_plain else 0


class PriceRange(msgspec.Struct, frozen=True, gc=False):
    """What most of a menu's main courses cost."""

    low: float
    high: float
    currency: str


class MenuSummary(msgspec.Struct, frozen=True, gc=False):
    """What ranking needs to know of a menu."""

    source: MenuSource
    currency: str
    mains: tuple[tuple[int, float], ...]
    """The `Food` essential to each main course, and its price, the cheapest first. Unpriced ones end it, at 0."""
    understood: dict[int, int]
    """For those whose contents are known, how many have each set of essential foods."""
    words: str
    """A line for each item: the base forms of its name and section, between spaces."""
    foods: tuple[int, ...]
    """For each line, the `Food` essential to the item."""
    courses: tuple[Course, ...]
    marked: dict[Need, int]
    """How many main courses the menu itself marks for each diet."""

    @classmethod
    def of(cls, menu: PublishedMenu) -> "MenuSummary":
        entries = menu.entries
        mains = [(entry.essential, entry.item.price or 0) for entry in entries if entry.course is Course.MAIN]
        marks = [entry.item.marks for entry in entries if entry.course is Course.MAIN]
        marked = {need: sum(not meeting.isdisjoint(own) for own in marks) for need, meeting in _MARKS.items()}
        return cls(
            menu.source,
            entries[0].item.currency,
            tuple(sorted(mains, key=lambda main: (not main[1], main[1]))),
            dict(Counter(foods for foods, _ in mains if foods != ANYTHING.value)),
            "".join(f" {searched_words(entry)} \n" for entry in entries),
            tuple(entry.essential for entry in entries),
            tuple(entry.course for entry in entries),
            {need: count for need, count in marked.items() if count},
        )

    def prices(self, avoided: int = 0) -> list[float]:
        """The prices of the main courses that are free of these foods, the lowest first."""
        return [price for foods, price in self.mains if price and not foods & avoided]

    @property
    def price_range(self) -> PriceRange | None:
        """The main courses' prices, less a tenth at each end, where children's portions and platters for two are."""
        prices = self.prices()
        trimmed = len(prices) // 10
        return PriceRange(prices[trimmed], prices[-1 - trimmed], self.currency) if prices else None


def searched_words(entry: Entry) -> str:
    """The base forms of an item's name, and of a short section: a "Margherita" under "Pizzas" is a pizza."""
    return entry.key + _section_words(entry.item.section)


@lru_cache(256)
def _section_words(section: str) -> str:
    words = key_of(section).split()
    return f" | {' '.join(words)}" if 0 < len(words) <= 2 and "and" not in words else ""
