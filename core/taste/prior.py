"""The columns that rank places before anybody has rated them, and the crowd's weights on them.

The weights are round numbers, set by hand. `benchmarks/map_only.py` measures how well they do.
"""

import zlib
from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats, Ints, Mask
from core.places.cuisines import with_parents
from core.places.diets import Support
from core.places.hours.reading import rules_of
from core.places.hours.rules import A_MONDAY, OPEN, periods_on
from core.places.place import OWN_PREFIX, Kind, Place
from core.text import words_of

SIT_DOWN = {Kind.RESTAURANT: 1.0, Kind.PUB: 0.7, Kind.CAFE: 0.4, Kind.FAST_FOOD: 0.0, Kind.SWEETS: 0.0}
LISTING_WEIGHTS = {
    "sit-down": 1.5,
    "branches": -0.75,
    "has a day off": 1.5,
    "hours a day": -0.2,
    "speciality": 1.0,
    "broad menu": -0.5,
    "named for its kitchen": 0.5,
    "well described": 1.5,
    "tie-break": 0.1,
}

_BRANCHES_ELSEWHERE = 4
"""A brand has more branches than those in this town."""
_HOURS_A_DAY = (6, 16)
"""Beyond these, shorter or longer days say no more."""
# Kitchens that do one thing tend to be better than those that promise a bit of everything, or put drink first.
_BROAD_CUISINES = frozenset(
    {"American (Traditional)", "Buffets", "Burgers", "Chicken Wings", "International", "Pan Asian", "Pub Food"}
)
_SPECIALITIES = frozenset({"Barbeque", "Creperies", "Delis", "Dumplings", "Empanadas", "Falafel", "Ramen", "Tacos"})
_BROAD_WORDS = frozenset(
    words_of(
        "bar pub tavern saloon lounge club sports cantina brewery brewing inn hotel resort casino"
        " buffet buffé grill grille wings express super"
    )
)
_KITCHEN_WORDS = frozenset(
    words_of("bistro kitchen cuisine deli market bakery trattoria osteria cucina cocina taqueria keittiö kök")
)
_NO_AMENITY = ("Alcohol.none", "WiFi.no", "Smoking.", "WheelchairAccessible")
"""Attributes that say what a place lacks or forbids, or that repeat a need."""


def listing_columns(places: Sequence[Place], chains: Ints) -> dict[str, ArrayLike]:
    """A column for each of `LISTING_WEIGHTS`."""
    branches = np.bincount(chains)[chains] + [_BRANCHES_ELSEWHERE if place.brand else 0 for place in places]
    weeks = np.array([_usual_week(place.hours) for place in places]).reshape(-1, 2)
    peers = (branches == 1) & np.array([place.kind is Kind.RESTAURANT for place in places], bool)
    signs = [own_signs(place) for place in places]
    return {
        **{name: [sign.get(name, 0) for sign in signs] for name in LISTING_WEIGHTS},
        "branches": np.log(branches),
        "has a day off": _filled(weeks[:, 0], peers),
        "hours a day": _filled(weeks[:, 1], peers),
        # Equal places are ordered by a hash, not by where they stood in a file.
        "tie-break": [zlib.crc32(place.name.encode()) / 2**32 for place in places],
    }


def own_signs(place: Place) -> dict[str, float]:
    """The columns that need no other place, and so can follow a correction."""
    if place.id.startswith(OWN_PREFIX):  # Its member vouches for it, whatever it serves and however little they typed.
        return {"sit-down": SIT_DOWN[place.kind], "well described": 1}
    cuisines, name = with_parents(place.likely_categories), set(words_of(place.name))
    # Hours do not count towards a full listing, nor does what the place lacks.
    meets_a_need = any(support is not Support.NO for support in place.supports.values())
    has_an_amenity = any(stated and not name.startswith(_NO_AMENITY) for name, stated in place.attributes.items())
    extras = bool(place.address) + bool(place.price) + meets_a_need + has_an_amenity
    return {
        "sit-down": SIT_DOWN[place.kind],
        "speciality": bool(cuisines & _SPECIALITIES),
        "broad menu": (bool(cuisines & _BROAD_CUISINES) + bool(name & _BROAD_WORDS)) / 2,
        "named for its kitchen": bool(name & _KITCHEN_WORDS),
        "well described": (3 * (bool(cuisines) + bool(place.website)) + extras) / 10,
    }


def _filled(values: Floats, peers: Mask) -> Floats:
    """Each value less the peers' mean, and 0 if unknown, so that being mapped is no merit in itself.

    It shrinks with the share of peers that have a value. Otherwise a few mapped places would fill the top.
    """
    known = values[peers & ~np.isnan(values)]
    return np.nan_to_num(values - known.mean()) * len(known) / peers.sum() if len(known) else np.zeros(len(values))


@lru_cache(4096)
def _usual_week(hours: str) -> tuple[float, float]:
    """Whether the place shuts on some day, and its hours on the others. Both are NaN unless the whole week is known."""
    rules = [rule for rule in rules_of(hours) if rule.days.weekdays and not rule.days.dates]
    days = [periods_on(rules, A_MONDAY + timedelta(day)) for day in range(7)]
    periods = [period for day in days for period in day]
    if not periods or any(period.status != OPEN for period in periods):
        return np.nan, np.nan
    minutes = sum(period.end - period.start for period in periods) / sum(map(bool, days))
    return float(not all(days)), float(np.clip(minutes / 60, *_HOURS_A_DAY))
