"""Splitting CSV text into records, such that a stray quotation mark costs no row."""

import csv
import re
from collections.abc import Iterator

from core.errors import UserError

MAX_LINE = 20_000
MAX_LINES = 200_000
SEPARATORS = ",;\t|"

Record = tuple[int, list[str]]
"""The line where it begins, and its cells."""

_LINES_A_RECORD = 200
_MOST_REREAD = 100_000
# An empty row, or the rule or the fence of a table that was pasted from chat.
_FILLER = re.compile(r'(?:[\s,;|:-]|"")*+|\s*```.*\s*')


def split_lines(text: str) -> list[str]:
    """The lines, without the empty rows that a spreadsheet may write at the end. They must end in a bare line feed."""
    end = text.find("\n", len(text.rstrip(" \n" + SEPARATORS)))
    lines = text[: end + 1 or None].split("\n", MAX_LINES)
    if len(lines) > MAX_LINES or max(map(len, lines)) > MAX_LINE:
        raise UserError(
            f"That file has a line of over {MAX_LINE:,} characters, or over {MAX_LINES:,} lines. "
            "Check that it is a table."
        )
    return [line + "\n" for line in lines]


def read_records(lines: list[str], separator: str) -> Iterator[Record]:
    """The rows that are not empty. One with a stray quotation mark is taken to end with its line."""
    end = reread = 0
    for at, line in enumerate(lines):
        if at < end or _FILLER.fullmatch(line):
            continue
        reader = csv.reader(lines[at : at + _LINES_A_RECORD], delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
            end = at + reader.line_num
            # Two stray marks can pair up around lines that are each a whole row.
            widths = (len(_loose_cells(one, separator)) for one in lines[at:end])
            if min(reader.line_num, len(cells)) > 2 and set(widths) == {len(cells)}:
                raise csv.Error
        except csv.Error:
            cells, end, reread = _loose_cells(line, separator), at, reread + reader.line_num
        if reread > _MOST_REREAD:
            raise UserError(f"Up to line {at + 1}, too many quotation marks are never closed. Save the file again.")
        yield at + 1, [cell.strip() for cell in cells]


def _loose_cells(line: str, separator: str) -> list[str]:
    """A line's cells, where quotation marks count only if a pair of them wraps a whole cell."""
    end = re.escape(separator)
    cell = rf'{end} *(?:"((?:[^"]|""|(?<!{end})"(?! *(?:{end}|$)))*+)" *(?={end}|$)|([^{end}]*))'
    return [
        quoted.replace('""', '"') or (bare.removeprefix('"') if bare.count('"') == 1 else bare)
        for quoted, bare in re.findall(cell, separator + line.removesuffix("\n"))
    ]
