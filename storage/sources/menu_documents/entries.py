"""Joining each title with the rows that describe it.

A menu sets all its names alike, so each row is judged by its own wording and by the other rows in its style.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise
from math import inf

from core.dishes.food_words import DISH_ROLES, combined, food_words
from storage.sources.menu_documents.lines import continues, is_add_on, mean_by, title_likeness
from storage.sources.menu_documents.rows import Row
from storage.sources.menu_documents.words import course_of, mentions_food

_LONGEST_CARD = 5
_WORD_OR_PLURAL = re.compile(r"(?i)\S+|\S+ \S+s")


def group_rows(rows: list[Row]) -> list[Row]:
    """Return the titles of a menu with prices, each with the words, price and tags of the rows that describe it."""
    for row in rows:
        row.score = title_likeness(row.label) + 0.5 * row.numbered + row.emphasis
    for at in reversed(range(len(rows) - 1)):
        rows[at].may_head = _may_head(*rows[at : at + 5])
    describing, cards = _describing_styles(rows), _cards(rows)
    # In a style whose priced rows follow each other, each is a dish, however much it reads like a description.
    listed = mean_by(
        (row.style, bool(above.price) and above.style == row.style) for above, row in pairwise(rows) if row.price
    )
    titles: list[Row] = []
    at = 0
    while at < len(rows):
        row, *details = card = cards.get(at, [rows[at]])
        at += len(card)
        stands_alone = row.price and listed.get(row.style, 0) > 0.6 and not continues(row.label)
        if titles and not (details or stands_alone) and _describes(row, titles[-1], describing):
            row, details = titles.pop(), [row]
        for detail in details:
            _describe(row, detail)
        titles.append(row)
    return _join_unpriced(titles)


def _may_head(row: Row, first: Row, *later: Row) -> bool:
    """Whether a row is a few words such as "Milkshakes" or "Ice cream", over another such or two priced names."""
    if row.label != row.text or row.score <= 0 or first.score <= 0:
        return False
    is_priced = first.price and first.words != first.text  # A price on a line of its own may be this row's.
    second = next((other for other in later if other.price or other.score >= first.score), first)
    is_brief = _WORD_OR_PLURAL.fullmatch(row.label) or (course_of(row.label) and row.label.count(" ") < 3)
    return bool(is_brief and (course_of(row.label) if first.may_head else is_priced and second.price))


def _join_unpriced(titles: list[Row]) -> list[Row]:
    """An unpriced line of food, set like the dish above it and no nearer to the next, may describe that dish.

    It may also be a heading, or a dish at market price.
    """
    under = {}
    for dish, row, below in zip(titles, titles[1:], [*titles[2:], Row("", gap=inf)], strict=False):
        is_under = dish.price and not dish.heading and row.rank <= dish.rank and row.gap <= below.gap
        is_plain = not (row.price or row.heading or row.emphasis > 0)
        if is_under and is_plain and (mentions_food(row.text) or combined(food_words(row.text)).named):
            under[row] = dish
    return _join_if_many(titles, under, sum(bool(row.price) for row in titles) / 4)


def _join_if_many(titles: list[Row], under: dict[Row, Row], many: float) -> list[Row]:
    """Let the rows in `under` describe their dishes if there are more than `many`. A few only cast doubt on them."""
    are_many = len(under) > max(1, many)
    described = {row for row in under if are_many and row.words == row.text and not row.may_head}
    lists = [row for row in under if len(re.findall(" [-–—|] ", row.text)) > 2]
    for row in lists if lists[1:] else ():  # In "Turkey - Bacon - Lettuce - Tomato", no part is a name.
        row.label, row.rest = row.text, ""
        described.add(row)
    for row, dish in under.items():
        if row in described:
            _describe(dish, row)
        else:
            dish.notice = row.words
    return [row for row in titles if row not in described]


def _describe(title: Row, row: Row) -> None:
    """Add a row to a title. An add-on's tags are its own."""
    if not is_add_on(row.label):
        title.add_tags(row)
    title.rest, title.price = f"{title.rest} {row.words}".strip(), title.price or row.price


