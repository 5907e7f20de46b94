"""A member's own ratings and saved places, from Google Takeout, a spreadsheet or a plain list."""

import re
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby

from core.columns import ColumnUse
from core.errors import UserError
from core.geo import Point
from storage.sources.cells import (
    LOCATION_HEADINGS,
    RESTAURANT_HEADINGS,
    VAGUE_NAME_HEADINGS,
    day_comes_first,
    is_total,
    read_day,
    read_location,
    read_number,
)
from storage.sources.table import Layout, SheetRow, read_table

_LAYOUT = Layout(
    {
        "restaurant": f"{RESTAURANT_HEADINGS}, place, venue, name, {VAGUE_NAME_HEADINGS}",
        "stars": "stars, my rating, your rating, rating, star rating, score, my score, my stars, overall, overall*, "
        "rating*, score*, stars*, how*rate*, how many stars*, rate *, *out of 5, *out of 10, "
        "*out of five, *out of ten, mark, marks",
        "date": "date, day, visited, date visited, rated on, when, date of*, *visit date, last visit*, when did*, "
        "timestamp",
        "note": "note, notes, review, comment, comments, text, my notes, my review, any comments*, description",
        **LOCATION_HEADINGS,
        "place_id": "place id",
    },
    required=("restaurant",),
    instead_of_name="place_id",
)
_SCALE_IN_HEADING = re.compile(r"(?:\b[01] ?(?:-|–|to) ?|/ ?|\bof )(100|20|10|[3-7]|ten)\b", re.IGNORECASE)
_MARK = re.compile(r"(.*?) ?(?:(?:/|out of|of) ?(\d{1,3}))? ?(?:stars?|[★⭐]\ufe0f?)?")


@dataclass(frozen=True)
class ImportedRating:
    """One row of a member's file, before it is matched to a place."""

    name: str
    stars: float | None
    """1 to 5. None for a place that is only listed."""
    position: Point | None = None
    address: str = ""
    day: date | None = None
    note: str = ""
    place_id: str = ""


@dataclass
class RatingsFile:
    """Everything read from a member's file, and what was left out."""

    columns: ColumnUse = field(compare=False)
    ratings: list[ImportedRating] = field(default_factory=list)
    unrated: list[ImportedRating] = field(default_factory=list)
    pins: int = 0
    """Rows that only mark the map."""
    skipped: list[str] = field(default_factory=list)
    """Each other row that gave nothing, and why."""
    warnings: list[str] = field(default_factory=list)
    """Ratings that were kept without their date or position."""
    rescaled_from: set[int] = field(default_factory=set)


def read_ratings(data: bytes, columns: str = "", out_of: int | None = None) -> RatingsFile:
    table, used = read_table(data, _LAYOUT, columns)
    found = RatingsFile(used)
    for headings, group in groupby(table, key=lambda row: row.headings):
        rows = list(group)
        if is_total(rows[-1].cells["restaurant"]):
            found.skipped.append(f"{rows.pop().where}: a row of totals")
        scale = out_of or _scale(headings.get("stars", ""), rows)
        day_first = day_comes_first(row.cells["date"] for row in rows)
        for row in rows:
            _add(found, row, scale, day_first)
    return found


def _add(found: RatingsFile, row: SheetRow, scale: int, day_first: bool | None) -> None:
    cells = row.cells
    name, address, position, _, unread_position, marking = read_location(row, "restaurant")
    mark, own_scale = _read_mark(cells["stars"])
    scale = own_scale or scale
    lowest = 1 if scale == 5 else 0
    stars = max(1.0, 5 * mark / scale) if mark is not None and lowest <= mark <= scale else None
    if marking:
        found.pins += 1
    elif row.problem or not (name or cells["place_id"]):
        found.skipped.append(f"{row.where}: {row.problem or 'no restaurant name'}")
    elif stars is None and cells["stars"]:
        found.skipped.append(f"{row.where}: {name[:60]} has no rating from 1 to {scale} stars")
    else:
        day = read_day(cells["date"], day_first)
        rating = ImportedRating(name, stars, position, address, day, cells["note"], cells["place_id"])
        (found.ratings if stars else found.unrated).append(rating)
        if stars and scale != 5:
            found.rescaled_from.add(scale)
        if stars and day is None and cells["date"]:
            found.warnings.append(f'{row.where}: the date "{cells["date"][:30]}" is unclear; write it as 2025-03-31')
        if unread_position.strip("0., "):
            found.warnings.append(f'{row.where}: the position "{unread_position[:40]}" was not understood')


def _read_mark(cell: str) -> tuple[float | None, int | None]:
    """The mark, and its scale if it names one: from "4", "4,5", "8/10", "4 stars" or "★★★★☆"."""
    if re.fullmatch("[★⭐*☆\ufe0f]+", cell):
        return len(re.findall("[★⭐*]", cell)), 10 if len(cell.replace("\ufe0f", "")) == 10 else None
    match = _MARK.fullmatch(cell[:40].lower().replace("%", "/100"))
    return (read_number(match[1]), int(match[2] or 0) or None) if match else (None, None)


def _scale(heading: str, rows: list[SheetRow]) -> int:
    """What the marks that name no scale are out of. On a scale of ten, the low ones would pass for good ones."""
    if stated := _SCALE_IN_HEADING.search(heading):
        return int(stated[1]) if stated[1].isdigit() else 10
    read = [_read_mark(row.cells["stars"]) for row in rows]
    marks, named = [mark for mark, scale in read if mark and not scale], {scale for _, scale in read if scale}
    above_five, above_ten = sum(5 < mark <= 10 for mark in marks), sum(mark > 10 for mark in marks)
    if 3 * above_ten <= len(marks):
        if not above_five and named <= {5}:
            return 5
        if named == {10} or not marks or (above_five > 1 and 3 * above_five >= len(marks)):
            return 10
    raise UserError(
        f"The ratings in that file go up to {max(marks):g}. What are they out of? "
        "Try again with the out_of option, such as 5 or 10."
    )
