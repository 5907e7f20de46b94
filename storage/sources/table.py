"""Finding the table in a file: the row of headings under any title, and columns that are known by many names."""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from core.errors import UserError
from core.text import fold
from storage.sources.listing import ColumnUse, one_line
from storage.sources.sheets import MAX_ROWS, TITLE_ROWS, Sheet, read_sheets, too_many_rows

_MOST_TITLES_OVER_A_LIST = 3
_MOST_COLUMNS = 200
_LONGEST_HEADING = 200
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@\t\r]|\d+$)")
_FORM_HEADINGS = {"timestamp", "completiontime"}
_NEGATED = re.compile(r"^(no|not|non|without|lacks?)\b|\b(not|isnt|inaccessible|unsuitable|unfriendly)\b")
_TICKS = {"", "yes", "no", "y", "n", "x", "true", "false", "0", "1", "✓"}
_BULLET = re.compile(r"^([-*•–]|\d{1,3}[.)]) +(\[[ xX]?\] +)?")


class Layout(NamedTuple):
    """The fields of a kind of table, and the headings that they go by."""

    headings: Mapping[str, str]
    """Each field's headings, separated by commas, the most specific first. `*` stands for any text."""
    required: tuple[str, ...]
    """The first is the name. If it is the only one, a plain list of names will do."""
    instead_of_name: str = ""
    """A field that makes the name optional."""


class Row(NamedTuple):
    """One row's cells, by field."""

    line: int
    where: str
    """Such as "Line 4" or "Lunch, row 4"."""
    cells: dict[str, str]
    """Has every field; one that the table lacks is empty."""
    problem: str
    """Why the cells cannot be trusted, if so."""
    headings: Mapping[str, str]
    """Of the fields that its sheet has, as written."""


class Table(NamedTuple):
    """A file's rows, and which columns they came from."""

    rows: list[Row]
    columns: ColumnUse


def read_table(data: bytes, layout: Layout, chosen: str = "") -> Table:
    """The rows of a file. `chosen` names columns: "name=Nimi, price=Hinta", or the name's heading alone."""
    finder = _HeaderFinder(layout, _read_choices(chosen, layout))
    sheets = read_sheets(data, lambda cells: len(finder.fields(cells)))
    if not sheets:
        raise UserError("That file has no rows. Send a spreadsheet, a list of names or an export from Google Maps.")
    every = [finder.header(sheet) for sheet in sheets]
    headers = _worth_reading([header for header in every if not finder.missing(header)])
    if is_plain := not headers:
        headers = [finder.plain_list(max(every, key=lambda header: len(header.fields)))]
    rows = [row for header in headers for row in header.rows(layout, named=len(sheets) > 1)]
    if len(rows) > MAX_ROWS:
        raise too_many_rows()
    first_name = _shown(rows[0].cells[layout.required[0]]) if is_plain and rows else ""
    return Table(rows, _column_use(headers, sheets, first_name))


class _Header(NamedTuple):
    """A sheet's row of headings, and the column of each field."""

    sheet: Sheet
    line: int
    cells: list[str]
    fields: dict[str, int]

    def rows(self, layout: Layout, named: bool) -> list[Row]:
        sheet, empty = self.sheet, dict.fromkeys(layout.headings, "")
        unit = f"{_shown(sheet.name)}, {sheet.unit}" if named else sheet.unit.capitalize()
        headings = {field: self.cells[at] for field, at in self.fields.items()}
        spill = f'more cells than headings; put quotes around text that holds "{sheet.separator}"'
        return [
            Row(
                line,
                f"{unit} {line}",
                empty | {key: _FORMULA_GUARD.sub("", cells[at]) for key, at in self.fields.items() if at < len(cells)},
                spill if any(cells[len(self.cells) :]) else "",
                headings,
            )
            for line, cells in sheet.records
            if line > self.line and cells != self.cells
        ]


