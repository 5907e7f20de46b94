"""Turns a table of JSON lines or CSV into typed rows, counting those that cannot be read."""

import codecs
import csv
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

import msgspec

from core.errors import UserError
from storage.sources.yelp.archives import Table

MAX_LINE_BYTES = 2**20
UNREADABLE = "unreadable"

Row = TypeVar("Row", bound=msgspec.Struct)
_DECIMAL_COLUMNS = ("latitude", "longitude", "stars")
_HEADER_SEARCH_LINES = 20
_TOLERATED_BAD_ROWS = 1000


def read_rows(table: Table, shape: type[Row], skipped: Counter[str]) -> Iterator[Row]:
    """The rows that can be read. If most cannot, the file is of another kind and importing the rest would mislead."""
    records: Iterator[Any] = _csv_records(table) if table.is_csv else _lines(table)
    from_json = msgspec.json.Decoder(shape, strict=False).decode
    decode = partial(msgspec.convert, type=shape, strict=False) if table.is_csv else from_json
    good, bad, first_error = 0, 0, ""
    for record in records:
        try:
            yield decode(record)
            good += 1
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            if table.is_csv or record.strip():
                bad, first_error = bad + 1, first_error or str(error)
            if bad > good + _TOLERATED_BAD_ROWS:
                break
    if bad > good:
        form = "Yelp's columns" if table.is_csv else "one JSON object a line, in UTF-8"
        raise UserError(f"Most of {table.name} is unreadable ({first_error}). It should have {form}.")
    skipped += Counter({UNREADABLE: bad})


def _lines(table: Table) -> Iterator[bytes]:
    if table.stream.peek(3).startswith(codecs.BOM_UTF8):
        table.stream.read(3)
    while line := table.stream.readline(MAX_LINE_BYTES + 1):
        if len(line) > MAX_LINE_BYTES:
            raise UserError(f"{table.name} has a line longer than 1 MiB. Yelp's files have one record a line.")
        yield line


def _csv_records(table: Table) -> Iterator[dict[str, Any]]:
    lines = (part.decode() for line in _lines(table) for part in line.splitlines(keepends=True))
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
            row[column] = cell.replace(",", ".") if column in _DECIMAL_COLUMNS else cell
    return row | groups
