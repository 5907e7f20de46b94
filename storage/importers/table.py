"""Tables as spreadsheets save them: any common separator, a title above the header, and columns known by many names."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from core.errors import UserError
from core.geo import Point
from core.text import fold

MAX_BYTES = 5 * 2**20
MAX_ROWS = 20_000
MAX_LINE = 20_000

_TITLE_ROWS = 30
_SAVE_AS = 'Save it as "CSV UTF-8" and try again.'
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@\t\r]|\d+$)")
_NUMBER = re.compile(r"[-+]?(\d{1,20}(\.\d*)?|\.\d+)([eE][-+]?\d\d?)?")
_NOTHING = {"-", "–", "—", "?", "n/a", "#n/a", "na", "null", "unknown"}

Columns = Mapping[str, str]
"""Each field's headings, separated by commas, the most telling first."""

POSITION_COLUMNS = {"lat": "lat, latitude", "lon": "lon, lng, long, longitude"}


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """Has every field; one that the table lacks is empty."""
    problem: str
    """Why the cells cannot be trusted, if so."""


def decode(data: bytes) -> str:
    if len(data) > MAX_BYTES:
        raise UserError(f"That file is over {MAX_BYTES >> 20} MB. Split it and try again.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UserError(f"That is an Excel workbook or a zip archive. Unpack an archive. For a workbook: {_SAVE_AS}")
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return data.decode("utf-8-sig")
    raise UserError(f"That file is not UTF-8 text. {_SAVE_AS}")


def read_table(data: bytes, columns: Columns, required: Sequence[str]) -> list[Row]:
    text = decode(data)
    if any(len(line) > MAX_LINE for line in io.StringIO(text, newline="")):
        raise UserError(f"That file has a line of over {MAX_LINE:,} characters. Check that it is a CSV table.")
    header = max(_possible_headers(text, columns), key=lambda header: len(header.fields), default=None)
    if header is None:
        raise UserError("That file has no rows. Check that it is a CSV table.")
    if missing := [field for field in required if field not in header.fields]:
        raise UserError(f'No column is headed "{missing[0]}". Put a row of headings on top: {", ".join(columns)}.')
    records = (record for record in _records(text, header.separator) if record[0] > header.line)
    rows = [header.read(line, cells, columns) for line, cells in islice(records, MAX_ROWS + 1) if cells != header.cells]
    if next(records, None) or len(rows) > MAX_ROWS:
        raise UserError(f"That file has over {MAX_ROWS:,} rows. Split it and try again.")
    return rows


class _Header(NamedTuple):
    separator: str
    line: int
    cells: list[str]
    fields: dict[str, int]

    def read(self, line: int, cells: list[str], columns: Columns) -> Row:
        found = {field: _FORMULA_GUARD.sub("", cells[at]) for field, at in self.fields.items() if at < len(cells)}
        spills = any(cells[len(self.cells) :])
        problem = f'more cells than headings; put quotes around text that holds "{self.separator}"' if spills else ""
        return Row(line, dict.fromkeys(columns, "") | found, problem)


def _possible_headers(text: str, columns: Columns) -> Iterator[_Header]:
    for separator in ",;\t|":
        with suppress(UserError):  # Quotes look misplaced under the wrong separator.
            for line, cells in islice(_records(text, separator), _TITLE_ROWS):
                yield _Header(separator, line, cells, _fields(cells, columns))


def _fields(cells: list[str], columns: Columns) -> dict[str, int]:
    """Where each field is. A hint in brackets, as in "Stars (1-5)", is no part of a heading."""
    headings = [fold(re.split(r"[(\[]", cell)[0]).replace(" ", "") for cell in cells]
    fields = {}
    for field, synonyms in columns.items():
        if found := [name for name in synonyms.replace(" ", "").split(",") if name in headings]:
            fields[field] = headings.index(found[0])
    return fields


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows, each with the line where it begins, but not empty ones or the fence of a table pasted from chat."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]) and not cells[0].startswith("```"):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise UserError(f"Line {line} has a quotation mark that is misplaced or never closed. Fix that line.") from None


def is_blank(cell: str) -> bool:
    return not cell or cell.lower() in _NOTHING


def read_number(cell: str) -> float | None:
    """With a decimal point or a decimal comma. No column here holds thousands."""
    plain = unicodedata.normalize("NFKC", cell).strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")
    return float(plain) if _NUMBER.fullmatch(plain) else None


def read_position(lat_cell: str, lon_cell: str) -> Point | None:
    lat, lon = (read_number(cell.removesuffix("°")) for cell in (lat_cell, lon_cell))
    if lat is None or lon is None or abs(lat) > 90 or abs(lon) > 180 or lat == lon == 0:
        return None
    return Point(lat, lon)
