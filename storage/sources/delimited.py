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
_MOST_REREAD = 5_000_000
_LINE = re.compile(r".*\n|.+")
# Empty rows, and the fence of a table that was pasted from chat.
_FILLER = re.compile(r'(?:[\s,;|]+|""|```.*)*+')


def read_records(text: str, separator: str) -> Iterator[Record]:
    """The rows that are not empty. Lines must end in a bare line feed."""
    at, line, reread = 0, 1, 0
    while (filler := _FILLER.match(text, at)) and filler.end() < len(text):
        start = max(at, text.rfind("\n", at, filler.end()) + 1)
        line += text.count("\n", at, start)
        cells, lines = _quoted_record(islice(_lines(text, start), _LINES_A_RECORD), separator)
        if cells is None:
            if (reread := reread + sum(map(len, lines[1:]))) > _MOST_REREAD:
                raise UserError(f"Up to line {line}, too many quotation marks are never closed. Save the file again.")
            cells, lines = _loose_cells(lines[0], separator), lines[:1]
        yield line, [cell.strip() for cell in cells]
        at, line = start + sum(map(len, lines)), line + len(lines)


def _lines(text: str, start: int) -> Iterator[str]:
    for line in _LINE.finditer(text, start):
        if len(line[0].removesuffix("\n")) > MAX_LINE:
            raise UserError(f"That file has a line of over {MAX_LINE:,} characters. Check that it is a table.")
        yield line[0]


def _quoted_record(lines: Iterator[str], separator: str) -> tuple[list[str] | None, list[str]]:
    """The cells of the first record, or None if a quotation mark is astray; and the lines that were read."""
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
    return None, taken


def _loose_cells(line: str, separator: str) -> list[str]:
    """Quotation marks count only where a pair of them wraps a whole cell."""
    end = re.escape(separator)
    inside = rf'(?:[^"]|""|(?<!{end})"(?! *(?:{end}|$)))*+'
    cell = rf'{end} *(?:"({inside})" *(?={end}|$)|([^{end}]*))'
    return [
        quoted.replace('""', '"') or (bare.removeprefix('"') if bare.count('"') == 1 else bare)
        for quoted, bare in re.findall(cell, separator + line.removesuffix("\n"))
    ]
