"""A place to eat, in the one shape that every source is mapped to."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from enum import IntEnum, StrEnum
from typing import Any, NamedTuple

import msgspec

from core.geo import Point
from core.places.cuisines import cuisines_of, with_parents
from core.places.diets import Need, Support, implied_support
from core.text import fold

OWN_PREFIX = "own:"
NEED_NAMES = frozenset(Need)
MET = (Support.ONLY, Support.YES)
"""The levels at which a place meets a need in full."""
_FOLLOWS_FROM = {"vegan": "vegetarian", "vegetarian": "vegan"}
_COUNTER_FOOD = {
    *("Bagels", "Cheesesteaks", "Chicken Shop", "Delis", "Falafel", "Fish & Chips", "Hot Dogs", "Kebab", "Noodles"),
    *("Poke", "Ramen", "Sandwiches", "Wraps"),
}
_COUNTER_NAME = re.compile(r"(?i)\b(?:noodles?|ramen|express|take ?away|to go|deli|kebabs?|snack|street food)\b")
CAFE_TRADES = {"Bakeries", "Coffee & Tea", "Desserts", "Juice Bars & Smoothies"}


class Kind(StrEnum):
    """What sort of establishment a place mainly is."""

    RESTAURANT = "restaurant"
    FAST_FOOD = "fast food"
    CAFE = "cafe"
    PUB = "pub"
    SWEETS = "sweets"


def kind_serving(categories: Iterable[str], otherwise: Kind = Kind.RESTAURANT) -> Kind:
    """Sweets or a cafe, if none of the cuisines makes a meal."""
    served = [with_parents((cuisine.name,)) for cuisine in cuisines_of(categories)]
    if not served or not all(names & CAFE_TRADES for names in served):
        return otherwise
    return Kind.SWEETS if all("Desserts" in names for names in served) else Kind.CAFE


class Source(IntEnum):
    """Who gave a fact. Each outranks those before it. The values are stored."""

    GUESS = 0
    LISTING = 1
    """The map, Yelp or an imported list."""
    WEBSITE = 2
    """The place's own site or menu."""
    DINERS = 3
    EDIT = 4


LISTED = (Source.LISTING, None)
"""The source and day of any fact that a place's `sources` does not name."""


class Fact(NamedTuple):
    """One thing that is known of a place. The topic is a need, or the name of one of the place's fields."""

    topic: str
    value: Any
    source: Source
    day: date | None = None


class PriceRange(msgspec.Struct, frozen=True, gc=False):
    """What most of a menu's main courses cost."""

    low: float
    high: float
    currency: str


class Place(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A place to eat. Each field holds the best fact that is known, so every card, limit and signal reads the same."""

    id: str
    """Stable across imports: `yelp:<business_id>`, `osm:node/123`, `csv:<slug>` or `own:<number>`."""
    name: str
    kind: Kind = Kind.RESTAURANT
    categories: tuple[str, ...] = ()
    """Yelp's category names, whatever the source."""
    guessed_cuisines: tuple[str, ...] = ()
    """What its name suggests, where `categories` has no cuisine. They are kept apart, as a guess rules nothing out."""
    attributes: dict[str, bool] = {}
    """Such as `OutdoorSeating` or `Alcohol.full_bar`. One that is absent is unknown."""
    supports: dict[Need, Support] = {}
    lat: float | None = None
    lon: float | None = None
    address: str = ""
    hours: str = ""
    """In OpenStreetMap's `opening_hours` syntax; empty is unknown."""
    kitchen_hours: str = ""
    """In the same syntax. Where they are known, they decide whether a meal can be had."""
    region: str = ""
    """The ISO 3166 code of its region, such as `GB-SCT`, or of its country alone; empty if the source does not say."""
    first_day: date | None = None
    last_day: date | None = None
    """With `first_day`, when the source says that it opens or closes for good."""
    takeaway_only: bool = False
    price: int | None = None
    """1 to 4, and only if that is known."""
    mains: PriceRange | None = None
    website: str = ""
    menu_url: str = ""
    booking_url: str = ""
    ordering_url: str = ""
    photo_url: str = ""
    """An image on the place's own site. Only the address is kept."""
    site_is_down: bool = False
    """Whether its website is dead or parked, or says that the season is over. The place itself may well be open."""
    phone: str = ""
    """Digits, with the source's own spacing and punctuation."""
    brand: str = ""
    other_names: tuple[str, ...] = ()
    other_ids: tuple[str, ...] = ()
    """IDs that the same place has, or once had, in its source."""
    closed: bool = False
    stars: float | None = None
    review_count: int = 0
    """With `stars`, the source's own summary. It stands in only where an area has no reviews."""
    town: str = ""
    """Its own area's name, if a server knows it from another town than the one in hand. It is then never offered."""
    sources: dict[str, tuple[Source, date | None]] = {}
    """By topic, who gave each fact that is not the listing's, and when."""

    @property
    def position(self) -> Point | None:
        return None if self.lat is None or self.lon is None else Point(self.lat, self.lon)

    @property
    def likely_categories(self) -> tuple[str, ...]:
        return self.categories + self.guessed_cuisines

    @property
    def chain(self) -> str:
        """A key that all branches of one chain share."""
        return fold(self.brand or self.name) or self.id

    @property
    def is_counter(self) -> bool:
        """Whether it is likely to be a place for a quick bite, by its kind, its service, its food or its name."""
        if self.kind not in (Kind.RESTAURANT, Kind.PUB) or self.attributes.get("RestaurantsTableService") is False:
            return True
        return not _COUNTER_FOOD.isdisjoint(self.likely_categories) or bool(_COUNTER_NAME.search(self.name))

    def support(self, need: Need) -> Support | None:
        return implied_support(self.supports, need)

    def fact(self, topic: str) -> Fact | None:
        """Return what is known on a topic, with its source, or None."""
        if topic == "price" and not self.price:
            return Fact(topic, self.likely_price, Source.GUESS)
        if topic == "categories" and self.guessed_cuisines:
            return Fact(topic, self.guessed_cuisines, Source.GUESS)
        value = self.support(Need(topic)) if topic in NEED_NAMES else getattr(self, topic)
        stated = topic if topic in self.supports else _FOLLOWS_FROM.get(topic, topic)
        return Fact(topic, value, *self.sources.get(stated, LISTED)) if value else None

    @property
    def likely_price(self) -> int:
        return self.price or (2 if self.kind in (Kind.RESTAURANT, Kind.PUB) else 1)


def rows_by_id(places: Sequence[Place]) -> dict[str, int]:
    """Return the row for each ID that a place has or had. A place's own ID wins over another's former one."""
    rows = {other: row for row, place in enumerate(places) for other in place.other_ids}
    return rows | {place.id: row for row, place in enumerate(places)}
