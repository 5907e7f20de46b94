"""A business's attributes and hours, in any of the ways that Yelp's releases have written them."""

import ast
import re
import warnings
from functools import lru_cache
from typing import Any

import msgspec

from core.places.data import read_csv
from core.places.hours.reading import DAY_NAMES
from core.places.hours.writing import tidy_hours

_PRICE = "RestaurantsPriceRange2"
_ATTRIBUTES = read_csv("data/attributes.csv", __package__)
"""Each attribute's name today, the one in early releases, and its values if it is not a yes or a no."""
_CHOICES = {row["name"]: row["choices"].split() for row in _ATTRIBUTES}

_CLOCK = r"([01]?\d|2[0-4]):([0-5]?\d)"
_SPAN = re.compile(rf"{_CLOCK}\s*-\s*{_CLOCK}")
_ALL_DAY = "00:00-00:00"

MAX_LITERAL_LENGTH = 10_000
_LITERAL_START = re.compile(r"""u?['"]|[\[{]""")
_WORDS = {"true": True, "false": False, "": None}


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


_CURRENT_NAMES = {_letters(name): row["name"] for row in _ATTRIBUTES for name in (row["name"], row["former"]) if name}


def read_attributes(raw: Any) -> tuple[dict[str, bool], int | None]:
    """The attributes that are known, and the price from 1 to 4."""
    flags: dict[str, bool] = {}
    price = None
    for key, value in _as_mapping(raw, ":").items():
        name = _current_name(key)
        if name == _PRICE:
            price = int(str(value)[0]) if re.fullmatch(r"[1-4](\.0)?", str(value)) else None
        elif isinstance(value, bool):
            flags[name] = value
        elif value in _CHOICES.get(name, ()):
            flags |= {f"{name}.{choice}": choice == value for choice in _CHOICES[name]}
    return flags, price


@lru_cache(maxsize=1024)
def _current_name(key: str) -> str:
    name, dot, part = key.partition(".")
    return _CURRENT_NAMES.get(_letters(name), name) + dot + part


def read_hours(raw: Any) -> str:
    """The hours in OpenStreetMap's syntax. Early releases give `Monday.open` and `Monday.close`."""
    listed, days = _as_mapping(raw, " "), {}
    for key, value in listed.items():
        day, _, edge = key.partition(".")
        if edge:
            value = f"{listed.get(f'{day}.open')}-{listed.get(f'{day}.close')}"
        if value is not None and day.lower() in DAY_NAMES:
            span = _SPAN.fullmatch(str(value))
            days[day] = "{:0>2}:{:0>2}-{:0>2}:{:0>2}".format(*span.groups()) if span else "unknown"
    if list(days.values()) == [_ALL_DAY] * 7:
        return "24/7"
    # Beside ordinary days, 0:0-0:0 is what Yelp writes when it does not know.
    rules = (f"{day} {times}".replace(_ALL_DAY, "unknown") for day, times in days.items())
    return tidy_hours("; ".join(rules))


def unquoted(value: Any) -> Any:
    """The value inside a Python literal such as `"u'free'"` or `"{'lot': True}"`; any other value as it is."""
    return _from_text(value.strip()) if isinstance(value, str) else value


@lru_cache(maxsize=4096)
def _from_text(text: str) -> Any:
    if text == "None" or len(text) > MAX_LITERAL_LENGTH:  # But "none" is a value: it serves no alcohol.
        return None
    if not _LITERAL_START.match(text):
        return _WORDS.get(text.lower(), text)
    try:
        with warnings.catch_warnings(action="ignore"):
            return msgspec.json.decode(msgspec.json.encode(ast.literal_eval(text)))  # Only what JSON can hold.
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError, msgspec.MsgspecError):
        return None


def _as_mapping(value: Any, separator: str) -> dict[str, Any]:
    """An object, a literal of one, or a list of "key<separator>value", with inner keys as in CSV: `Music.dj`."""
    value = unquoted(value)
    if isinstance(value, list):
        value = dict(item.partition(separator)[::2] for item in value if isinstance(item, str))
    if not isinstance(value, dict):
        return {}
    flat = dict[str, Any]()
    for key, item in value.items():
        if isinstance(item := unquoted(item), dict):
            flat |= {f"{key}.{part}": inner for part, inner in item.items()}
        else:
            flat[key] = item
    return flat
