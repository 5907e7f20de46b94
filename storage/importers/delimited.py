"""Splitting CSV text into records, such that a stray quotation mark costs no row."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from core.errors import UserError

MAX_LINE = 20_000
SEPARATORS = ",;\t|"

Record = tuple[int, list[str]]
"""The line where it begins, and its cells."""

_LINES_A_RECORD = 200
_LINE = re.compile(r".*\n|.+")
# Empty rows, and the fence of a table that was pasted from chat.
_FILLER = re.compile(r'(?:[\s,;|]+|""|```.*)*+')


def read_records(text: str, separator: str) -> Iterator[Record]:
    """The rows that are not empty. Lines must end in a bare line feed."""
    at, line = 0, 1
    while (filler := _FILLER.match(text, at)) and filler.end() < len(text):
        start = max(at, text.rfind("\n", at, filler.end()) + 1)
        line += text.count("\n", at, start)
        cells, lines = _record(islice(_lines(text, start), _LINES_A_RECORD), separator)
        yield line, [cell.strip() for cell in cells]
        at, line = start + sum(map(len, lines)), line + len(lines)


def _lines(text: str, start: int) -> Iterator[str]:
    for line in _LINE.finditer(text, start):
        if len(line[0].removesuffix("\n")) > MAX_LINE:
            raise UserError(f"That file has a line of over {MAX_LINE:,} characters. Check that it is a table.")
        yield line[0]


def _record(lines: Iterator[str], separator: str) -> tuple[list[str], list[str]]:
    """The cells of the first record, and the lines that it takes up."""
    taken: list[str] = []

    def taking() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    with suppress(csv.Error):
        cells = next(csv.reader(taking(), delimiter=separator, skipinitialspace=True, strict=True))
        # Two stray marks can pair up around lines that are each a whole row.
        swallows_rows = min(len(taken), len(cells)) > 2 and all(
            len(_loose_cells(line, separator)) == len(cells) for line in taken
        )
        if not swallows_rows:
            return cells, taken
    return _loose_cells(taken[0], separator), taken[:1]


def _loose_cells(line: str, separator: str) -> list[str]:
    """Quotation marks count only where a pair of them wraps a whole cell."""
    end = re.escape(separator)
    inside = rf'(?:[^"]|""|(?<!{end})"(?! *(?:{end}|$)))*+'
    cell = rf'{end} *(?:"({inside})" *(?={end}|$)|([^{end}]*))'
    return [
        quoted.replace('""', '"') or (bare.removeprefix('"') if bare.count('"') == 1 else bare)
        for quoted, bare in re.findall(cell, separator + line.removesuffix("\n"))
    ]
