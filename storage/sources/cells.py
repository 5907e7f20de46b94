"""Reads the cells that lists of places and of ratings share: names, numbers, positions and dates."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from dateutil import parser

from core.geo import Point, parse_point
from core.text import fold
from storage.sources.listing import on_earth, one_line
from storage.sources.place_links import LONGEST_LINK, LinkKind, PlaceLink, find_links, is_map_link, read_link
from storage.sources.table import SheetRow
from storage.sources.words import WORDS

_NUMBER = re.compile(r"[-+]?(\d{1,20}(\.\d*)?|\.\d+)([eE][-+]?\d\d?)?")
_WKT_POINT = re.compile(r"POINT ?Z? ?\( ?(\S+) ([^\s)]+)[^)]*\)", re.IGNORECASE)
_WKT_SHAPE = re.compile("(MULTI)?(LINESTRING|POLYGON)|GEOMETRYCOLLECTION", re.IGNORECASE)
_PIN_NAME = re.compile(
    r"dropped pin|untitled placemark|repère placé|gesetzte markierung|marcador|segnaposto|"
    r"\d+°\d+'[\d.]+\"[NS] .*|-?\d+\.\d+, ?-?\d+\.\d+",
    re.IGNORECASE,
)
_TWO_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def is_total(name: str) -> bool:
    return fold(name) in WORDS["totals"]


def read_number(cell: str) -> float | None:
    """The number in a cell, with a decimal point or comma. No column here holds thousands."""
    plain = unicodedata.normalize("NFKC", cell).strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")
    return float(plain) if _NUMBER.fullmatch(plain) else None


class Location(NamedTuple):
    """What a row says of which place it is and where."""

    name: str
    address: str
    position: Point | None
    website: str
    """The cell as written, unless it links to a map."""
    unread_position: str
    """What was written as its position, if that was not understood."""
    marking: str
    """What the row is if it only marks the map: "a dropped pin" or "a line or an area". Otherwise empty."""
    linked_id: str
    """The place's ID, if a link gives it."""


def read_location(row: SheetRow, name_field: str) -> Location:
    """The position is in two columns, in one ("lat, lon", or WKT with longitude first), or in a link to a map.

    Such a link may stand in any of these cells, and also supplies a name or an address that the row lacks.
    """
    cells, link = row.cells.copy(), PlaceLink(LinkKind.WEBSITE)
    for field in ("website", "address", name_field, "position"):
        for url in filter(is_map_link, find_links(cells[field][:LONGEST_LINK])):
            link = link if link.position else read_link(url)
            cells[field] = cells[field].replace(url, "").strip(" -–:,()<>")
    written = f"{cells['lat']} {cells['lon']}".strip() or cells["position"]
    if wkt := _WKT_POINT.fullmatch(written[:200]):
        cells["lon"], cells["lat"] = wkt.groups()
    position = on_earth(*(read_number(cells[axis].removesuffix("°")) for axis in ("lat", "lon")))
    position = position or parse_point(cells["position"]) or link.position

    name, marking = one_line(cells[name_field]) or link.name, ""
    # Takeout's saved lists give a pin its address as a title.
    is_saved_pin = link.position and link.kind is LinkKind.SEARCH and row.headings.get(name_field) == "Title"
    if _WKT_SHAPE.match(written):
        marking = "a line or an area"
    elif is_saved_pin or _PIN_NAME.fullmatch(name) or (wkt and re.fullmatch(r"Point \d+", name)):
        marking = "a dropped pin"
    address = one_line(cells["address"]) or link.address
    return Location(name, address, position, cells["website"], "" if position else written, marking, link.place_id)


def day_comes_first(dates: Iterable[str]) -> bool | None:
    """Whether a file's dates put the day first, as one 25/03/2024 shows. None if none tells, or they disagree."""
    pairs = [(int(match[1]), int(match[2])) for text in dates if (match := re.match(r"(\d\d?)[-/](\d\d?)[-/]", text))]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def read_day(cell: str, day_first: bool | None) -> date | None:
    """The date in a cell, or None unless it can mean only one day."""
    if not 5 <= len(cell) <= 40:
        return None
    with suppress(ValueError):  # What most files hold, and far quicker to read.
        return datetime.fromisoformat(cell).date()
    if serial := re.fullmatch(r"([34]\d{4})([.,]\d+)?", cell):  # A date in a cell that is formatted as a number.
        return _SPREADSHEET_EPOCH + timedelta(int(serial[1]))
    if cell[:4].isdigit() or re.match(r"\d+\.", cell):
        day_first = not cell[:4].isdigit()
    with suppress(ValueError, ArithmeticError):
        readings = {
            parser.parse(cell, default=default, dayfirst=order, ignoretz=True).date()
            for order in ((False, True) if day_first is None else (day_first,))
            for default in _TWO_DEFAULTS  # These differ if "March 2024" leaves a part out.
        }
        return day if len(readings) == 1 and (day := readings.pop()).year >= 1970 else None
    return None
