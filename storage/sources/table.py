"""Finding the table in a file: the row of headings under any title, and columns that are known by many names."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from core.columns import ColumnUse
from core.errors import UserError
from core.text import fold
from storage.sources.delimited import Record
from storage.sources.listing import one_line
from storage.sources.sheets import TITLE_ROWS, Sheet, read_sheets
from storage.sources.words import WORDS

_MOST_TITLES_OVER_A_LIST = 3
_MOST_COLUMNS = 200
_LONGEST_HEADING = 200
_FORMULA_GUARD = re.compile(r"^'(?=[-=+@\t\r]|\d+$)")
_FORM_HEADINGS = {"timestamp", "completiontime"}
_NEGATED = re.compile(r"^(no|not|non|without|lacks?)\b|\b(not|isnt|inaccessible|unsuitable|unfriendly)\b")
BULLET = re.compile(r"^\s*(([-*•◦–]|\d{1,3}[.)]|\[[ xX]?\])\s+)+")
_FIGURE = re.compile(r"[\d★⭐][\W\d½]*(?:stars?)?")
_SECTION = re.compile("#+ .*|.*:")
_SPILL = "more cells than headings; put quotes around text that holds a comma or a semicolon"


class Layout(NamedTuple):
    """The fields of a kind of table, and the headings that they go by."""

    headings: Mapping[str, str]
    """By field, as words.toml lists them."""
    required: tuple[str, ...]
    """The first is the name. If it is the only one, a plain list of names will do."""
    only_alike_tabs: bool = False
    """Whether to read only a workbook's fullest tab and those laid out like it, since another may well list people."""
    personal: tuple[str, ...] = ()
    """The fields for which a group's table may have a column for each person, so that the first will not do."""


class SheetRow(NamedTuple):
    """One row's cells, by field."""

    line: int
    where: str
    """Such as "Line 4" or "Lunch, row 4"."""
    cells: dict[str, str]
    """A field that the table lacks is empty, and so is one that says only "n/a" or the like."""
    problem: str
    """Why the cells cannot be trusted, if so."""
    headings: Mapping[str, str]
    """Of the fields that its sheet has, as written."""


def read_table(data: bytes, layout: Layout, chosen: str = "") -> tuple[list[SheetRow], ColumnUse]:
    """The rows of a file. `chosen` names columns: "name=Nimi, price=Hinta", or the name's heading alone."""
    finder = _HeaderFinder(layout, chosen)
    sheets = [_as_list(sheet) if _is_list(sheet) else sheet for sheet in read_sheets(data, finder.known_headings)]
    sheets = [table for sheet in sheets for table in finder.tables(sheet)]
    if not sheets:
        raise UserError(
            "That file has no rows that I can read. Send CSV, a workbook that is not zipped, a list of names, KML, "
            "or Google Takeout's zip or JSON."
        )
    every = [finder.header(sheet) for sheet in sheets]
    headers = [header for header in every if not finder.missing(header)]
    if headers and layout.only_alike_tabs and sheets[0].unit == "row":
        fullest = max((tab.fields.keys() for tab in headers), key=len)
        headers = [tab for tab in headers if tab.fields.keys() <= fullest and 2 * len(tab.fields) > len(fullest)]
    if is_plain := not headers:
        headers = [finder.plain_list(max(every, key=lambda header: len(header.fields)))]

    rows, used, ignored = [], dict[str, str](), dict[str, None]()
    for sheet, top, headings, fields in headers:
        # Of columns that fit equally well the first is taken, so from right to left it is another.
        for field, from_end in finder.fields(headings[::-1]).items():
            if field in layout.personal and fields.get(field) != len(headings) - 1 - from_end:
                raise UserError(
                    f'Several columns could be your {field}, such as "{_shown(headings[-1 - from_end])}". Which is it? '
                    f'Try again with the columns option set to "{field}=HEADING", or remove the others.'
                )
        unit = f"{_shown(sheet.name)}, {sheet.unit}" if len(sheets) > 1 else sheet.unit.capitalize()
        by_field = {field: headings[at] for field, at in fields.items()}
        records = [(line, cells) for line, cells in sheet.records if line > top and cells != headings]
        for line, cells in records:
            known = defaultdict(str, {field: _cell(cells, at) for field, at in fields.items()})
            problem = _SPILL if any(cells[len(headings) :]) else ""
            rows.append(SheetRow(line, f"{unit} {line}", known, problem, by_field))
        used |= {_shown(by_field[field]): field for field in sorted(fields, key=fields.__getitem__)}
        for at, heading in enumerate(headings[:_MOST_COLUMNS]):
            if at not in fields.values() and any(_cell(cells, at) for _, cells in records):
                ignored[_shown(heading) or f"column {at + 1}"] = None

    read = {header.sheet.name for header in headers}
    unread = [_shown(sheet.name) for sheet in sheets if sheet.name not in read]
    first_name = _shown(rows[0].cells[layout.required[0]]) if is_plain and rows else ""
    warning = max(header.sheet.encoding_warning for header in headers)
    return rows, ColumnUse(used, list(ignored), unread, first_name, warning)


