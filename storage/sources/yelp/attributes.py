"""Flattens a business's attributes to booleans under today's names."""

import re
from functools import lru_cache
from typing import Any

from storage.sources.yelp.values import as_mapping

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


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


_TODAYS_NAMES = {_letters(name): name for name in (*_CHOICES, *_RENAMED.values(), *_ONLY_RESPELT.split())} | {
    _letters(old): new for old, new in _RENAMED.items()
}


def read_attributes(raw: Any) -> tuple[dict[str, bool], int | None]:
    """The attributes that are known, and the price from 1 to 4."""
    flags: dict[str, bool] = {}
    price = None
    for key, value in as_mapping(raw, ":").items():
        name = _todays_name(key)
        if name == _PRICE:
            price = _PRICES.get(str(value)) if isinstance(value, str | int | float) else None
        elif isinstance(value, bool):
            flags[name] = value
        elif isinstance(value, dict):
            flags |= {f"{name}.{part}": state for part, state in value.items() if isinstance(state, bool)}
        elif value in _CHOICES.get(name, ()):
            flags |= {f"{name}.{choice}": choice == value for choice in _CHOICES[name]}
    return flags, price


@lru_cache(maxsize=1024)
def _todays_name(key: str) -> str:
    name, dot, part = key.partition(".")
    return _TODAYS_NAMES.get(_letters(name), name) + dot + part