def _cards(rows: list[Row]) -> dict[int, list[Row]]:
    """The runs of rows that gaps set apart and that hold one item, by where they start."""
    gaps = [inf, *(row.gap for row in rows[1:]), inf]
    # A run is set apart if its inner gaps are all narrower than the two around it.
    cards = {
        start: rows[start:end]
        for start in range(len(rows))
        if gaps[start] > gaps[start + 1]
        for end in range(start + 2, min(start + _LONGEST_CARD, len(rows)) + 1)
        if max(gaps[start + 1 : end]) < min(gaps[start], gaps[end]) and _is_one_item(rows[start:end])
    }
    titles = Counter(run[0].style for run in cards.values())
    usual = max(3, max(titles.values(), default=0) / 4)  # A heading and its only dish look like a card too.
    return {start: run for start, run in cards.items() if titles[run[0].style] >= usual}


def _is_one_item(rows: list[Row]) -> bool:
    """Whether the rows are one title with its details and one price."""
    return sum(row.price is not None for row in rows) == 1 and not any(row.numbered for row in rows[1:])


def _describing_styles(rows: Sequence[Row]) -> set[tuple[str, str]]:
    """Pairs of styles of which the second usually follows the first, is less like a title, and adds no item."""
    scores = mean_by((row.style, row.score) for row in rows)
    runs = [list(run) for _, run in groupby(rows, lambda row: row.style)]
    follows = defaultdict[tuple[str, str], list[bool]](list)
    for (*_, above), run in pairwise(runs):
        is_plainer = scores[run[0].style] < min(1.5, scores[above.style] - 0.1)
        prices = sum(row.price is not None for row in [above, *run])
        follows[above.style, run[0].style].append(is_plainer and prices <= 1 and len(run) < 6 and not above.heading)
    return {pair for pair, subordinate in follows.items() if sum(subordinate) >= max(2, 0.6 * len(subordinate))}


def _describes(row: Row, title: Row, describing: set[tuple[str, str]]) -> bool:
    """Whether a row belongs to the title above it. The surest signs come first, and its wording last."""
    if row.heading or (row.numbered and row.price) or (title.heading and (row.price or row.score > 0.2)):
        return False
    is_elsewhere = row.gap > title.gap + 1 or row.navigation > title.navigation
    if is_elsewhere and not row.price and (title.price or title.rest):
        return False
    if continues(row.label) and not (row.price and row.score > 0.3):
        return True
    # A second price nearly always starts a second dish, but some pages print each price twice.
    if row.price and title.price and (row.price.amount != title.price.amount or row.style == title.style):
        return row.score < -0.8 and row.style != title.style
    if (title.style, row.style) in describing:
        return True
    if row.style == title.style and (row.may_head or title.may_head):
        return False
    if row.price and not title.price and row.style == title.style and row.words == row.text:
        return True  # A price on a line of its own ends the entry.
    is_quieter = title.label.isupper() > row.label.isupper() and bool(title.price) and not title.rest
    return is_quieter or row.score < min(0.5, title.score - 0.3)


def group_list(rows: list[Row]) -> list[Row]:
    """Return the titles of a list without prices. A line is a name unless it clearly reads as a description."""
    for row in rows:
        row.score = title_likeness(row.label)
    described = sum(row.score < min(0, above.score - 0.7) for above, row in pairwise(rows)) > 0.15 * len(rows)
    highest = 0.5 if described else -0.7  # The most that a description may look like a title.
    in_paragraphs = sum(row.gap > 0 and not row.heading for row in rows[1:]) >= max(1, len(rows) / 3 - 1)
    titles, under = rows[:1], dict[Row, Row]()
    for row in rows[1:]:
        title = titles[-1]
        is_plainer = not row.gap and (in_paragraphs or row.score < min(highest, title.score - 0.5))
        if not (title.heading or row.heading) and (is_plainer or continues(row.label)):
            _describe(title, row)
            continue
        if not (title.heading or row.gap or title in under) and _lists_ingredients(row):
            under[row] = title
        titles.append(row)
    return _join_if_many(titles, under, len(titles) / 3)


def _lists_ingredients(row: Row) -> bool:
    """Whether it is a phrase, and no name in capitals, that names food but no dish, or has commas."""
    words = food_words(row.label)
    is_loose = "," in row.label or DISH_ROLES.isdisjoint(word.role for word in words)
    return row.score < 1 and is_loose and bool(combined(words).named)
