"""Taking each line apart into a label, the rest of its text, a price and marks."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from math import inf

from msgspec import field
from msgspec.structs import asdict

from core.menus.items import Mark
from core.text import fold
from storage.sources.menu_documents.lines import HEADING, Line, continues, is_add_on, mean_by, title_likeness
from storage.sources.menu_documents.marks import DIET_PHRASE, Legend
from storage.sources.menu_documents.prices import Price, around, find_prices, is_filler, with_plain_prices
from storage.sources.menu_documents.words import (
    CONTROLS,
    COURSE_LABELS,
    DAYS,
    HEADINGS,
    MEALS,
    course_of,
    mentions_food,
)

_LEADER = re.compile(r"(?=[-.·_…/]|   )(?:(?:[.·_…] ?){3,}|…|\.\.|-{3,}|//| {3,})")
_NUMBERING = re.compile(
    r"^(?:[-–•·▪●○>]\s*|(?:#|No\.? ?)?[A-Z]{0,2}\d{1,3}[a-zA-Z]?(?:[.):](?!\d)\s*|\t| [-–] )|[A-Z]\d{1,2}\t)"
)
_DIVIDER = re.compile(r"\t| [-–—|] |[-–—] |—|: | (?=\((?:[^()]{36}|[^()]*[$€£]))")
"""What may part a name from its description. Brackets do if they hold many words, or a price."""
_EDGES = " \t-–—:|/,;·•=~_@"
_LETTER = re.compile(r"[^\W\d_]")
_OFFER = re.compile(
    r"^(?:any|all(?! day| american| beef))\b|\bfor (?:any|all)\b|^(?:\w+ ){0,2}(?:set|lunch|dinner|tasting) menu\b"
    r"|^(?:[2-9]|two|three|four|five) courses\b"
)
_MARKET_PRICE = re.compile(r"(?i:\(?\bmarket price\)?|\bmarket$(?<=\tmarket))|\b(?:MP|M\.P\.|MKT|AQ|POA)$")


class Row(Line):
    """A line, or one item's part of it, taken apart. It may prove to be an item, a heading or a description."""

    label: str = ""
    """The name, if the line starts an item. Empty for a price or tags alone."""
    rest: str = ""
    """What describes it."""
    price: Price | None = None
    tags: list[str] = field(default_factory=list)
    """As `Legend.take_tags` gives them."""
    notice: str = ""
    """Words nearby that may be about it, or for a heading about all its dishes."""
    numbered: bool = False
    heading: bool = False
    """Whether the label is a word such as "Desserts" or "Monday", which names no dish."""
    may_head: bool = False
    """Whether it stands like a heading, though it is set like a dish."""
    score: float = 0
    """How much it looks like a title."""

    @property
    def words(self) -> str:
        return f"{self.label} {self.rest}".strip()

    @property
    def rank(self) -> tuple[float, bool]:
        """Higher for a heading than for the names under it."""
        return self.emphasis, self.label.isupper()

    @property
    def look(self) -> str:
        """Its style, and whether it is in capitals."""
        return f"{self.style} {self.label.isupper()}"

    def add_tags(self, row: "Row") -> None:
        """Take another row's tags. The marks of a choice with its own price hold only for that choice."""
        is_choice = row.price and self.price
        self.tags = self.tags + [tag for tag in row.tags if not (is_choice and isinstance(tag, Mark))]


