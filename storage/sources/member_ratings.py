"""A member's own ratings and saved places, from Google Takeout, a spreadsheet or a plain list."""

import re
from datetime import date
from itertools import groupby
from typing import NamedTuple

import msgspec

from core.columns import ColumnUse
from core.errors import UserError
from core.geo import Point
from storage.sources.cells import day_comes_first, is_total, read_day, read_location, read_number
from storage.sources.table import Layout, SheetRow, read_table
from storage.sources.words import WORDS

_LAYOUT = Layout(WORDS["ratings"] | WORDS["location"], required=("restaurant",), personal=("stars", "note"))
# Any 10 is the top mark. A small number is one only in "1-4" or "out of 4", since it may count visits.
_SCALE_IN_HEADING = re.compile(r"\b(100|20|10|ten)\b|(?:\b[01] ?(?:-|–|to)|/|\bof) ?([3-7])\b")
_MARK = re.compile(r"(.*?) ?(?:(?:/|out of|of) ?(\d{1,3}))? ?(?:stars?|[★⭐]\ufe0f?)?")
# Only what can be nothing else is a mark in a name: not "Cafe 24/7", "Thai 5 Star", or a "⭐" for a favourite.
_NAME_MARK_NOTE = re.compile(
    r"(.{1,100}?)[\s:,(–—-]++([\d.,½]++ ?(?:(?:/|out of) ?(?:5|10)|stars)|\d½|(?:[★⭐☆]\ufe0f?){3,}+½?)"
    r"(?:[\s:,.)–—-]++(?!\d)(.*))?"
)


class ImportedRating(NamedTuple):
    """One row of a member's file, before it is matched to a place."""

    name: str
    stars: float
    """1 to 5, or 0 for a place that is only listed."""
    position: Point | None = None
    address: str = ""
    day: date | None = None
    note: str = ""
    place_id: str = ""
    town: str = ""


class RatingsFile(msgspec.Struct):
    """Everything read from a member's file, and what was left out."""

    columns: ColumnUse
    ratings: list[ImportedRating] = []
    unrated: list[ImportedRating] = []
    pins: int = 0
    """Rows that only mark the map."""
    remarks: list[str] = []
    """Each other row that gave nothing, or was kept without its date or position, and why."""
    rescaled_from: set[int] = set()


def read_ratings(data: bytes, columns: str = "", out_of: int | None = None) -> RatingsFile:
    table, used = read_table(data, _LAYOUT, columns)
    found = RatingsFile(used)
    for row in table:
        if "stars" not in row.headings and (typed := _NAME_MARK_NOTE.fullmatch(row.cells["restaurant"])):
            row.cells.update(restaurant=typed[1], stars=typed[2], note=typed[3] or row.cells["note"])
    # Tabs that head their marks alike share a scale.
    for heading, group in groupby(table, key=lambda row: row.headings.get("stars", "")):
        rows = []
        for row in group:
            if is_total(row.cells["restaurant"]):
                found.remarks.append(f"{row.where}: a row of totals")
            else:
                rows.append(row)
        scale = out_of or _scale(heading, rows)
        day_first = day_comes_first(row.cells["date"] for row in rows)
        for row in rows:
            _add(found, row, scale, day_first)
    return found


def _add(found: RatingsFile, row: SheetRow, scale: int, day_first: bool | None) -> None:
    cells = row.cells
    name, address, position, _, unread_position, marking, linked_id = read_location(row, "restaurant")
    mark, own_scale = _read_mark(cells["stars"])
    scale, place_id = own_scale or scale, cells["place_id"] or linked_id
    lowest = 1 if scale == 5 else 0
    stars = max(1.0, 5 * mark / scale) if mark is not None and lowest <= mark <= scale else 0
    if marking:
        found.pins += 1
    elif row.problem or not (name or place_id):
        found.remarks.append(f"{row.where}: {row.problem or 'no restaurant name'}")
    elif cells["stars"] and not stars:
        found.remarks.append(f"{row.where}: {name[:60]} has no rating from 1 to {scale} stars")
    else:
        day = read_day(cells["date"], day_first)
        rating = ImportedRating(name, stars, position, address, day, cells["note"], place_id, cells["town"])
        (found.ratings if stars else found.unrated).append(rating)
        if stars and scale != 5:
            found.rescaled_from.add(scale)
        if stars and day is None and cells["date"]:
            found.remarks.append(f'{row.where}: the date "{cells["date"][:30]}" is unclear; write it as 2025-03-31')
        if unread_position.strip("0., "):
            found.remarks.append(f'{row.where}: the position "{unread_position[:40]}" was not understood')


def _read_mark(cell: str) -> tuple[float | None, int | None]:
    """The mark, and its scale if it names one: from "4", "4,5", "4½", "8/10", "4 stars" or "★★★★☆"."""
    if re.fullmatch("[★⭐*☆\ufe0f]+", cell):
        return len(re.findall("[★⭐*]", cell)), 10 if len(cell.replace("\ufe0f", "")) == 10 else None
    match = _MARK.fullmatch(re.sub(" ?½| 1/2", ".5", cell[:40].lower().replace("%", "/100")))
    return (read_number(match[1]), int(match[2] or 0) or None) if match else (None, None)


def _scale(heading: str, rows: list[SheetRow]) -> int:
    """What the marks that name no scale are out of. On a scale of ten, the low ones would pass for good ones."""
    if stated := _SCALE_IN_HEADING.search(heading.lower()):
        return int((stated[1] or stated[2]).replace("ten", "10"))
    read = [_read_mark(row.cells["stars"]) for row in rows]
    marks, named = [mark for mark, scale in read if mark and not scale], {scale for _, scale in read if scale}
    # A workbook holds 80% as 0.8.
    above_five, off_scale = sum(5 < mark <= 10 for mark in marks), sum(not 1 <= mark <= 10 for mark in marks)
    if 3 * off_scale <= len(marks):
        if not above_five and named <= {5}:
            return 5
        if named == {10} or not marks or (above_five > 1 and 3 * above_five >= len(marks)):
            return 10
    raise UserError(
        f"The ratings in that file go up to {max(marks):g}. What are they out of? "
        "Send it again with the top mark, such as 5 or 10, or 1 for a workbook's percentages."
    )
