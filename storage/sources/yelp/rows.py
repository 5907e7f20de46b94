"""Turns a table of JSON lines or CSV into typed rows, counting those that cannot be read."""

import codecs
import csv
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

import msgspec

from core.errors import UserError
from storage.sources.yelp.archives import Table

MAX_LINE_BYTES = 2**20
UNREADABLE = "unreadable"

Row = TypeVar("Row", bound=msgspec.Struct)
_BAD_ROW = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_BLOCK_BYTES = 2**16
_DECIMAL_COLUMNS = ("latitude", "longitude", "stars")
_HEADER_SEARCH_LINES = 20
_TOLERATED_BAD_ROWS = 1000


def read_rows(table: Table, shape: type[Row], skipped: Counter[str]) -> Iterator[Row]:
    """The rows that can be read. If most cannot, the file is of another kind and importing the rest would mislead."""
    good, bad, first_error = 0, 0, ""
    for rows, errors in _csv_batches(table, shape) if table.is_csv else _json_batches(table, shape):
        good, bad = good + len(rows), bad + len(errors)
        if errors and not first_error:
            first_error = errors[0]
        if bad > good + _TOLERATED_BAD_ROWS:
            break
        yield from rows
    if bad > good:
        form = "Yelp's columns" if table.is_csv else "one JSON object a line, in UTF-8"
        raise UserError(f"Most of {table.name} is unreadable ({first_error}). It should have {form}.")
    skipped += Counter({UNREADABLE: bad})


def _json_batches(table: Table, shape: type[Row]) -> Iterator[tuple[list[Row], list[str]]]:
    """Rows and errors. The import-speed target needs a whole block decoded in one call."""
    decoder = msgspec.json.Decoder(shape, strict=False)
    for block in _blocks(table):
        try:
            yield decoder.decode_lines(block), []
        except _BAD_ROW:
            yield _decode_each(decoder.decode, filter(bytes.strip, block.splitlines()))


def _csv_batches(table: Table, shape: type[Row]) -> Iterator[tuple[list[Row], list[str]]]:
    convert = partial(msgspec.convert, type=shape, strict=False)
    return (_decode_each(convert, [record]) for record in _csv_records(table))


def _decode_each(decode: Callable[[Any], Row], records: Iterable[Any]) -> tuple[list[Row], list[str]]:
    rows, errors = [], []
    for record in records:
        try:
            rows.append(decode(record))
        except _BAD_ROW as error:
            errors.append(str(error))
    return rows, errors


def _blocks(table: Table) -> Iterator[bytes]:
    """Runs of whole lines."""
    if table.stream.peek(3).startswith(codecs.BOM_UTF8):
        table.stream.read(3)
    while block := table.stream.read(_BLOCK_BYTES):
        rest = table.stream.readline(MAX_LINE_BYTES + 1)
        if len(block.rpartition(b"\n")[2]) + len(rest) > MAX_LINE_BYTES:
            raise UserError(f"{table.name} has a line longer than 1 MiB. Yelp's files have one record a line.")
        yield block + rest


def _csv_records(table: Table) -> Iterator[dict[str, Any]]:
    lines = (line.decode() for block in _blocks(table) for line in block.splitlines(keepends=True))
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