def read_rows(lines: Sequence[Line], legend: Legend) -> list[Row]:
    """A row for each line of text, with the prices and tags that stood on lines of their own."""
    lines = [line for number, line in enumerate(lines) if number not in legend.line_numbers]
    untagged = [legend.take_tags(with_plain_prices(_LEADER.sub("\t", line.text))) for line in lines]
    badges = mean_by((line.style, not _LETTER.search(text)) for line, (text, _) in zip(lines, untagged, strict=True))
    trusts_bare = _has_bare_prices([find_prices(text.strip()) for text, _ in untagged])
    rows = []
    for line, (text, tags) in zip(lines, untagged, strict=True):
        if tags and DIET_PHRASE.match(line.text) and _is_name(line, text, tags, badges[line.style]):
            text, tags = line.text, []
        text, numbered = text.strip(), False
        if (number := _NUMBERING.match(text)) and not is_filler(text[number.end() :]):
            text, numbered = text[number.end() :], any(map(str.isdigit, number[0]))
        for part, price in _parts(text, [price for price in find_prices(text) if trusts_bare or not price.bare]):
            label, rest = _label_and_rest(part)
            folded = fold(label)
            is_day = DAYS.start(folded) and not price and not mentions_food(folded)
            heading = is_day or folded in HEADINGS.all or line.style == HEADING
            rows.append(
                Row(**asdict(line), label=label, rest=rest, price=price, tags=tags, numbered=numbered, heading=heading)
            )
    _pair_columns([row for row in rows if row.label or row.price])
    rows = _attach_loose(_join_wrapped(rows))
    for row in rows:
        # "Lunch menu: £9.50 for any main" is no dish, and its price may not be any dish's own.
        may_be_offer = row.words != row.text or "menu" in row.text.lower()  # Only a menu's price may stand below.
        if row.price and may_be_offer and _OFFER.search(fold(row.words)):
            row.heading, row.price = True, None
    return rows


def _has_bare_prices(prices: list[list[Price]]) -> bool:
    """Bare numbers are no prices on a menu that writes its currency, nor where they are few or count the dishes."""
    firsts = [each[0] for each in prices if each]
    bare = [price.amount for price in firsts if price.bare]
    count_up = len(bare) > 4 and sum(b == a + 1 for a, b in pairwise(bare)) > 0.7 * len(bare)
    with_currency = sum(bool(price.currency) for price in firsts)
    return not count_up and len(bare) > with_currency / 2 and len(firsts) > len(prices) / 14


def _join_wrapped(rows: Sequence[Row]) -> list[Row]:
    """Join the rows of a sentence that wraps over several lines, with one price among them."""
    joined: list[Row] = []
    for row in rows:
        if not joined or not _runs_on(above := joined[-1], row):
            joined.append(row)
            continue
        if above.rest:
            above.rest += f" {row.words}"
        else:
            above.label, above.rest = f"{above.label} {row.label}", row.rest
        above.price, above.tags = above.price or row.price, above.tags + row.tags
    return joined


def _runs_on(above: Row, row: Row) -> bool:
    is_set_on = above.label and row.label and row.style == above.style
    if not is_set_on or row.numbered or (row.price and above.price):
        return False
    if row.price and above.text.endswith((",", "&", " and", " with")):
        return True
    sentence = above.label[0].isupper() and len(above.words.split()) > 5 and title_likeness(above.words) < 0.2
    return sentence and not row.label[0].isupper() and not is_add_on(row.label)


def _is_name(line: Line, unmarked: str, tags: list[str], share_of_badges: float) -> bool:
    """Whether the "Vegetarian" that starts a line is a pizza or a heading, and no mark."""
    if _LETTER.search(unmarked):
        return len(tags) == 1 and title_likeness(unmarked.strip()) < 0
    return share_of_badges < 0.5 or line.emphasis > 1


def _parts(text: str, prices: Sequence[Price]) -> Iterator[tuple[str, Price | None]]:
    """The text of each item on a line, with a tab for its prices, and its first price."""
    if not prices:
        yield text[:-16] + _MARKET_PRICE.sub("", text[-16:]), None
        return
    pieces = around(prices, text)
    named = [(piece.strip(_EDGES), price) for piece, price in zip(pieces, prices, strict=False) if not is_filler(piece)]
    if len(named) > 1 and not is_filler(pieces[0]) and all(title_likeness(piece) > 0.3 for piece, _ in named):
        yield from ((_without_portion(piece), price) for piece, price in named)
    else:
        kept = [_without_portion(piece) for piece in pieces if not is_filler(piece)]
        yield "\t".join(kept), prices[0]


