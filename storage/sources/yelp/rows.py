"""Turns a table of JSON lines or CSV into typed rows, counting those that cannot be read."""

import codecs
import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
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
_DECIMAL_COLUMNS = ("latitude", "longitude", "stars")
_HEADER_SEARCH_LINES = 20
_TOLERATED_BAD_ROWS = 1000
_BLOCK_BYTES = 2**16
_CSV_BATCH_ROWS = 100


def read_batches(table: Table, shape: type[Row], skipped: Counter[str]) -> Iterator[list[Row]]:
    """A few bad rows are skipped. If most are bad the file is of another kind, and importing the rest would mislead."""
    faults = _Faults()
    good = 0
    for batch in _csv_batches(table, shape, faults) if table.is_csv else _json_batches(table, shape, faults):
        good += len(batch)
        if faults.count > good + _TOLERATED_BAD_ROWS:
            break
        yield batch
    if faults.count > good:
        form = "Yelp's columns" if table.is_csv else "one JSON object a line, in UTF-8"
        raise UserError(f"Most of {table.name} is unreadable ({faults.first}). It should have {form}.")
    skipped += Counter({UNREADABLE: faults.count})


@dataclass
class _Faults:
    count: int = 0
    first: str = ""

    def sift(self, decode: Callable[[Any], Row], records: Iterable[Any]) -> list[Row]:
        rows = []
        for record in records:
            try:
                rows.append(decode(record))
            except _BAD_ROW as error:
                self.count += 1
                self.first = self.first or str(error)
        return rows


def _json_batches(table: Table, shape: type[Row], faults: _Faults) -> Iterator[list[Row]]:
    decoder = msgspec.json.Decoder(shape, strict=False)
    for block in _blocks(table):
        try:
            batch = decoder.decode_lines(block)
        except _BAD_ROW:
            batch = faults.sift(decoder.decode, filter(bytes.strip, block.splitlines()))
        yield batch


def _csv_batches(table: Table, shape: type[Row], faults: _Faults) -> Iterator[list[Row]]:
    records = _csv_records(table)
    while batch := list(islice(records, _CSV_BATCH_ROWS)):
        yield faults.sift(partial(msgspec.convert, type=shape, strict=False), batch)


def _blocks(table: Table) -> Iterator[bytes]:
    """Runs of whole lines."""
    if table.stream.peek(3).startswith(codecs.BOM_UTF8):
        table.stream.read(3)
    while block := table.stream.read(_BLOCK_BYTES):
        begun = len(block) - block.rfind(b"\n") - 1
        rest = table.stream.readline(MAX_LINE_BYTES + 1)
        if begun + len(rest) > MAX_LINE_BYTES:
            raise UserError(f"{table.name} has a line longer than 1 MiB. Yelp's files have one record a line.")
        yield block + rest


def _csv_records(table: Table) -> Iterator[dict[str, Any]]:
    lines = (line for block in _blocks(table) for line in io.StringIO(block.decode(), newline=""))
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
