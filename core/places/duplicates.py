"""Whether a place that somebody wants to add is probably known already."""

import numpy as np
from rapidfuzz import fuzz

from core.area import Area
from core.geo import Point, distance_km
from core.places.addresses import address_words
from core.places.cuisines import find_cuisine
from core.places.name_index import SAME_PLACE_KM, telling_words, written_names
from core.places.place import Place

_ANOTHER_BRANCH_KM = 1.0
_ALIKE, _ALIKE_NEXT_DOOR = 82, 70
"""Out of 100, how alike two names must be."""


def likely_duplicates(area: Area, new: Place) -> list[Place]:
    """The places that `new` may be, likeliest first."""
    km = np.full(len(area.places), np.nan)
    if new.lat is not None and new.lon is not None:
        km = distance_km(Point(new.lat, new.lon), area.table.lat, area.table.lon)
    rows = [*area.finder.search(new.name), *area.finder.search(new.name, loosely=True)]
    rows += np.flatnonzero(km <= SAME_PLACE_KM).tolist()
    likeness = {}
    for row in dict.fromkeys(rows):
        known, next_door = area.places[row], km[row] <= SAME_PLACE_KM
        elsewhere = _at_other_addresses(new, known) if np.isnan(km[row]) else km[row] > _ANOTHER_BRANCH_KM
        score = max(
            (_likeness(one, other) for one in written_names(new) for other in written_names(known)), default=0.0
        )
        if not elsewhere and score >= (_ALIKE_NEXT_DOOR if next_door else _ALIKE):
            likeness[row] = score + next_door
    return [area.places[row] for row in sorted(likeness, key=lambda row: -likeness[row])]


def _likeness(one: list[str], other: list[str]) -> float:
    if _numbers(one) and _numbers(other) and _numbers(one) != _numbers(other):
        return 0
    shorter, longer = sorted((telling_words(name) or name for name in (one, other)), key=len)
    # "Saffron" may be "Saffron Court Indian", but "Thai" is not every Thai restaurant.
    contained = set(shorter) <= set(longer) and not all(map(find_cuisine, shorter))
    return max(
        fuzz.ratio("".join(shorter), "".join(longer)),
        fuzz.ratio("".join(sorted(shorter)), "".join(sorted(longer))),
        _ALIKE * contained,
    )


def _at_other_addresses(one: Place, other: Place) -> bool:
    ours, theirs = (address_words(place.address.partition(",")[0]) for place in (one, other))
    if not ours or not theirs:
        return False
    other_house = bool(_numbers(ours) and _numbers(theirs)) and _numbers(ours).isdisjoint(_numbers(theirs))
    return other_house or fuzz.token_set_ratio(" ".join(ours), " ".join(theirs)) < _ALIKE_NEXT_DOOR


def _numbers(words: list[str]) -> set[str]:
    return set(filter(str.isdigit, words))
