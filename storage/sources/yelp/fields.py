"""A business's attributes and hours, in any of the ways that Yelp's releases have written them."""

import ast
import re
import warnings
from functools import lru_cache
from typing import Any

import msgspec

from core.places.hours.reading import DAY_NAMES
from core.places.hours.writing import tidy_hours

_PRICE = "RestaurantsPriceRange2"
_PRICES = {spelling: level for level in (1, 2, 3, 4) for spelling in (f"{level}", f"{level}.0")}
_CHOICES = {
    "AgesAllowed": ("allages", "18plus", "19plus", "21plus"),
    "Alcohol": ("none", "beer_and_wine", "full_bar"),
    "BYOBCorkage": ("no", "yes_free", "yes_corkage"),
    "NoiseLevel": ("quiet", "average", "loud", "very_loud"),
    "RestaurantsAttire": ("casual", "dressy", "formal"),
    "Smoking": ("no", "outdoor", "yes"),
    "WiFi": ("no", "free", "paid"),
}
_RENAMED = {
    "Accepts Credit Cards": "BusinessAcceptsCreditCards",
    "Attire": "RestaurantsAttire",
    "Delivery": "RestaurantsDelivery",
    "Good For": "GoodForMeal",
    "Good For Groups": "RestaurantsGoodForGroups",
    "Order at Counter": "RestaurantsCounterService",
    "Parking": "BusinessParking",
    "Price Range": _PRICE,
    "Take-out": "RestaurantsTakeOut",
    "Takes Reservations": "RestaurantsReservations",
    "Waiter Service": "RestaurantsTableService",
}
_ONLY_RESPELT = """
    AcceptsInsurance Ambience BestNights BikeParking BusinessAcceptsBitcoin ByAppointmentOnly BYOB Caters CoatCheck
    Corkage DietaryRestrictions DogsAllowed DriveThru GoodForDancing GoodForKids HappyHour HasTV Music Open24Hours
    OutdoorSeating PaymentTypes WheelchairAccessible
"""

_CLOCK = r"([01]?\d|2[0-4]):([0-5]?\d)"
_SPAN = re.compile(rf"{_CLOCK}\s*-\s*{_CLOCK}")
_ALL_DAY = "00:00-00:00"

MAX_LITERAL_LENGTH = 10_000
_LITERAL_START = re.compile(r"""u?['"]|[\[{]""")
_WORDS = {"true": True, "false": False, "": None}


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


_CURRENT_NAMES = {_letters(name): name for name in (*_CHOICES, *_RENAMED.values(), *_ONLY_RESPELT.split())} | {
    _letters(old): new for old, new in _RENAMED.items()
}


def read_attributes(raw: Any) -> tuple[dict[str, bool], int | None]:
    """The attributes that are known, and the price from 1 to 4."""
    flags: dict[str, bool] = {}
    price = None
    for key, value in _as_mapping(raw, ":").items():
        name = _current_name(key)
        if name == _PRICE:
            price = _PRICES.get(str(value))
        elif isinstance(value, bool):
            flags[name] = value
        elif isinstance(value, dict):
            flags |= {f"{name}.{part}": state for part, state in value.items() if isinstance(state, bool)}
        elif value in _CHOICES.get(name, ()):
            flags |= {f"{name}.{choice}": choice == value for choice in _CHOICES[name]}
    return flags, price


@lru_cache(maxsize=1024)
def _current_name(key: str) -> str:
    name, dot, part = key.partition(".")
    return _CURRENT_NAMES.get(_letters(name), name) + dot + part


def read_hours(raw: Any) -> str:
    """The hours in OpenStreetMap's syntax. Early releases give an `open` and a `close`, or in CSV `Monday.open`."""
    listed, days = _as_mapping(raw, " "), {}
    for key, value in listed.items():
        day, _, edge = key.partition(".")
        if edge:
            value = f"{listed.get(f'{day}.open')}-{listed.get(f'{day}.close')}"
        elif isinstance(value, dict):
            value = f"{value.get('open')}-{value.get('close')}"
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
    """An object, a literal of one, or a list of "key<separator>value", as a dict."""
    value = unquoted(value)
    if isinstance(value, list):
        value = dict(item.partition(separator)[::2] for item in value if isinstance(item, str))
    if not isinstance(value, dict):
        return {}
    return {key: unquoted(item) for key, item in value.items()}
