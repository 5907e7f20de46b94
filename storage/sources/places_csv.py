"""A group's own list of places."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from core.places.cuisines import find_cuisine
from core.places.diets import Need, Support
from core.places.hours import read_hours
from core.places.place import Kind, Place, kind_serving
from core.text import fold
from storage.sources.cells import (
    LOCATION_HEADINGS,
    MAPS_LINK,
    RESTAURANT_HEADINGS,
    VAGUE_NAME_HEADINGS,
    is_blank,
    is_total,
    map_marking,
    position_of,
    read_number,
    written_position,
)
from storage.sources.listing import Listing, one_line, read_website
from storage.sources.table import Layout, Row, read_table

T = TypeVar("T")

MAX_NAME = 200

_DIET_HEADINGS = "{0}, {0}*, is*{0}*, has {0}*, *for {0}*, *{0} options"
_LAYOUT = Layout(
    {
        "name": f"{RESTAURANT_HEADINGS}, venue, name, place, {VAGUE_NAME_HEADINGS}",
        "cuisine": "cuisine, cuisines, categories, category, food, food type, *cuisine*,"
        " *type of food*, *kind of food*",
        "kind": "kind, type, amenity, restaurant type, place type, venue type, type of *, kind of *",
        **LOCATION_HEADINGS,
        "price": "price, price range, price level, cost, budget, price*, *price, *price range, cost*, how expensive*",
        "hours": "hours, opening hours, opening times, open hours, opening time*, *opening hours*, business hours, "
        "hours of operation, hours open, times",
        "diets": "diets, diet, dietary*, diet options, special diets",
        **{diet: _DIET_HEADINGS.format(fold(diet)) for diet in ("vegan", "halal", "kosher")},
        "gluten-free": _DIET_HEADINGS.format("gluten free") + ", gf, gf options",
        "vegetarian": _DIET_HEADINGS.format("vegetarian") + ", veggie, veggie options, veggie friendly",
        "step-free": "step free, *step free*, wheelchair, *wheelchair access*, *wheelchair friendly, accessible, "
        "accessibility, disabled access*, disability access*, level access, *wheelchairs, *wheelchair users",
        "closed": "closed, permanently closed, closed down, closed permanently, closed for good",
        "id": "id, place id",
    },
    required=("name",),
)
_PRICE_WORDS = (
    "cheap, very cheap, cheap eats, inexpensive, budget, low, low cost, affordable",
    "medium, mid, middle, midrange, mid range, mid priced, moderate, moderately priced, average, reasonable",
    "expensive, pricey, pricy, dear, high, upscale, upmarket",
    "very expensive, very pricey, very high, luxury, high end, fine dining, splurge",
)
_PRICES = {word: level for level, words in enumerate(_PRICE_WORDS, 1) for word in words.split(", ")}
_YES_NO = {
    **dict.fromkeys(("yes", "y", "true", "1", "x", "✓", "✔", "✅", "☑"), True),
    **dict.fromkeys(("no", "n", "false", "0", "none", "✗", "✘", "❌"), False),
}
_CLOSED = _YES_NO | {"closed": True}
_SUPPORTS = {
    **{word: Support.YES if yes else Support.NO for word, yes in _YES_NO.items()},
    **{support.value: support for support in Support},
    **dict.fromkeys(("partly", "partial", "partially", "some", "few", "a few"), Support.LIMITED),
}
_KINDS = {fold(kind): kind for kind in Kind} | {"bar": Kind.PUB, "takeaway": Kind.FAST_FOOD, "dessert": Kind.SWEETS}
_KIND_CATEGORIES = {Kind.FAST_FOOD: ("Fast Food",), Kind.CAFE: ("Cafes",), Kind.PUB: ("Pubs",)}
_NEEDS = {fold(need): need for need in Need} | {"gf": Need.GLUTEN_FREE, "veggie": Need.VEGETARIAN}


def read_price(text: str) -> int | None:
    """1 to 4 from "$$", "€€€", a digit or a word such as "cheap"; None for anything else."""
    if re.fullmatch(r"[$€£¥₹₩]{1,4}", text := text.strip()):
        return len(text)
    return next((level for level in (1, 2, 3, 4) if level == read_number(text)), _PRICES.get(fold(text)))


def read_places(data: bytes, previous: Sequence[Place] = (), columns: str = "") -> Listing:
    """The places in a file. Those in `previous`, the last import of this list, keep their IDs."""
    places: dict[tuple[str, str], Place] = {}
    skipped, warnings = Counter[str](), list[str]()
    table = read_table(data, _LAYOUT, columns)
    for row in table.rows:
        reader = _RowReader(row)
        place = reader.place()
        key = (place.id, "") if place.id else _identity(place)
        reason = row.problem or map_marking(row.cells, place.name) or _reason_to_skip(place)
        if not reason and key in places:
            reason = "listed twice"
        if reason:
            skipped[reason] += 1
            warnings.append(f"{row.where} was skipped: {reason}.")
        else:
            places[key] = place
            warnings += reader.warnings
    return Listing(_with_ids(list(places.values()), previous), dict(skipped.most_common()), warnings, table.columns)


def _reason_to_skip(place: Place) -> str:
    if len(place.name) > MAX_NAME:
        return f"name over {MAX_NAME} characters"
    if is_total(place.name) and not place.address and place.categories == ("Restaurants",):
        return "a row of totals"
    return "no name" if is_blank(place.name) else ""


class _RowReader:
    """Reads one row as a place. A cell that cannot be read is left unknown, with a warning."""

    def __init__(self, row: Row) -> None:
        self._row = row
        self.warnings: list[str] = []

    def place(self) -> Place:
        cells = self._row.cells
        words = _words(cells["kind"]) + _words(cells["cuisine"])
        dishes = [
            word for word in words if fold(word) not in _KINDS and (fold(word) not in _NEEDS or find_cuisine(word))
        ]
        cuisines = [cuisine.name for word in dishes if (cuisine := self._read("cuisine", find_cuisine, word))]
        kind = next((_KINDS[word] for word in map(fold, words) if word in _KINDS), kind_serving(cuisines))
        if (position := position_of(cells)) is None and (written := written_position(cells)):
            self._warn("position", written)
        lat, lon = position or (None, None)
        return Place(
            id=f"csv:{_slug(cells['id'].removeprefix('csv:'))}" if cells["id"] else "",
            name=one_line(cells["name"]),
            kind=kind,
            categories=tuple(dict.fromkeys([*cuisines, *_KIND_CATEGORIES.get(kind, ()), "Restaurants"])),
            supports=self._supports(words),
            lat=lat,
            lon=lon,
            address="" if is_blank(cells["address"]) else one_line(cells["address"]),
            hours=self._read("hours", read_hours) or "",
            price=self._read("price", read_price),
            website=self._read("website", _website) or "",
            closed=self._read("closed", lambda text: _CLOSED.get(text.lower())) or False,
        )

    def _read(self, field: str, parse: Callable[[str], T | None], text: str | None = None) -> T | None:
        text = self._row.cells[field] if text is None else text
        if is_blank(text):
            return None
        if (value := parse(text)) is None:
            self._warn(field, text)
        return value

    def _warn(self, field: str, text: str) -> None:
        self.warnings.append(f'{self._row.where}: {field} "{one_line(text[:60])}" was not understood.')

    def _supports(self, cuisine_words: Iterable[str]) -> dict[Need, Support]:
        needs = [_NEEDS.get(fold(word)) for word in cuisine_words]
        needs += (self._read("diets", _need, word) for word in _words(self._row.cells["diets"]))
        supports = dict.fromkeys(filter(None, needs), Support.YES)
        for need in Need:
            if support := self._read(need.value, _support):
                supports[need] = support
        if supports.get(Need.VEGAN) in (Support.YES, Support.ONLY):
            supports.setdefault(Need.VEGETARIAN, supports[Need.VEGAN])
        return supports


def _website(text: str) -> str | None:
    """A link to Google Maps is understood, but is not the place's website."""
    return "" if MAPS_LINK.match(text) else read_website(text) or None


