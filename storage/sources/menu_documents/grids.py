"""Tables that are not read row by row: a column for each day of the week, or for each allergen or diet.

A cell is text, or a page's HTML.
"""

import html
import re
from collections.abc import Iterator, Sequence

from core.text import fold
from storage.sources.menu_documents.prices import is_only_prices
from storage.sources.menu_documents.words import ALLERGENS, DAYS, mentions_food

Grid = Sequence[Sequence[str]]

_TAG = re.compile(r"""<[^<>]*?\balt="([^"]*)"[^<>]*>|<[^<>]*>""")
_TICK = re.compile(r"(?i)[✓✔✅☑●•]\ufe0f?|y|yes|ja|oui|s[ií]")
_BLANK = re.compile(r"(?i)[-–—:]*|[0n]|no|nein|non")
_DIET_COLUMN = re.compile(r"vegan|vegetarian|\w+ free")


def _text(cell: str) -> str:
    """A cell's words, with its images' own."""
    return html.unescape(_TAG.sub(r" \1 ", cell)).strip().strip('"')


def day_columns(rows: Grid) -> list[list[str]]:
    """Return each day's cells from its name down, or nothing if no row names days."""
    for top, header in enumerate(rows[:3]):
        days = [at for at, cell in enumerate(header) if DAYS.start(fold(_text(cell)))]
        if len(days) < 2:
            continue
        columns = [[_text(header[at])] for at in days]
        for row in rows[top + 1 :]:
            # Text may have no cell above the rows' own labels, and none above a price for all of the days.
            ends_in_price = [is_only_prices(_text(cell)) for cell in row[-2:]] == [False, True]
            shift = len(row) > max(len(header), days[-1] + 1 + ends_in_price)
            prices = [cell for cell in row[days[-1] + shift + 1 :] if is_only_prices(_text(cell))]
            for column, at in zip(columns, days, strict=True):
                if _text(cell := "".join(row[at + shift :][:1])):
                    column += [cell, *prices]
        return columns
    return []


def with_ticks_in_words(rows: Grid) -> Iterator[list[str]]:
    """Yield the rows with "(contains milk)" or "(vegan)" for each tick under such a heading, and the headings blank."""
    columns: dict[int, str] = {}
    for number, row in enumerate(rows):
        named = {at: name for at, cell in enumerate(row) if _is_column(name := fold(_text(cell)))}
        # "Egg | bacon | beans" is a description, unless short cells stand under it.
        below = (_text(cell) for other in rows[number + 1 : number + 4] for cell in other[1:])
        if len(named) > 1 and sum(len(text) < 4 and not re.search(r"\d", text) for text in below) > 1:
            columns = {at + (0 in named): name for at, name in named.items()}  # The corner may have no cell.
            yield [""] * len(row)
        else:
            yield [_in_words(cell, columns[at]) if at in columns else cell for at, cell in enumerate(row)]


def _is_column(name: str) -> bool:
    """Whether it names a diet or an allergen, as "Sesame seeds" does and "Beef stew" does not."""
    is_allergen = ALLERGENS.start(name) and not mentions_food(ALLERGENS.pattern.sub("", name))
    return is_allergen or bool(_DIET_COLUMN.fullmatch(name))


def _in_words(cell: str, heading: str) -> str:
    """A cross may mean yes or no, so it counts against the dish either way."""
    text = _text(cell)
    if is_only_prices(text):
        return cell
    words = "" if _TICK.fullmatch(text) or len(text) < 3 else cell  # They may name a food of their own.
    if _DIET_COLUMN.fullmatch(heading):
        return f"({heading})" if _TICK.fullmatch(text) else f"{words} (not {heading})"
    is_blank = _BLANK.fullmatch(text) and not re.search(r"<(?:img|svg|i|span class)\b", cell)
    return "" if is_blank else f"{words} (contains {heading})"


def unread_grid(lines: Sequence[str]) -> str:
    """A notice for every dish, if the lines hold the headings of an allergen grid whose columns have been lost."""
    headings = {
        folded: found
        for folded in (fold(line) for line in lines if not re.search(r"[,(:\d]", line))
        if 2 * len(found := ALLERGENS.pattern.findall(folded)) > len(folded.split())
    }
    allergens = sorted({allergen for found in headings.values() for allergen in found})
    is_grid = len(allergens) > 2 and sum("glut" in heading for heading in headings) == 1
    return f"See the table of allergens, as it may contain {', '.join(allergens)}" if is_grid else ""
