"""Maps a row of the business file to a place, and decides what kind of place it mainly is."""

import re
from collections import Counter
from functools import lru_cache
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from core.geo import Point
from core.places.data import read_csv
from core.places.diets import Need, Support
from core.places.place import Kind, Place
from core.text import fold
from storage.sources.listing import on_earth, one_line
from storage.sources.yelp.fields import read_attributes, read_hours, unquoted

YelpId = Annotated[str, msgspec.Meta(min_length=1, max_length=128)]

_LEFTOVER_ESCAPE = re.compile(r"\\u([0-9a-c][0-9a-f]{3})")
_TRADES = {row["category"]: row["trade"] for row in read_csv("data/categories.csv", __package__)}
"""Categories are unordered, and a steakhouse may well list Desserts and Bars. Those of "any" trade tell nothing."""
_PUB_NAME = re.compile(r"\b(pub|tavern|saloon|taproom|tap house|alehouse|ale house|brewing|brewery)\b")
_COFFEE_NAME = re.compile(r"\b(coffee|coffeehouse|espresso|roasters|tea)\b")
_SWEETS_NAME = re.compile(r"\b(donuts?|doughnuts?|ice cream|creamery|gelato|yogurt|cupcakes?|patisserie)\b")
_FEWEST_BRANCHES = 3
_MOST_BRANCHES_PER_MARK = 15


class Business(msgspec.Struct, gc=False):
    """A row of the business file, with the columns of every release."""

    business_id: YelpId
    name: Annotated[str, msgspec.Meta(min_length=1)]
    categories: list[str] | str | None = None
    attributes: Any = None
    hours: Any = None
    latitude: float | None = None
    longitude: float | None = None
    address: str | None = None
    full_address: str | None = None
    city: str | None = None
    is_open: bool | float | None = None
    open: bool | None = None
    stars: Annotated[float, msgspec.Meta(ge=0, le=5)] | None = None
    review_count: Annotated[int, msgspec.Meta(ge=0, le=10**9)] | None = None

    @property
    def category_names(self) -> tuple[str, ...]:
        names = unquoted(self.categories)
        if isinstance(names, list):
            names = ",".join(name for name in names if isinstance(name, str))
        return _split_names(names) if isinstance(names, str) else ()

    @property
    def position(self) -> Point | None:
        return on_earth(self.latitude, self.longitude)


@lru_cache(maxsize=4096)
def _split_names(names: str) -> tuple[str, ...]:
    """The distinct categories. "Beer, Wine & Spirits" is split at its comma in lists too, so that releases agree."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split("[,;]", names)))))


def to_place(business: Business) -> Place:
    name, categories = _tidy(business.name), business.category_names
    attributes, price = read_attributes(business.attributes)
    lat, lon = business.position or (None, None)
    street = _tidy(business.address or (business.full_address or "").rpartition("\n")[0].partition("\n")[0])
    # DietaryRestrictions is a row of tick boxes, so False says only that nobody ticked it.
    diets = [need for need in Need if need.title() in categories or attributes.get(f"DietaryRestrictions.{need}")]
    supports = dict.fromkeys(diets, Support.YES)
    if "WheelchairAccessible" in attributes:
        supports[Need.STEP_FREE] = Support.YES if attributes["WheelchairAccessible"] else Support.NO
    return Place(
        id=f"yelp:{business.business_id}",
        name=name,
        kind=_kind_of(name, categories, attributes, price),
        categories=categories,
        attributes=attributes,
        supports=supports,
        lat=lat,
        lon=lon,
        address=", ".join(filter(None, (street, _tidy(business.city)))),
        hours=read_hours(business.hours),
        price=price,
        closed=False in (business.is_open, business.open),
        stars=business.stars or None,
        review_count=business.review_count or 0,
    )


def _tidy(text: str | None) -> str:
    """The text on one line. Some copies escape accents twice, or wrap names in a second pair of quotes."""
    text = one_line(_LEFTOVER_ESCAPE.sub(lambda match: chr(int(match[1], 16)), text or ""))
    return text[1:-1] if text.startswith('"') and text.endswith('"') and text.count('"') == 2 else text


def _kind_of(name: str, categories: tuple[str, ...], attributes: dict[str, bool], price: int | None) -> Kind:
    """A restaurant, unless its categories leave little room for a proper meal or its name settles it."""
    trades, name = {_TRADES.get(category, "meals") for category in categories} - {"any"}, fold(name)
    has_waiters = attributes.get("RestaurantsTableService")
    if "sweets" in trades and (len(trades) == 1 or _SWEETS_NAME.search(name)):
        return Kind.SWEETS
    if "Fast Food" in categories and not has_waiters and (price or 1) <= 2 and not trades & {"pub", "bar"}:
        return Kind.FAST_FOOD
    if trades & {"cafe", "sweets"} and not attributes.get("GoodForMeal.dinner"):
        is_light = trades <= {"cafe", "sweets", "light food"} and not has_waiters
        if is_light or _COFFEE_NAME.search(name):
            return Kind.CAFE
    if "pub" in trades and (_PUB_NAME.search(name) or (trades <= {"pub", "bar", "bar food"} and (price or 2) <= 2)):
        return Kind.PUB
    return Kind.RESTAURANT


def with_chains_agreeing(places: list[Place]) -> list[Place]:
    """The places, with all of a chain's branches as fast food if some are. Yelp often marks only a few."""
    chains = [place.chain for place in places]
    branches = Counter(chains)
    marked = Counter(chain for chain, place in zip(chains, places, strict=True) if place.kind is Kind.FAST_FOOD)
    return [
        replace(place, kind=Kind.FAST_FOOD)
        if place.kind is Kind.RESTAURANT
        and _FEWEST_BRANCHES <= branches[chain] <= marked[chain] * _MOST_BRANCHES_PER_MARK
        else place
        for chain, place in zip(chains, places, strict=True)
    ]
