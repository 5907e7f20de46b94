"""Turns a table of JSON lines or CSV into typed rows, counting those that cannot be read."""

import codecs
import csv
import io
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

import msgspec

from core.errors import UserError
from storage.importers.yelp.archives import Table

MAX_LINE_BYTES = 2**20
UNREADABLE = "unreadable"
SPREADSHEET_DAMAGE = "a spreadsheet damaged the ID (#NAME?)"

Row = TypeVar("Row", bound=msgspec.Struct)
_BAD_ROW = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_HEADER_SEARCH_LINES = 20
_TOLERATED_BAD_ROWS = 1000


def read_rows(table: Table, shape: type[Row], skipped: Counter[str]) -> Iterator[Row]:
    """A few bad rows are skipped. If most are bad the file is of another kind, and importing the rest would mislead."""
    rows: Iterator[Any] = _csv_rows(table) if table.is_csv else _lines(table)
    decode: Any = (
        partial(msgspec.convert, type=shape, strict=False)
        if table.is_csv
        else msgspec.json.Decoder(shape, strict=False).decode
    )
    good, bad, first_fault = 0, 0, ""
    for row in rows:
        try:
            yield decode(row)
            good += 1
        except _BAD_ROW as error:
            if table.is_csv or row.strip():
                bad += 1
                first_fault = first_fault or f"row {good + bad}: {error}"
                if bad > good + _TOLERATED_BAD_ROWS:
                    break
    if bad > good:
        form = "Yelp's columns" if table.is_csv else "one JSON object a line, in UTF-8"
        raise UserError(f"Most of {table.name} is unreadable ({first_fault}). It should have {form}.")
    skipped += Counter({UNREADABLE: bad})


def _lines(table: Table) -> Iterator[bytes]:
    if table.stream.peek(3).startswith(codecs.BOM_UTF8):
        table.stream.read(3)
    for line in iter(partial(table.stream.readline, MAX_LINE_BYTES + 1), b""):
        if len(line) > MAX_LINE_BYTES:
            raise UserError(f"{table.name} has a line longer than 1 MiB. Yelp's files have one record a line.")
        yield line


def _csv_rows(table: Table) -> Iterator[dict[str, Any]]:
    lines = (part for line in _lines(table) for part in io.StringIO(line.decode(), newline=""))
    try:
        header = next((line for line in islice(lines, _HEADER_SEARCH_LINES) if "business_id" in _column(line)), None)
        if header is None:
            raise UserError(f"{table.name} has no business_id column. Keep Yelp's names in its header row.")
        reader = csv.reader(chain([header], lines), delimiter=max(",;\t|", key=header.count))
        columns = [_column(name) for name in next(reader)]
        yield from filter(None, (_nested(columns, cells) for cells in reader))
    except UnicodeDecodeError:
        raise UserError(f"{table.name} is not UTF-8 text. Save it again as CSV UTF-8.") from None
    except csv.Error as error:
        raise UserError(f"{table.name} is not valid CSV ({error}). Look for a quote that is never closed.") from None


def _column(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())


def _nested(columns: list[str], cells: list[str]) -> dict[str, Any]:
    """Gather flattened columns such as `hours.Monday` back under `hours`."""
    row: dict[str, Any] = {}
    groups: dict[str, dict[str, str]] = {}
    for column, cell in zip(columns, map(str.strip, cells), strict=False):
        group, _, key = column.partition(".")
        if cell and key:
            groups.setdefault(group, {})[key] = cell
        elif cell:
            row[column] = cell
    return row | groups
