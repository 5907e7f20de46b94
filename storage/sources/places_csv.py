"""A group's own list of places."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from core.geo import parse_point
from core.money import PRICE_SIGNS
from core.places.cuisines import find_cuisine
from core.places.diets import Need, Support
from core.places.hours.writing import read_hours
from core.places.place import Kind, Place, kind_serving
from core.text import fold
from storage.sources.cells import Location, is_total, read_location, read_number
from storage.sources.listing import Listing, one_line, read_website
from storage.sources.osm.lifecycle import is_marked_closed
from storage.sources.table import Layout, read_table
from storage.sources.words import WORDS, by_word

T = TypeVar("T")

MAX_NAME = 200

_LAYOUT = Layout(WORDS["places"] | WORDS["location"], required=("name",), only_alike_tabs=True)
_PRICES = by_word("price", int)
_SUPPORTS = by_word("support", Support)
_KINDS = by_word("kind", Kind)
_NEEDS = by_word("need", Need)


def read_price(text: str) -> int | None:
    """1 to 4 from "$$", "€€€", a digit or a word such as "cheap"; None for anything else."""
    if re.fullmatch(f"[{PRICE_SIGNS}]{{1,4}}", text := text.strip()):
        return len(text)
    return next((level for level in (1, 2, 3, 4) if level == read_number(text)), _PRICES.get(fold(text)))


def read_places(data: bytes, previous: Sequence[Place] = (), columns: str = "") -> Listing:
    """The places in a file. Those in `previous`, the last import of this list, keep their IDs."""
    places: dict[tuple[str, str], Place] = {}
    skipped, warnings = Counter[str](), list[str]()
    table, used = read_table(data, _LAYOUT, columns)
    for row in table:
        location, unread = read_location(row, "name"), list[str]()
        place = _read_place(row.cells, location, unread)
        key = (place.id, "") if place.id else _identity(place)
        reasons = {
            row.problem: row.problem,
            location.marking: location.marking,
            "no name": not place.name,
            f"name over {MAX_NAME} characters": len(place.name) > MAX_NAME,
            "a row of totals": is_total(place.name) and not place.address and place.categories == ("Restaurants",),
            "listed twice": key in places,
        }
        if reason := next(filter(reasons.get, reasons), ""):
            skipped[reason] += 1
            warnings.append(f"{row.where} was skipped: {reason}.")
        else:
            places[key] = place
            warnings += (f"{row.where}: {cell} was not understood." for cell in unread)
    return Listing(_with_ids(list(places.values()), previous), skipped, warnings, used)


def _read_place(cells: dict[str, str], location: Location, unread: list[str]) -> Place:
    """One row as a place. A cell that is not understood leaves its fact unknown, and is added to `unread`."""

    def read(field: str, parse: Callable[[str], T | None], text: str | None = None) -> T | None:
        text = cells[field] if text is None else text
        value = parse(text) if text else None
        if text and value is None:
            unread.append(f'{field} "{one_line(text[:60])}"')
        return value

    cuisines, kinds, needs = [], [], [read("diets", _need, word) for word in _words(cells["diets"])]
    for word in _words(cells["kind"]) + _words(cells["cuisine"]):
        needs.append(_NEEDS.get(fold(word)))
        if fold(word) in _KINDS:
            kinds.append(_KINDS[fold(word)])
        elif cuisine := find_cuisine(word) if needs[-1] else read("cuisine", find_cuisine, word):
            cuisines.append(cuisine.name)
    kind = kinds[0] if kinds else kind_serving(cuisines)
    supports = dict.fromkeys(filter(None, needs), Support.YES)
    supports |= {need: support for need in Need if (support := read(need.value, _support))}
    read("position", parse_point, location.unread_position)
    lat, lon = location.position or (None, None)

    remarks = [cells["status"].replace("_", " "), cells["closed"], cells["open"], cells["hours"]]
    closed = is_marked_closed([location.name], remarks) or read("closed", _support) is Support.YES
    closed = closed or read("open", _support) is Support.NO
    return Place(
        id=f"csv:{_slug(cells['id'].removeprefix('csv:'))}" if cells["id"] else "",
        name=location.name,
        kind=kind,
        categories=tuple(dict.fromkeys([*cuisines, *WORDS["categories"].get(kind, ()), "Restaurants"])),
        supports=supports,
        lat=lat,
        lon=lon,
        address=location.address,
        hours=read("hours", read_hours) or "",
        price=read("price", read_price),
        website=read("website", lambda text: read_website(text) or None, location.website) or "",
        closed=closed,
    )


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
        choices = (
            before.get(identity),
            branches[name] == 1 and f"csv:{name}",
            f"csv:{_slug(f'{name} {where}')}",
            f"csv:{name}-{zlib.crc32(repr(identity).encode()):x}",
        )
        place_id = place.id or next((choice for choice in choices if choice and choice not in taken), choices[-1])
        taken.add(place_id)
        named.append(replace(place, id=place_id))
    return sorted(named, key=lambda place: place.id)
