"""Turns a table of JSON lines or CSV into typed rows, counting those that cannot be read."""

import codecs
import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import TypeVar

import msgspec

from core.errors import UserError
from storage.sources.delimited import SEPARATORS
from storage.sources.yelp.archives import DatasetFile

MAX_LINE_BYTES = 2**20

Row = TypeVar("Row", bound=msgspec.Struct)
_BAD_ROW = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_BLOCK_BYTES = 2**16
_DECIMAL_COLUMNS = ("latitude", "longitude", "stars")
_HEADER_SEARCH_LINES = 20
_TOLERATED_BAD_ROWS = 1000


def read_rows(table: DatasetFile, shape: type[Row], skipped: Counter[str]) -> Iterator[Row]:
    """The rows that can be read. If most cannot, the file is of another kind and importing the rest would mislead."""
    good, bad, first_error = 0, 0, ""
    decoder = msgspec.json.Decoder(shape, strict=False)
    for batch in _csv_records(table) if table.is_csv else _blocks(table):
        rows: list[Row] = []
        with suppress(*_BAD_ROW):  # A whole block in one call is several times as fast.
            rows = decoder.decode_lines(batch)
        for line in () if rows else filter(bytes.strip, batch.splitlines()):
            try:
                rows.append(decoder.decode(line))
            except _BAD_ROW as error:
                bad, first_error = bad + 1, first_error or str(error)
        good += len(rows)
        if bad > good + _TOLERATED_BAD_ROWS:
            break
        yield from rows
    if bad > good:
        form = "Yelp's columns" if table.is_csv else "one JSON object a line, in UTF-8"
        raise UserError(f"Most of {table.name} is unreadable ({first_error}). It should have {form}.")
    skipped[f"unreadable {table.kind} rows"] = bad


def _blocks(table: DatasetFile) -> Iterator[bytes]:
    """Runs of whole lines."""
    while block := table.stream.read(_BLOCK_BYTES):
        rest = table.stream.readline(MAX_LINE_BYTES + 1)
        if len(block.rpartition(b"\n")[2]) + len(rest) > MAX_LINE_BYTES:
            raise UserError(f"{table.name} has a line longer than 1 MiB. Yelp's files have one record a line.")
        yield block.removeprefix(codecs.BOM_UTF8) + rest


def _csv_records(table: DatasetFile) -> Iterator[bytes]:
    """Each row as a line of JSON, with flattened columns such as `hours.Monday` gathered back under `hours`."""
    lines = (line.decode() for block in _blocks(table) for line in block.splitlines(keepends=True))
    try:
        header = next((line for line in islice(lines, _HEADER_SEARCH_LINES) if "business_id" in _column(line)), None)
        if header is None:
            raise UserError(f"{table.name} has no business_id column. Keep Yelp's names in its header row.")
        reader = csv.reader(chain([header], lines), delimiter=max(SEPARATORS, key=header.count))
        columns = [_column(name) for name in next(reader)]
        for cells in reader:
            row, groups = {}, defaultdict[str, dict[str, str]](dict)
            for column, cell in zip(columns, map(str.strip, cells), strict=False):
                group, _, key = column.partition(".")
                if cell and key:
                    groups[group][key] = cell
                elif cell:
                    row[column] = cell.replace(",", ".") if column in _DECIMAL_COLUMNS else cell
            if row:
                yield msgspec.json.encode(row | groups)
    except (UnicodeDecodeError, csv.Error) as error:
        raise UserError(
            f"{table.name} is not valid CSV in UTF-8 ({error}). "
            "Save it as CSV UTF-8, and look for a quote that is never closed."
        ) from None


def _column(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())
