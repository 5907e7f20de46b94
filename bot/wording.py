"""Lists, counts and amounts in words, for Discord and the terminal. All of it is plain text."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from functools import cache

from babel import Locale
from babel.dates import format_date, format_datetime
from babel.lists import format_list
from babel.numbers import format_currency, get_currency_symbol

from core.columns import ColumnUse
from core.money import PRICE_SIGNS, Money, local_currency
from core.text import fold

LOCALE = Locale("en", "GB")
PRICE_LEVELS = {"1": "cheap", "2": "moderate", "3": "dear", "4": "lavish"}
OSM_ATTRIBUTION = "© OpenStreetMap contributors"


def dotted(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def bar(score: float) -> str:
    filled = round(score / 10)
    return "▰" * filled + "▱" * (10 - filled)


def attribution(*sources: str) -> str:
    named = {"osm": OSM_ATTRIBUTION, "yelp": "Data from Yelp", "demo": "A fictional town"}
    return dotted(*(credit for source, credit in named.items() if source in sources))


def town_title(area: str) -> str:
    """A downloaded town's area is named after the town and its ID on the map, which tells a reader nothing."""
    return re.sub(r"-[nwr]\d+$", "", area).replace("-", " ").title()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: Sequence[str], most: int = 8) -> str:
    """Write "a, b and c". Beyond `most` items it ends in "and 3 more"."""
    shown = [*items[: most - 1], f"{len(items) - most + 1} more"] if len(items) > most else items
    return format_list(shown, locale=LOCALE)


def half_stars(stars: float) -> str:
    """Write a published average, such as 4½."""
    return f"{int(stars)}½" if stars % 1 else str(int(stars))


def money(amount: Money) -> str:
    return format_currency(amount.number, amount.currency, locale="en")


@cache
def price_signs(level: int | None, region: str) -> str:
    """Write a price level, such as "££" in GB-SCT. Where the money has no sign of its own, it is in dollar signs."""
    sign = get_currency_symbol(local_currency(region[:2]), "en")[-1:]
    return (sign if sign in tuple(PRICE_SIGNS) else "$") * (level or 0)


def day_and_time(at: datetime) -> str:
    return format_datetime(at, "EEE d MMM, HH:mm", locale=LOCALE)


def calendar_day(day: date) -> str:
    return format_date(day, locale=LOCALE)


def columns_read(columns: ColumnUse) -> list[str]:
    """Say which of a file's columns and sheets were read."""
    sentences = [columns.encoding_warning] if columns.encoding_warning else []
    if columns.first_name:
        sentences.append("Each line was read as a name.")
        sentences.append(f'If "{columns.first_name}" is a heading, try again with it as the columns option.')
    else:
        used = [one if fold(one) == fold(field) else f"{one} (as {field})" for one, field in columns.used.items()]
        sentences += f"Columns used: {', '.join(used)}.", f"Columns ignored: {listed(columns.ignored, 20) or 'none'}."
    if columns.unread_sheets:
        sentences.append(f"Sheets not read: {listed(columns.unread_sheets, 20)}.")
    return sentences