def _without_portion(text: str) -> str:
    """Less the "small" or "from" that belongs to the price after it."""
    return re.sub(r"(?i)\s(?:from|sm|small|cup|half|glass|klein|ab)[.:]?\s*$|\(\s*$", "", text.rstrip())


def _label_and_rest(text: str) -> tuple[str, str]:
    """The name and the description that shares its line."""
    text = text.strip(_EDGES)
    if not _LETTER.search(text) or _says_nothing(text):
        return "", ""
    label, rest = text, ""
    for found in _DIVIDER.finditer(text):
        before, after = text[: found.start()].strip(_EDGES), text[found.end() :].strip(_EDGES)
        folded = fold(before)
        if (folded in DAYS.all or (folded in COURSE_LABELS.all and found[0] == ": ")) and _LETTER.search(after):
            return _label_and_rest(after)
        if len(_LETTER.findall(before)) < 2 or before.count("(") > before.count(")"):
            continue
        # What follows a dash may also be the rest of a name, as in "Chablis - Les Clos".
        if found[0] == "\t" or title_likeness(more := after.partition("\t")[0]) < 0.6 or len(more.split()) > 3:
            label, rest = before, after
            break
    return " ".join(label.split()), " ".join(rest.split())


def _says_nothing(text: str) -> bool:
    """A button, a size or a count of calories. "Lunch" and "Main" may be sizes, but are more often headings."""
    if len(text) > 20:
        return False
    folded = fold(text)
    return folded in CONTROLS.all or (is_filler(text) and not MEALS.within(folded) and not course_of(text))


def _pair_columns(rows: list[Row]) -> None:
    """Where a list of names is followed by a list of their prices, give each name its own."""
    runs = [list(run) for _, run in groupby(rows, lambda row: not row.label)]
    for above, prices in pairwise(runs):
        if len(prices) > 4 and not prices[0].label:
            unpriced = takewhile(lambda name: not name.price, reversed(above[-3 * len(prices) :]))
            names = [name for name in unpriced if not continues(name.label)]
            if len(names) >= len(prices):
                for name, price in zip(names, reversed(prices), strict=False):
                    name.price, price.price = price.price, None


def _prices_come_first(rows: Sequence[Row]) -> bool:
    """Whether prices stand over their names: the first has no dish before it, and the first and last have one after."""
    alone = [at for at, row in enumerate(rows[:-1]) if row.price and not row.label]
    if len(alone) < 2 or rows[-1].price:
        return False
    before, after = rows[: alone[0]][-2:], [rows[alone[0] + 1].label, rows[alone[-1] + 1].label]
    has_dish = any(mentions_food(row.words) for row in before) and not before[-1].heading
    return not has_dish and all(mentions_food(label) and title_likeness(label) > 0.3 for label in after)


def _attach_loose(rows: Sequence[Row]) -> list[Row]:
    """A price or a mark alone goes to the text before it, unless it is set closer to the text after."""
    on_a_tie = -1 if _prices_come_first(rows) else 1
    attached: list[Row] = []
    loose: list[Row] = []
    for row in [*rows, None]:
        if row and not (row.label and loose):
            (attached if row.label else loose).append(row)
            continue
        gaps = [each.gap for each in loose] + [row.gap if row else inf]
        parting = max(range(len(gaps)), key=lambda at: (gaps[at], at * on_a_tie)) if attached else 0
        for at, each in enumerate(loose):
            if owner := attached[-1] if at < parting else row:
                # A number in a sentence gives way to a price that stands alone.
                is_surer = at == 0 and title_likeness(owner.words) < 0
                owner.add_tags(each)
                owner.price = each.price or owner.price if is_surer else owner.price or each.price
        if row:
            row.gap = max(gaps)
            attached.append(row)
        loose = []
    return attached
