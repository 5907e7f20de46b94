"""From lines to items, for every kind of document: which entries are dishes, and which are headings."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby, pairwise, permutations, takewhile

from core.dishes.food_words import FLESH, combined, food_words
from core.errors import UserError
from core.menus.items import Mark, MenuItem
from core.text import fold
from storage.sources.menu_documents.entries import group_list, group_rows
from storage.sources.menu_documents.limits import MOST_LINES
from storage.sources.menu_documents.lines import Line, is_add_on, mean_by, title_likeness
from storage.sources.menu_documents.marks import Legend, sentences
from storage.sources.menu_documents.result import Reading
from storage.sources.menu_documents.rows import Row, read_rows
from storage.sources.menu_documents.words import COURSE_LABELS, DAYS, MEALS, NOTICES, course_of, mentions_food

_LONGEST_NAME, _LONGEST_LINE = 120, 700
_MOST_SKIPPED = 200
_NO_DISH = re.compile(r"(?i)^\(|[@$€£]| (?:for|is|are|at|of)$")
_SAID_OF_ALL = re.compile(
    r"(?i)\b(?:all|each|every\w*)(?: (?:of|the|our|above|these|are|dish|\w+s)){0,6} (?:served|comes?|topped)\b[^.]*"
)
_END_OF_NAME = re.compile(r"(?:, | (?=(?i:with|served|topped|w/|mit|avec) ))(?![^(]*\))")
_LIST_IN_NAME = re.compile(r"\w+(?:, \w+)+ (?:&|and) (?=\w+ \w)|[^,]+(?:, [A-Z][^,]*?)+? (?:&|and) (?=[A-Z])")
"""The start of "Apple, plum and damson crumble" or "Wild Boar, Pork & Ale Sausages", whose commas end nothing."""


def read_items(lines: Sequence[Line], *, least_food: float) -> Reading:
    """The items, or none if less than the share `least_food` of them mention food. At 0, a bare list counts too."""
    if len(lines) > MOST_LINES:
        raise UserError(f"That has more than {MOST_LINES:,} lines. Give me just the menu.")
    for line in lines:
        if len(line.text) > _LONGEST_LINE:
            line.text = f"{line.text[:_LONGEST_LINE]}…"
    legend = Legend([line.text for line in lines])
    rows = read_rows(lines, legend)
    is_typed = not least_food
    if is_typed and sum(row.price is not None for row in rows) < max(1, len(rows) / 14):
        titles = group_list(rows)
        dishes = {row for row in titles if not row.heading and len(row.label) < _LONGEST_NAME}
    else:
        titles = group_rows(rows)
        _share_prices(titles)
        _shorten_names(titles)
        priced = {row for row in titles if row.price and row.price.amount}
        dishes = set(filter(_could_be_item, priced | _unpriced_dishes(titles, is_typed)))
    if is_typed:
        _raise_outer_headings(titles, dishes)
    _share_warnings(rows, dishes)
    reading = _items(titles, dishes, legend)
    return reading if is_typed or are_food(reading.items, least_food) else Reading()


def _share_warnings(rows: Sequence[Row], dishes: set[Row]) -> None:
    """A table of allergens lists the dishes again without their prices, and what it says holds for the first too."""
    warnings = defaultdict[str, list[str]](list)
    for row in rows:
        if row.tags and not row.price:
            warnings[fold(row.label)] += [tag for tag in row.tags if not isinstance(tag, Mark)]
    for row in dishes:
        row.tags += warnings[fold(row.label)]


def _could_be_item(row: Row) -> bool:
    label = row.label
    is_other = row.heading or _NO_DISH.search(label) or NOTICES.within(fold(label)) or is_add_on(label)
    return len(label) <= _LONGEST_NAME and not is_other


def _unpriced_dishes(titles: Sequence[Row], is_typed: bool) -> set[Row]:
    """The titles without a price that are set like the priced ones, or like many that name food."""
    rows = [row for row in titles if row.price or not row.navigation]
    dishlike = {row for row in rows if row.price or _reads_as_dish(row)}
    beside_dishes = {a for pair in pairwise(rows) for a, b in permutations(pair) if a.look == b.look and b in dishlike}
    few_prices = sum(row.price is not None for row in rows) < max(3, len(rows) / 8)
    count = Counter(row.look for row in rows)
    under_headings = Counter(row.look for above, row in pairwise(rows) if not above.price and above.rank > row.rank)
    priced = mean_by((row.look, row.price is not None) for row in rows)
    of_food = mean_by((row.look, row in dishlike) for row in rows)

    def is_dish(row: Row) -> bool:
        look = row.look
        # Typed text has no type to go by, so a dish is one unless it stands like a heading.
        if is_typed and not row.gap and row in dishlike:
            return not row.may_head and (not course_of(row.label) or " " in row.label)
        if few_prices:
            return count[look] >= 6 and of_food[look] >= 0.4 and (row in dishlike or row in beside_dishes)
        if fold(row.text.rpartition(f": {row.label}")[0]) in COURSE_LABELS.all:
            return True
        # Where headings have a style of their own, what is set like a name is one.
        is_set_as_name = row.emphasis > 0.3 and under_headings[look] >= 2 and priced[look] > 0.1
        return row in dishlike and (row.numbered or is_set_as_name)

    return {row for row in rows if not row.price and is_dish(row)}


def _reads_as_dish(row: Row) -> bool:
    """Whether it is brief and names food, unlike an article's headline and paragraph, or a recipe's "2 eggs"."""
    label = row.label
    brief = len(label.split()) <= 7 and len(row.rest) < 300 and not re.match(r"\d\S* (?-i:[a-z])", label)
    return brief and row.score > 0 and mentions_food(f"{label} {row.rest[:120]}")


def _shorten_names(rows: Sequence[Row]) -> None:
    """Some menus write a dish as one sentence: "Roast hake, leeks, brown shrimp". Its name is the first part."""
    titles = [row for row in rows if row.price and not row.numbered]
    sentences = [title for title in titles if _END_OF_NAME.search(title.label) and title_likeness(title.label) < 0.3]
    # "Beef with broccoli" is a whole name, unless the menu is given to listing things.
    customary = sum(", " in title.label for title in sentences) > len(titles) / 5
    for title in sentences:
        listed = _LIST_IN_NAME.match(title.label)
        if customary and (end := _END_OF_NAME.search(title.label, listed.end() if listed else 0)):
            name, rest = title.label[: end.start()], title.label[end.end() :]
            if " " in name or len(title.label.split()) > 4:
                title.label, title.rest = name, f"{rest} {title.rest}".strip()


def _share_prices(rows: Sequence[Row]) -> None:
    """A heading's price stands for each of the names under it, if they have none."""
    runs = [list(run) for _, run in groupby(rows, lambda row: (row.look, row.price is None))]
    for (*_, heading), names in pairwise(runs):
        if heading.heading and heading.price and not names[0].price:
            for name in takewhile(lambda row: not row.heading, names):
                name.price = heading.price
            heading.price = None