class _HeaderFinder:
    """Finds a layout's headings in a sheet."""

    def __init__(self, layout: Layout, chosen: Mapping[str, str]) -> None:
        self._layout, self._chosen = layout, chosen
        self._patterns = {
            field: re.compile("|".join(f"({one.replace('*', '.*')})" for one in headings.replace(" ", "").split(",")))
            for field, headings in layout.headings.items()
            if field not in chosen
        }

    def fields(self, cells: list[str]) -> dict[str, int]:
        """Where each field is. A column serves one field: the user's choice, or else the first that fits."""
        free = {at: cell for at, cell in enumerate(cells[:_MOST_COLUMNS]) if 0 < len(cell) <= _LONGEST_HEADING}
        keys, fields = {at: _key(cell) for at, cell in free.items()}, {}
        for field, heading in self._chosen.items():
            if ranked := [(cell != heading, at) for at, cell in free.items() if keys[at] == _key(heading)]:
                fields[field] = min(ranked)[1]
                del free[fields[field]]
        if _FORM_HEADINGS.intersection(keys.values()):
            keys |= {at: "respondentname" for at, key in keys.items() if key == "name"}
        # "Yes" under "Not wheelchair accessible" means no, so such a column is named as ignored rather than misread.
        free = {at: cell for at, cell in free.items() if not _NEGATED.search(fold(cell.partition("(")[0]))}
        for field, pattern in self._patterns.items():
            if fits := [(match.lastindex, at) for at in free if (match := pattern.fullmatch(keys[at]))]:
                fields[field] = min(fits)[1]
                del free[fields[field]]
        return fields

    def missing(self, header: _Header) -> list[str]:
        has = set(header.fields)
        if self._layout.instead_of_name in has:
            has.add(self._layout.required[0])
        return [field for field in (*self._chosen, *self._layout.required) if field not in has]

    def header(self, sheet: Sheet) -> _Header:
        """The row with the most known headings or, if none has any, the first that is no title."""
        headers, widest = [], 0
        for above, (line, cells) in enumerate(sheet.records[:TITLE_ROWS]):
            fields, width = self.fields(cells), _width(cells)
            # Under a row that is as wide, a lone "restaurant" or "vegan" is data.
            if width > widest or len(fields) > 1 or (widest == 1 and fields and above <= _MOST_TITLES_OVER_A_LIST):
                headers.append(_Header(sheet, line, cells, fields))
            widest = max(widest, width)
        titles = min(widest - 1, 1) if _is_wide(sheet) else 0
        best = max(
            [header for header in headers if _width(header.cells) > titles] or [_Header(sheet, 0, [], {})],
            key=lambda header: (not self.missing(header), len(header.fields)),
        )
        return self._without_ticks_for_names(best)

    def _without_ticks_for_names(self, header: _Header) -> _Header:
        """The header with another name column, if the one headed "Restaurant" holds only yes and no."""
        if (at := header.fields.get(self._layout.required[0])) is None:
            return header
        below = {cells[at].lower() for line, cells in header.sheet.records if line > header.line and at < len(cells)}
        others = self.fields([*header.cells[:at], "", *header.cells[at + 1 :]])
        return header._replace(fields=others) if below <= _TICKS and self._layout.required[0] in others else header

    def plain_list(self, header: _Header) -> _Header:
        """Every line as a name. Anything but such a list gets a question about its headings."""
        sheet, (name, *others) = header.sheet, self._layout.required
        if others or self._chosen or _is_wide(sheet):
            field, found = self.missing(header)[0], [_shown(cell) for cell in header.cells if cell][:25]
            raise UserError(
                f'No column is headed "{self._chosen.get(field, field)}". The headings are: {", ".join(found)}. '
                f'Which is the {field}? Try again with the columns option set to "{field}=HEADING", '
                "or put a row of headings on top."
            )
        lines = ((line, f"{sheet.separator} ".join(filter(None, cells))) for line, cells in sheet.records)
        names = [(line, [_BULLET.sub("", text)]) for line, text in lines if not re.fullmatch("#+ .*|.*:", text)]
        return _Header(sheet._replace(records=names), 0, [""], {name: 0})


def _read_choices(text: str, layout: Layout) -> dict[str, str]:
    fields = {"name": layout.required[0]} | {_key(field): field for field in layout.headings}
    choices = {}
    for part in filter(str.strip, re.split(r"[,;](?=[\w -]+=)", text)):
        field, heading = part.split("=", 1) if "=" in part else ("name", part)
        if _key(field) not in fields:
            raise UserError(f'There is no field called "{_shown(field)}". Choose from: {", ".join(layout.headings)}.')
        choices[fields[_key(field)]] = heading.strip()
    return choices


def _worth_reading(headers: list[_Header]) -> list[_Header]:
    """Each file's sheet with the most fields, and those laid out like it. Another tab may well list people."""
    chosen = []
    for _, group in groupby(headers, key=lambda header: header.sheet.file):
        tabs = list(group)
        fullest = max((tab.fields.keys() for tab in tabs), key=len)
        chosen += [tab for tab in tabs if tab.fields.keys() <= fullest and 2 * len(tab.fields) > len(fullest)]
    return chosen


def _column_use(headers: list[_Header], sheets: list[Sheet], first_name: str) -> ColumnUse:
    used, ignored = dict[str, str](), list[str]()
    for header in headers:
        fields = {at: field for field, at in header.fields.items()}
        used |= {_shown(header.cells[at]): fields[at] for at in sorted(fields)}
        filled = {
            at for line, cells in header.sheet.records if line >= header.line for at, cell in enumerate(cells) if cell
        }
        unused = filled - fields.keys()
        ignored += [_shown(cell) or f"column {at + 1}" for at, cell in enumerate(header.cells) if at in unused]
    read = {header.sheet.name for header in headers}
    unread = [_shown(sheet.name) for sheet in sheets if sheet.name not in read]
    warning = max(header.sheet.encoding_warning for header in headers)
    return ColumnUse(used, list(dict.fromkeys(ignored)), unread, first_name, warning)


def _key(heading: str) -> str:
    """A heading as it is compared: folded, and without a hint in brackets such as "(1-5)"."""
    return fold(re.split(r"(?<=.)[(\[]", heading)[0]).replace(" ", "") or heading


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _is_wide(sheet: Sheet) -> bool:
    """Whether most rows have several cells. In a plain list, only the odd name holds a comma."""
    width = len if sheet.separator else _width
    return 2 * sum(width(cells) > 1 for _, cells in sheet.records) > len(sheet.records)


def _shown(text: str) -> str:
    return one_line(text[:60])
