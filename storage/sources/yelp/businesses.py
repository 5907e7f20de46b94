"""Maps a row of the business file to a place."""

import re
from functools import lru_cache
from typing import Annotated, Any

import msgspec

from core.places.diets import Need, Support
from core.places.place import Place
from storage.sources.yelp.attributes import read_attributes
from storage.sources.yelp.hours import read_hours
from storage.sources.yelp.kinds import kind_of
from storage.sources.yelp.values import plain

YelpId = Annotated[str, msgspec.Meta(min_length=1, max_length=128)]

_LEFTOVER_ESCAPE = re.compile(r"\\u([0-9a-c][0-9a-f]{3})")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_DIETS = {
    "Vegan": Need.VEGAN,
    "Vegetarian": Need.VEGETARIAN,
    "Halal": Need.HALAL,
    "Kosher": Need.KOSHER,
    "Gluten-Free": Need.GLUTEN_FREE,
}


class Business(msgspec.Struct, gc=False):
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
        names = plain(self.categories)
        if isinstance(names, str):
            names = re.split("[,;]", names)
        if not isinstance(names, list):
            return ()
        return _split_names(",".join([name for name in names if isinstance(name, str)]))

    @property
    def position(self) -> tuple[float, float] | tuple[None, None]:
        lat, lon = self.latitude, self.longitude
        if lat is None or lon is None or not (abs(lat) <= 90 and abs(lon) <= 180) or lat == lon == 0:
            return None, None
        return lat, lon

    @property
    def town(self) -> str:
        return _tidy(self.city)


@lru_cache(maxsize=4096)
def _split_names(joined: str) -> tuple[str, ...]:
    """One category, "Beer, Wine & Spirits", has a comma. It is split in lists too, so that all releases agree."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, joined.split(",")))))


def to_place(business: Business) -> Place:
    name, categories = _tidy(business.name), business.category_names
    attributes, price = read_attributes(business.attributes)
    lat, lon = business.position
    street = _tidy(business.address or (business.full_address or "").rpartition("\n")[0].partition("\n")[0])
    return Place(
        id=f"yelp:{business.business_id}",
        name=name,
        kind=kind_of(name, categories, attributes, price),
        categories=categories,
        attributes=attributes,
        supports=_supports(categories, attributes),
        lat=lat,
        lon=lon,
        address=", ".join(filter(None, (street, business.town))),
        hours=read_hours(business.hours),
        price=price,
        closed=False in (business.is_open, business.open),
        stars=business.stars or None,
        review_count=business.review_count or 0,
    )


def _tidy(text: str | None) -> str:
    """Some copies escape accents twice, and one CSV conversion wraps names in a second pair of quotes."""
    text = _LEFTOVER_ESCAPE.sub(lambda match: chr(int(match[1], 16)), text or "")
    text = " ".join(_CONTROLS.sub(" ", text).split())
    return text[1:-1] if text.startswith('"') and text.endswith('"') and text.count('"') == 2 else text


def _supports(categories: tuple[str, ...], attributes: dict[str, bool]) -> dict[Need, Support]:
    # DietaryRestrictions is a row of tick boxes, so False says only that nobody ticked it.
    supports = {
        need: Support.YES
        for category, need in _DIETS.items()
        if category in categories or attributes.get(f"DietaryRestrictions.{need}")
    }
    if Need.VEGAN in supports:
        supports[Need.VEGETARIAN] = Support.YES
    if "WheelchairAccessible" in attributes:
        supports[Need.STEP_FREE] = Support.YES if attributes["WheelchairAccessible"] else Support.NO
    return supports
