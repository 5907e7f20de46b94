"""From lines to items, for every kind of document: which entries are dishes, and which are headings."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from core.errors import UserError
from core.menus.items import Mark, MenuItem
from core.text import clip, fold
from storage.sources.menu_documents.entries import Entry, group_list, group_rows
from storage.sources.menu_documents.limits import MOST_LINES
from storage.sources.menu_documents.lines import Line, is_add_on, mean_by, title_likeness
from storage.sources.menu_documents.marks import marks_of_section
from storage.sources.menu_documents.rows import read_rows
from storage.sources.menu_documents.words import NOTICES, course_of, mentions_food

_LONGEST_NAME, _LONGEST_DESCRIPTION = 120, 500
_END_OF_NAME = re.compile(r"(?:, | (?=(?i:with|served|topped|w/|mit|avec) ))(?![^(]*\))")


def read_items(lines: Sequence[Line], *, least_food: float) -> list[MenuItem]:
    """The items, or none if less than the share `least_food` of them mention food. At 0, a bare list counts too."""
    if len(lines) > MOST_LINES:
        raise UserError(f"That has more than {MOST_LINES:,} lines. Give me just the menu.")
    rows = read_rows(lines)
    if not least_food and sum(row.price is not None for row in rows) < max(1, len(rows) / 14):
        return list(_items(group_list(rows), _is_listed))
    entries = group_rows(rows)
    _share_prices(entries)
    _shorten_names(entries)
    items = list(dict.fromkeys(_items(entries, _item_test(entries))))
    return items if not least_food or _are_food(items, least_food) else []


def make_item(
    name: str, section: str, description: str, price: float | None, currency: str, marks: Iterable[Mark]
) -> MenuItem:
    """An item with its text made safe to show, and the course that its section implies."""
    name, section = clip(name, _LONGEST_NAME), clip(section, _LONGEST_NAME)
    description, marks = clip(description, _LONGEST_DESCRIPTION), tuple(sorted(marks))
    return MenuItem(name, section, description, price or None, currency if price else "", course_of(section), marks)


def _is_listed(entry: Entry) -> bool:
    return (
        not entry.title.line.emphasis
        and not entry.title.heading
        and (entry.score > -1.4 or len(entry.title.label) < 90)
    )


def _could_be_item(entry: Entry) -> bool:
    label = entry.title.label
    wordy = len(label) > _LONGEST_NAME or (label.endswith((".", "!", "?")) and len(label.split()) > 8)
    offer = label.lower().endswith((" for", " is", " are", " at", " of")) or re.search("[@$€£]", label)
    return not (
        wordy or offer or entry.title.heading or NOTICES.within(fold(label)) or label[0] == "(" or is_add_on(label)
    )


def _item_test(entries: Sequence[Entry]) -> Callable[[Entry], bool]:
    """An entry with no price is an item if it is set or numbered like the priced ones, or like many that name food."""
    entries = [entry for entry in entries if entry.price or not entry.title.line.navigation]
    counts = Counter(entry.style for entry in entries)
    priced = mean_by((entry.style, entry.price is not None) for entry in entries)
    leads = mean_by((a.style, a.style != b.style and a.rank > b.rank) for a, b in pairwise(entries))
    headed = Counter(b.style for a, b in pairwise(entries) if not a.price and a.rank > b.rank)
    dishlike = {id(entry) for entry in entries if entry.price or _reads_as_dish(entry)}
    edible = mean_by((entry.style, id(entry) in dishlike) for entry in entries)
    among_dishes = {
        id(entry)
        for before, entry, after in zip(entries, entries[1:], entries[2:], strict=False)
        if any(other.style == entry.style and id(other) in dishlike for other in (before, after))
    }
    few_prices = sum(entry.price is not None for entry in entries) < max(3, len(entries) / 8)
    numbered = [entry.price is not None for entry in entries if entry.title.numbered]
    numbers_are_priced = sum(numbered) > 0.8 * len(numbered)

    def is_item(entry: Entry) -> bool:
        style = entry.style
        if not _could_be_item(entry):
            return False
        if entry.price:
            return entry.price.amount > 0
        if not few_prices and (entry.title.follows_course or (entry.title.numbered and numbers_are_priced)):
            return True
        if entry.title.line.navigation or entry.score < 0 or (leads.get(style, 0) > 0.6 and priced[style] < 0.5):
            return False
        if few_prices:
            return counts[style] >= 6 and edible[style] >= 0.4 and (id(entry) in dishlike or id(entry) in among_dishes)
        if counts[style] < 4 or edible[style] < 0.5:
            return False
        # Where headings have a style of their own, what is set like a name is one.
        set_as_name = entry.title.line.emphasis > 0.3 and headed[style] >= 2 and priced[style] > 0.1
        if id(entry) not in dishlike:
            return set_as_name and priced[style] < 0.6 and id(entry) in among_dishes
        return set_as_name or (bool(entry.description) and (priced[style] >= 0.5 or entry.title.line.emphasis > 0.3))

    return is_item


def _reads_as_dish(entry: Entry) -> bool:
    """Not so an article's headline and paragraph, or a recipe's "2 eggs"."""
    label = entry.title.label
    brief = len(label.split()) <= 7 and len(entry.description) < 300 and not re.match(r"\d\S* (?-i:[a-z])", label)
    return brief and entry.score > 0 and mentions_food(f"{label} {entry.description[:120]}")


def _shorten_names(entries: Sequence[Entry]) -> None:
    """Some menus write a dish as one sentence: "Roast hake, leeks, brown shrimp". Its name is the first part."""
    titles = [entry.title for entry in entries if entry.price and not entry.title.numbered]
    sentences = [title for title in titles if _END_OF_NAME.search(title.label) and title_likeness(title.label) < 0.3]
    # "Beef with broccoli" is a whole name, unless the menu is given to listing things.
    customary = sum(", " in title.label and len(title.label.split()) > 4 for title in sentences) > len(titles) / 5
    for title in sentences:
        name, rest = _END_OF_NAME.split(title.label, maxsplit=1)
        words = len(title.label.split())
        if (customary and (" " in name or words > 4)) or (words > 9 and ", " in title.label and not title.rest):
            title.label, title.rest = name, f"{rest} {title.rest}".strip()


def _share_prices(entries: Sequence[Entry]) -> None:
    """A heading's price stands for each of the names under it, if they have none."""
    runs = [list(run) for _, run in groupby(entries, lambda entry: (entry.style, entry.price is None))]
    for (*_, heading), names in pairwise(runs):
        is_section = heading.title.heading or (heading.rank > names[0].rank and course_of(heading.title.label))
        if is_section and heading.price and not names[0].price and len(names) > 1:
            for name in takewhile(lambda entry: not entry.title.heading, names):
                name.price = heading.price if name.score > 0 and not name.title.line.navigation else None
            heading.price = None


def _items(entries: Sequence[Entry], is_item: Callable[[Entry], bool]) -> Iterator[MenuItem]:
    heading: Entry | None = None
    for entry in entries:
        row = entry.title
        if is_item(entry):
            section, marks = heading.title.label if heading else "", entry.marks
            # A heading that is set like the names may only be a mark on the dish before it.
            if heading and (heading.rank > entry.rank or (heading.title.line.gap > 0 and " " not in section)):
                marks |= marks_of_section(section)
            amount, currency = entry.price[:2] if entry.price else (None, "")
            yield make_item(row.label, section, entry.description, amount, currency, marks)
        elif not heading or row.heading or (entry.score > 0.3 and len(row.label) < 50) or entry.style == heading.style:
            heading = entry if entry.score > 0 else None


def _are_food(items: Sequence[MenuItem], share: float) -> bool:
    """A shop, a tariff and an article with a price in it also give items, but few that are food."""
    edible = sum(item.course is not None or mentions_food(f"{item.name} {item.description[:120]}") for item in items)
    return edible >= 2 and len(items) >= 3 and edible >= share * len(items)