class _Header(NamedTuple):
    """A sheet's row of headings, and the column of each field."""

    sheet: Sheet
    line: int
    cells: list[str]
    fields: dict[str, int]


class _HeaderFinder:
    """Finds a layout's headings in a sheet, or those that the user chose."""

    def __init__(self, layout: Layout, chosen: str) -> None:
        self._layout, self._name, self._chosen = layout, layout.required[0], dict[str, str]()
        fields = {"name": self._name} | {_key(field): field for field in layout.headings}
        for part in filter(str.strip, re.split(r"[,;](?=[\w -]+=)", chosen)):
            field, heading = part.split("=", 1) if "=" in part else ("name", part)
            if _key(field) not in fields:
                choices = ", ".join(layout.headings)
                raise UserError(f'There is no field called "{_shown(field)}". Choose from: {choices}.')
            self._chosen[fields[_key(field)]] = heading.strip()
        self._patterns = {
            field: _pattern(headings) for field, headings in layout.headings.items() if field not in self._chosen
        }

    def fields(self, cells: list[str]) -> dict[str, int]:
        """Where each field is. A column serves one field: the user's choice, or else the first that fits."""
        keys = {at: _key(cell) for at, cell in enumerate(cells[:_MOST_COLUMNS]) if 0 < len(cell) <= _LONGEST_HEADING}
        fields = {}
        for field, heading in self._chosen.items():
            if ranked := [(fold(cells[at]) != fold(heading), at) for at in keys if keys[at] == _key(heading)]:
                fields[field] = min(ranked)[1]
                del keys[fields[field]]
        if _FORM_HEADINGS.intersection(keys.values()):
            keys |= {at: "respondentname" for at, key in keys.items() if key == "name"}
        # "Yes" under "Not wheelchair accessible" means no, so such a column is named as ignored rather than misread.
        keys = {at: key for at, key in keys.items() if not _NEGATED.search(fold(cells[at].partition("(")[0]))}
        for field, pattern in self._patterns.items():
            if fits := [(match.lastindex, at) for at in keys if (match := pattern.fullmatch(keys[at]))]:
                fields[field] = min(fits)[1]
                del keys[fields[field]]
        return fields

    def known_headings(self, cells: list[str]) -> int:
        fields = self.fields(cells)
        return len(fields) if self._name in fields else 0

    def missing(self, header: _Header) -> list[str]:
        return [field for field in (*self._chosen, *self._layout.required) if field not in header.fields]

    def tables(self, sheet: Sheet) -> list[Sheet]:
        """Each table on the sheet as a sheet of its own, without the titles above the first.

        A row without figures begins a table if it has two signs of that, since a place may be called "Eatery".
        """
        header, parts, last_line, figures = self.header(sheet), [list[Record]()], -1, list[int]()
        for line, cells in sheet.records:
            own, signs = [at for at, cell in enumerate(cells) if _FIGURE.fullmatch(cell)], 0
            if _width(cells) > 1:
                if not own:
                    follows_gap = line > last_line + 1
                    has_words_under_figures = any(_cell(cells, at)[:1].isalpha() for at in figures)
                    heads_names = self.known_headings([_cell(cells, header.fields.get(self._name, 0))])
                    signs = follows_gap + has_words_under_figures + heads_names
                last_line, figures = line, own or figures
            if line == header.line or signs > 1:
                parts.append([])
                figures = []
            parts[-1].append((line, cells))
        return [
            sheet._replace(records=part, name=f"{sheet.name} table {number}" if len(parts) > 2 else sheet.name)
            for number, part in enumerate(parts[1:], 1)
        ]

    def header(self, sheet: Sheet) -> _Header:
        """The first row with several known headings, or else with one, or else the first that is no title."""
        headers, widest = [], 0
        for above, (line, cells) in enumerate(sheet.records[:TITLE_ROWS]):
            fields, width = self.fields(cells), _width(cells)
            # Under a row that is as wide, a lone "restaurant" or "vegan" is data, and "Restaurants" begins a section.
            is_under_titles = widest == 1 and above <= _MOST_TITLES_OVER_A_LIST and not cells[0].endswith("s")
            if width > widest or len(fields) > 1 or (fields and is_under_titles):
                headers.append(_Header(sheet, line, cells, fields))
            widest = max(widest, width)
        title_width = 1 if _is_wide(sheet) else 0
        best = max(
            (header for header in headers if _width(header.cells) > title_width),
            key=lambda header: (not self.missing(header), min(len(header.fields), 2)),
            default=_Header(sheet, 0, [], {}),
        )
        # A column headed "Restaurant" that holds only yes and no gives way to another that may hold the names.
        at = best.fields.get(self._name, _MOST_COLUMNS)
        below = {_cell(cells, at).lower() for line, cells in sheet.records if line > best.line}
        others = self.fields([*best.cells[:at], "", *best.cells[at + 1 :]])
        return best._replace(fields=others) if below.issubset(WORDS["ticks"]) and self._name in others else best

    def plain_list(self, header: _Header) -> _Header:
        """Every line as a name. Anything but such a list gets a question about its headings."""
        sheet = header.sheet
        if len(self._layout.required) > 1 or self._chosen or not _is_list(sheet):
            field, found = self.missing(header)[0], [_shown(cell) for cell in header.cells if cell][:25]
            raise UserError(
                f'No column is headed "{self._chosen.get(field, field)}". The headings are: {", ".join(found)}. '
                f'Which is the {field}? Try again with the columns option set to "{field}=HEADING", '
                "or put a row of headings on top."
            )
        return _Header(sheet, 0, [""], {self._name: 0})


