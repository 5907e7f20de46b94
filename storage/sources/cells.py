"""Reads the cells that lists of places and of ratings share: names, numbers, positions and dates."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from core.geo import Point, parse_point
from core.text import fold
from storage.sources.listing import on_earth

# Beside one of these, "Name" is the person who filled in the row.
RESTAURANT_HEADINGS = (
    "restaurant, restaurant name, restaurants name, place name, business name, venue name, name of *restaurant, "
    "name of *place, what*name of*, what*restaurant*called, which restaurant*, what restaurant, what restaurant did*, "
    "what restaurant do*, which place*, where did*, where should*, where shall*, where do you*, *favo*rite restaurant, "
    "*suggested restaurant, restaurant suggest*, restaurant visited, restaurant cafe, eatery, "
    "*favo*rite spot, *favo*rite place, recommendation, your recommendation, suggestion, your suggestion"
)
VAGUE_NAME_HEADINGS = "business, title, restaurants, places, names, where, respondent name"
LOCATION_HEADINGS = {
    "address": "address, street address, street, full address, restaurant address, what*the address*",
    "lat": "lat, latitude",
    "lon": "lon, lng, long, longitude",
    "position": "position, coordinates, coords, gps, lat lon, lat lng, lat long, latitude longitude, wkt, gps coord*",
    "website": "website, url, web, link, homepage, *website*, web address, *maps link, *maps url",
}

_NUMBER = re.compile(r"[-+]?(\d{1,20}(\.\d*)?|\.\d+)([eE][-+]?\d\d?)?")
_NOTHING = {"-", "–", "—", "?", "n/a", "#n/a", "#ref!", "#value!", "na", "null", "unknown", "not sure"}
_TOTALS = {"total", "totals", "subtotal", "grand total", "sum", "average", "count"}
_WKT_POINT = re.compile(r"POINT ?Z? ?\( ?(\S+) ([^\s)]+)[^)]*\)", re.IGNORECASE)
_WKT_SHAPE = re.compile("(MULTI)?(LINESTRING|POLYGON)|GEOMETRYCOLLECTION", re.IGNORECASE)
_PIN_NAME = re.compile(
    r"dropped pin|untitled placemark|repère placé|gesetzte markierung|marcador|segnaposto|"
    r"\d+°\d+'[\d.]+\"[NS] .*|-?\d+\.\d+, ?-?\d+\.\d+",
    re.IGNORECASE,
)
_DEGREES = r"(-?\d{1,3}\.\d+)"
MAPS_LINK = re.compile(
    r"https?://((www\.)?google\.[a-z.]+/(maps|search)|maps\.google\.|maps\.app\.goo\.gl|goo\.gl/maps)"
)
_PIN_LINK = re.compile(rf"/maps/search/{_DEGREES},[+ ]?{_DEGREES}|\?q={_DEGREES},{_DEGREES}$")
# The position after "@" in a link is only the middle of the screen.
_PLACE_IN_LINK = re.compile(rf"!3d{_DEGREES}!4d{_DEGREES}")
_TWO_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def is_blank(cell: str) -> bool:
    return not cell or cell.lower() in _NOTHING


def is_total(name: str) -> bool:
    return fold(name) in _TOTALS


def read_number(cell: str) -> float | None:
    """The number in a cell, with a decimal point or comma. No column here holds thousands."""
    plain = unicodedata.normalize("NFKC", cell).strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")
    return float(plain) if _NUMBER.fullmatch(plain) else None


def position_of(cells: Mapping[str, str]) -> Point | None:
    """The position from two columns, from one ("lat, lon", or WKT with longitude first), or from a Maps link."""
    if not (is_blank(cells["lat"]) and is_blank(cells["lon"])):
        return _point(cells["lat"], cells["lon"])
    if wkt := _WKT_POINT.fullmatch(cells["position"][:200]):
        return _point(wkt[2], wkt[1])
    linked = _PLACE_IN_LINK.search(cells["website"])
    return parse_point(cells["position"]) or (_point(*linked.groups()) if linked else None)


def written_position(cells: Mapping[str, str]) -> str:
    return " ".join(cells[field] for field in ("lat", "lon", "position") if not is_blank(cells[field]))


def _point(lat_cell: str, lon_cell: str) -> Point | None:
    return on_earth(*(read_number(cell.removesuffix("°")) for cell in (lat_cell, lon_cell)))


def map_marking(cells: Mapping[str, str], name: str) -> str:
    """What a row is if it only marks the map: "a dropped pin" or "a line or an area". Otherwise empty."""
    if _WKT_SHAPE.match(cells["position"]):
        return "a line or an area"
    unnamed = cells["position"].startswith("POINT") and re.fullmatch(r"Point \d+", name)
    # Takeout's saved lists hold nothing but a title and a link. A sheet of one's own may link a real place that way.
    is_pin_link = MAPS_LINK.match(cells["website"]) and _PIN_LINK.search(cells["website"])
    bare_link = is_pin_link and not (name and cells["address"]) and not cells.get("cuisine")
    return "a dropped pin" if unnamed or bare_link or _PIN_NAME.fullmatch(name) else ""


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
        if re.match(r"\d{4}-\d\d-\d\d", cell):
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
