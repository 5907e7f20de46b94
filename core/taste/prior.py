"""What can be said for a place before anybody has rated it."""

import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.places.cuisines import cuisines_of
from core.places.place import OWN_PREFIX, Kind, Place

WELL_DESCRIBED = "well described"
SIT_DOWN = {Kind.RESTAURANT: 1.0, Kind.PUB: 0.7, Kind.CAFE: 0.4, Kind.FAST_FOOD: 0.0, Kind.SWEETS: 0.0}
PRIOR_WEIGHTS = {"sit-down": 2.5, "independent": 3.0, WELL_DESCRIBED: 5.0, "drawn lot": 0.1}
_DOUBT = 10
"""So many average ratings are mixed into a listing's stars."""


def chain_numbers(places: Sequence[Place]) -> Ints:
    numbers: dict[str, int] = {}
    return np.array([numbers.setdefault(place.chain, len(numbers)) for place in places], np.intp)


def prior_columns(places: Sequence[Place], chains: Ints) -> dict[str, Floats]:
    branches = Counter(chains.tolist())
    columns = {
        "sit-down": [SIT_DOWN[place.kind] for place in places],
        # A brand has branches elsewhere even if it has only one here.
        "independent": [1 / (branches[n] + 2 * bool(place.brand)) for place, n in zip(places, chains, strict=True)],
        WELL_DESCRIBED: [how_described(place) for place in places],
        # Equal places are ordered by lot, not by where they stood in a file.
        "drawn lot": [zlib.crc32(place.name.encode()) / 2**32 for place in places],
    }
    return {name: np.array(values, np.float32) for name, values in columns.items()}


def how_described(place: Place) -> float:
    if place.id.startswith(OWN_PREFIX):  # How much a member cared to type says nothing about the place.
        return 1.0
    essentials = bool(cuisines_of(place.categories)) + bool(place.hours) + bool(place.website)
    extras = bool(place.address) + bool(place.price) + bool(place.supports) + bool(place.attributes)
    return (3 * essentials + extras) / 13


def listed_stars(places: Sequence[Place]) -> Floats:
    """The source's own summary, pulled towards the area's mean where it rests on few reviews; NaN if there is none."""
    stars = np.array([place.stars for place in places], float)
    if np.isnan(stars).all():
        return stars
    # Stars without a count are a list-keeper's own verdict.
    counts = np.array([place.review_count or _DOUBT for place in places])
    return (counts * stars + _DOUBT * np.nanmean(stars)) / (counts + _DOUBT)