def _pattern(headings: str) -> re.Pattern[str]:
    """A pattern with a group for each heading, so that a match tells how specific it is."""
    keys = re.sub(r"\s", "", headings.format_map(WORDS["names"])).replace("*", ".*")
    return re.compile("|".join(f"({key})" for key in keys.split(",")))


def _key(heading: str) -> str:
    """A heading as it is compared: folded, and without a hint in brackets such as "(1-5)"."""
    return fold(re.split(r"(?<=.)[(\[]", heading)[0]).replace(" ", "") or heading


def _cell(cells: list[str], at: int) -> str:
    """A row's cell in this column. It is empty if the row ends sooner, or it says only "n/a" or the like."""
    return "" if at >= len(cells) or cells[at].lower() in WORDS["nothing"] else _FORMULA_GUARD.sub("", cells[at])


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _is_wide(sheet: Sheet) -> bool:
    """Whether most rows have several cells."""
    return 2 * sum(_width(cells) > 1 for _, cells in sheet.records) > len(sheet.records)


def _is_list(sheet: Sheet) -> bool:
    return all(_width(cells) <= 1 for _, cells in sheet.records)


def _as_list(sheet: Sheet) -> Sheet:
    """The sheet as one column, without bullets or the headings of sections."""
    lines = ((line, "".join(cells)) for line, cells in sheet.records)
    return sheet._replace(records=[(at, [BULLET.sub("", text)]) for at, text in lines if not _SECTION.fullmatch(text)])


def _shown(text: str) -> str:
    return one_line(text[:60])