def _support(text: str) -> Support | None:
    """The support in a cell, which may end in a remark, as in "No (three steps)"."""
    return _SUPPORTS.get(re.split(r"[,;:(.!\ufe0f]| [-–] ", text.lower())[0].strip())


def _need(word: str) -> Need | None:
    return _NEEDS.get(fold(word).removesuffix(" options").removesuffix(" friendly"))


def _words(cell: str) -> list[str]:
    """The items of a list. "Thai & Lao" is two, but "Fish & Chips" is one."""
    items = filter(None, map(str.strip, re.split(r"[;,|\n]", cell)))
    return [
        word.strip() for item in items for word in ([item] if find_cuisine(item) else re.split("[/&+]| and ", item))
    ]


def _slug(text: str) -> str:
    slug = fold(text).replace(" ", "-")
    return slug if 0 < len(slug) <= 60 else f"{slug[:50]}-{zlib.crc32(text.encode()):x}"


def _identity(place: Place) -> tuple[str, str]:
    return _slug(place.name), fold(place.address) or ("" if place.lat is None else f"{place.lat:.4f} {place.lon:.4f}")


def _with_ids(places: list[Place], previous: Sequence[Place]) -> list[Place]:
    """The places with IDs: from the name alone until it has branches, so that correcting an address keeps ratings."""
    before = {_identity(place): place.id for place in previous}
    identified = [(_identity(place), place) for place in places]
    branches = Counter(name for (name, _), _ in identified)
    taken = {place.id for place in places}
    named = []
    for identity, place in sorted(identified, key=lambda pair: (pair[0] not in before, pair[0])):
        name, where = identity
        choices = [
            before.get(identity, ""),
            f"csv:{name}" if branches[name] == 1 else "",
            f"csv:{_slug(f'{name} {where}')}",
        ]
        last_resort = f"csv:{name}-{zlib.crc32(repr(identity).encode()):x}"
        place_id = place.id or next((choice for choice in choices if choice and choice not in taken), last_resort)
        taken.add(place_id)
        named.append(replace(place, id=place_id))
    return sorted(named, key=lambda place: place.id)
