"""The lines of pasted text, with or without Markdown."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

from storage.sources.menu_documents.grids import day_columns, with_ticks_in_words
from storage.sources.menu_documents.lines import HEADING, Line

_HEADING = re.compile(r"#+ +(.+)|(?!(?i:ingredients|allergens|contains):)([^:]+):|[-=*]{2,} +(.+?) +[-=*]{2,}")
_CELL_BORDER = re.compile(r" *[\t|] *| {2,}")
_EMPHASIS = re.compile(r"(\*\*|__|^\*(?=[^*]+\*$))(?=[^\s_])([^*_]{1,200})\1")


def text_lines(text: str) -> list[Line]:
    lines, gap = list[Line](), 0
    bullet = "* " if len(re.findall(r"(?m)^\* ", text)) > 2 else ""  # One or two are footnotes.
    if re.search(r"(?m)[^#\s] ?#(?!\w)", text):  # Where dishes have this sign, a sentence after it is their footnote.
        text = re.sub(r"(?m)^# (?=[a-z]|\S+ \S+ \S|Contains)", "#", text)
    for written in _without_grids(unicodedata.normalize("NFC", text).splitlines()):
        written = written.replace("\xa0", " ").strip(" \t|\ufeff")
        written = _EMPHASIS.sub("\\2\t", written).removeprefix(bullet).strip()
        if not any(map(str.isalnum, written)):
            gap = 1
            continue
        if heading := _HEADING.fullmatch(written):
            lines.append(Line(heading[heading.lastindex or 0], HEADING, 1.5, gap))
        else:
            lines.append(Line(written, gap=gap))
        gap = 0
    return lines


def _without_grids(lines: list[str]) -> Iterator[str]:
    """The lines, with an allergen grid's ticks in words, and each grid of a week's dishes a day at a time."""
    rows = [re.split(r"[\t|;]|,(?! |(?<=\d,)\d)", line.removeprefix("|")) for line in lines]
    for number, worded in enumerate(with_ticks_in_words(rows)):
        if worded != rows[number]:
            lines[number] = "\t".join(worded)
    for _, run in groupby(lines, lambda line: bool(_CELL_BORDER.search(line.strip(" |"))) or not line.strip()):
        written = list(run)
        cells = [_CELL_BORDER.split(line.strip(" ").strip("|")) for line in written if line.strip()]
        if days := day_columns(cells):
            yield from (line for day, *dishes in days for line in (f"# {day}", *dishes))
        else:
            yield from written