def _raise_outer_headings(titles: Sequence[Row], dishes: set[Row]) -> None:
    """Typed text has no sizes, so a heading is the larger if it stands over another, or if it names a meat.

    It lasts until one of its own sort: "Lamb" over "Classics" until "Sides", and "Breakfast" over "Eggs" until "Lunch".
    """
    outer = None
    for row, below in pairwise(titles):
        if row not in dishes and row.score > 0:
            sort, inner = _sort_of(row), _sort_of(below) if below not in dishes and below.score > 0 else None
            is_meat = row.label.count(" ") < 2 and combined(food_words(row.label)).named & FLESH
            if inner or is_meat:
                outer = None if sort == inner == "food" else sort
                row.heading |= bool(is_meat)
            elif sort != outer:
                continue
            row.emphasis += 2


def _sort_of(heading: Row) -> str:
    if course_of(heading.label) or mentions_food(heading.label):
        return "food"
    return "meal" if MEALS.within(fold(heading.label)) else "day" if DAYS.start(fold(heading.label)) else "other"


def _items(titles: Sequence[Row], dishes: set[Row], legend: Legend) -> Reading:
    """The dishes as items, each under the headings before it, and the lines that are neither."""
    found: list[tuple[Row, list[Row], str]] = []
    headings, day, untitled = list[Row](), "", [Row("")]
    for row in titles:
        if row in dishes:
            if DAYS.start(fold(row.text)) and not DAYS.start(fold(row.label)):  # "Monday: fish pie"
                day = row.text.split()[0]
            found.append((row, headings, day))
        elif not headings or row.heading or (row.score > 0.3 and len(row.label) < 50) or row.look == headings[-1].look:
            headings, day = [one for one in headings if one.rank > row.rank and not one.navigation], ""
            if row.score > 0 and not is_add_on(row.label):
                headings.append(row)
        if said := _SAID_OF_ALL.search(row.words):
            (headings or untitled)[-1].notice += f"{said[0]}. "

    uses = Counter(heading for _, above, _ in found for heading in above)
    items = []
    for row, above, day in found:
        *outer, section = above or untitled
        # A heading over everything is the page's title.
        outer = [heading for heading in outer if uses[heading] < len(found) or heading.heading]
        part = " ".join([*(heading.label for heading in outer), day])
        amount, currency = row.price[:2] if row.price else (None, "")
        notice = sentences(text for one in (*outer, section) for text in (row.notice, one.rest, one.notice, *one.tags))
        item = MenuItem(row.label, section.label, row.rest, amount, currency, part=part, notice=notice)
        items.append(legend.item(item, row.tags))
    skipped = [row.text for row in titles if row not in dishes and (row.price or not uses[row])]
    return Reading(list(dict.fromkeys(items)), skipped[:_MOST_SKIPPED])


def are_food(items: Sequence[MenuItem], share: float) -> bool:
    """Whether enough of the items are food. A shop, a tariff or an article with prices also gives items."""
    edible = sum(item.course is not None or mentions_food(f"{item.name} {item.description[:120]}") for item in items)
    return edible >= 2 and len(items) >= 3 and edible >= share * len(items)
