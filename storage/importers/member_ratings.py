"""A member's own ratings, from Google Takeout's Reviews.json or a spreadsheet."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any

import msgspec
from dateutil import parser

from core.errors import UserError
from core.geo import Point
from storage.importers.table import MAX_ROWS, POSITION_COLUMNS, decode, is_blank, read_number, read_position, read_table

_COLUMNS = {
    "restaurant": "restaurant, restaurant name, place name, business name, place, name, business, venue, title",
    "stars": "stars, my rating, rating, star rating, score",
    "date": "date, day, visited, date visited, rated on, when",
    "note": "note, notes, review, comment, comments, text",
    "address": "address, street address, street",
    **POSITION_COLUMNS,
    "place_id": "place id",
}
_STAR_KEYS = ("five_star_rating_published", "Star Rating")
_UNLIKE_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))
_NOT_REVIEWS = "Upload Reviews.json from Google Takeout's Maps (your places) folder."


@dataclass(frozen=True)
class ImportedRating:
    name: str
    stars: float
    position: Point | None = None
    address: str = ""
    day: date | None = None
    note: str = ""
    place_id: str = ""


@dataclass
class RatingsFile:
    ratings: list[ImportedRating] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Each row that gave no rating, and why."""
    warnings: list[str] = field(default_factory=list)
    """Ratings that were kept without their date."""

    def add(self, where: str, cells: dict[str, str], day_first: bool | None = None) -> None:
        stars = _read_stars(cells["stars"])
        if not cells["restaurant"] and not cells["place_id"]:
            self.skipped.append(f"{where}: no restaurant name")
        elif stars is None:
            self.skipped.append(f"{where}: {cells['restaurant'][:60]} has no rating from 1 to 5 stars")
        else:
            day = _read_day(cells["date"], day_first)
            if day is None and not is_blank(cells["date"]):
                self.warnings.append(f'{where}: the date "{cells["date"][:30]}" is unclear; write it as 2025-03-31')
            position = read_position(cells["lat"], cells["lon"])
            self.ratings.append(
                ImportedRating(
                    cells["restaurant"], stars, position, cells["address"], day, cells["note"], cells["place_id"]
                )
            )


def read_ratings(data: bytes) -> RatingsFile:
    text = decode(data).lstrip()
    return _read_takeout(text) if re.match(r'\{|\[\s*[\[\]{"]', text) else _read_spreadsheet(data)


def _read_spreadsheet(data: bytes) -> RatingsFile:
    rows = read_table(data, _COLUMNS, ["stars"])
    if rows and not any(row.cells["restaurant"] or row.cells["place_id"] for row in rows):
        raise UserError('No row names a restaurant. Put the names in a column headed "restaurant".')
    # On a scale of ten, the few low marks would pass for good ones.
    if sum(5 < (read_number(row.cells["stars"]) or 0) <= 10 for row in rows) > max(1, len(rows) // 3):
        raise UserError("Those ratings seem to be out of 10. Change them to 1 to 5 stars and try again.")
    found, day_first = RatingsFile(), _day_comes_first([row.cells["date"] for row in rows])
    for row in rows:
        if row.problem:
            found.skipped.append(f"Line {row.line}: {row.problem}")
        else:
            found.add(f"Line {row.line}", row.cells, day_first)
    return found


def _read_takeout(text: str) -> RatingsFile:
    try:
        features = _dig(msgspec.json.decode(text), "features")
    except (msgspec.DecodeError, RecursionError):
        raise UserError(f"That JSON file is damaged or cut short. {_NOT_REVIEWS}") from None
    if not isinstance(features, list):
        raise UserError(f"That JSON file holds no reviews. {_NOT_REVIEWS}")
    if len(features) > MAX_ROWS:
        raise UserError(f"That file has over {MAX_ROWS:,} reviews. Split it and try again.")
    if not any(_dig(feature, "properties", key) is not None for feature in features for key in _STAR_KEYS):
        raise UserError(f"That file has no ratings; Saved Places.json, for one, only lists places. {_NOT_REVIEWS}")
    found = RatingsFile()
    for number, feature in enumerate(features, 1):
        found.add(f"Review {number}", _takeout_cells(feature))
    return found


def _takeout_cells(feature: Any) -> dict[str, str]:
    """A review as a spreadsheet's row. Today's key comes first, then those of older exports."""

    def first(*paths: str) -> str:
        values = (_dig(feature, "properties", *path.split(".")) for path in paths)
        return next((str(value).strip() for value in values if isinstance(value, str | int | float)), "")

    lat, lon = first("Location.Geo Coordinates.Latitude"), first("Location.Geo Coordinates.Longitude")
    match _dig(feature, "geometry", "coordinates"):
        case [east, north, *_] if read_position(str(north), str(east)):
            lat, lon = str(north), str(east)
    return {
        "restaurant": first("location.name", "Location.Business Name", "Business Name"),
        "stars": first(*_STAR_KEYS),
        "date": first("date", "Published"),
        "note": first("review_text_published", "Review Comment"),
        "address": first("location.address", "Location.Address", "Address"),
        "lat": lat,
        "lon": lon,
        "place_id": "",
    }


def _dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _read_stars(cell: str) -> float | None:
    """From "4", "4,5", "4/5", "4 stars" or "★★★★☆"."""
    if re.fullmatch("[★⭐*☆\ufe0f]+", cell):
        stars: float | None = len(re.findall("[★⭐*]", cell))
    else:
        stars = read_number(re.sub(r"(/ ?5|(out )?of 5)? ?(stars?|★)?$", "", cell[:40].lower()))
    return stars if stars and 1 <= stars <= 5 else None


def _day_comes_first(dates: list[str]) -> bool | None:
    """One 25/03/2024 settles how to read the file's 01/02/2024. None if no date tells, or they disagree."""
    pairs = [(int(match[1]), int(match[2])) for text in dates if (match := re.match(r"(\d\d?)[-/](\d\d?)[-/]", text))]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def _read_day(cell: str, day_first: bool | None) -> date | None:
    """None unless the text can mean only one day."""
    if len(cell) > 40 or not re.search(r"\b(19|20)\d\d\b", cell):
        return None
    with suppress(ValueError):  # What most files hold, and far quicker to read.
        if re.match(r"\d{4}-\d\d-\d\d", cell):
            return datetime.fromisoformat(cell).date()
    if cell[:4].isdigit() or re.match(r"\d+\.", cell):
        day_first = not cell[:4].isdigit()
    with suppress(ValueError, ArithmeticError):
        readings = {
            parser.parse(cell, default=default, dayfirst=order, ignoretz=True).date()
            for order in ((False, True) if day_first is None else (day_first,))
            for default in _UNLIKE_DEFAULTS  # These differ if "March 2024" leaves a part out.
        }
        return readings.pop() if len(readings) == 1 else None
    return None
