"""When and to whom a menu serves an item, going by its headings and its name."""

import re
from datetime import datetime
from functools import cache, lru_cache

from core.dishes.spelling import read_table
from core.menus.items import MenuItem
from core.text import fold

DINNER_HOUR = 19
_HOURS = {
    "breakfast": range(4, 12),
    "brunch": range(4, 15),
    "lunch": range(11, 16),
    "dinner": [*range(16, 24), *range(4)],
    "all day": range(24),
}
_NOT_A_PORTION = re.compile(r"(?i)^add\b|^.*\bto any\b|\b(?:serves|feeds)(?: up to)? (?:[3-9]|[1-9]\d)\b")
"""An extra or a dish for many, in a name with its description on the next line."""

Serving = tuple[list[int], set[str]]
"""The weekdays that an item is kept for, and all that its words mean, such as "lunch" or "children"."""


def is_for_one_adult(item: MenuItem) -> bool:
    """Whether it is neither a child's meal, a party's, a course of a tasting menu, nor an extra for another dish."""
    _, meanings = _serving(item)
    if meanings & {"children", "groups"} or ("tasting" in meanings and not item.price):
        return False
    return not _NOT_A_PORTION.search(f"{item.name}\n{item.description}")


def is_served(item: MenuItem, at: datetime | None) -> bool:
    """Whether it can be ordered at that local time. None stands for dinner on no particular day."""
    days, meanings = _serving(item)
    meals = meanings & _HOURS.keys()
    weekday, hour = (at.weekday(), at.hour) if at else (None, DINNER_HOUR)
    return (not days or weekday in days) and (not meals or any(hour in _HOURS[meal] for meal in meals))


def _serving(item: MenuItem) -> Serving:
    return _read(f"{item.part}, {item.section}", item.name)


@lru_cache(1 << 11)
def _read(headings: str, name: str) -> Serving:
    pattern, meanings = _words()
    headings = fold(re.sub(r"(?i)(?<!all)[-–—](?!dried)", " through ", headings))
    days, said, is_range = list[int](), set[str](), False
    for found in pattern.finditer(f"{headings} . {fold(name)}"):
        meaning, where = meanings[found[1]]
        if where == "heading" and found.start() >= len(headings):
            continue
        if meaning == "closed":  # A notice of opening hours was taken for a heading.
            return _read("", name)
        if meaning.isdigit():
            while is_range and days[-1] != int(meaning[0]):
                days.append((days[-1] + 1) % 7)
            days += map(int, meaning)
        is_range = meaning == "through" and bool(days)
        said.add(meaning)
    return days, said


@cache
def _words() -> tuple[re.Pattern[str], dict[str, list[str]]]:
    """Return a pattern that finds the listed words, and for each its meaning and where it counts."""
    meanings = {fold(word): columns for columns, words in read_table("servings") for word in words}
    return re.compile(rf"\b({'|'.join(sorted(meanings, key=len, reverse=True))})s?\b"), meanings
