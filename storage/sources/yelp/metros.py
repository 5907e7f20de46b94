"""Cuts one metro out of the dataset by coordinates, since one city goes by many names."""

from collections import Counter
from itertools import compress
from statistics import mode

import numpy as np

from core.arrays import Floats
from core.errors import UserError
from core.geo import Point, distance_km
from storage.sources.yelp.businesses import Business

_METRO_KM = 120
_MOST_STRAYS, _MOST_STRAY_SHARE = 20, 0.2
"""Up to so many restaurants, and such a share of the metro's own, are taken to be misplaced and not another town."""
_MOST_LISTED = 20


def in_one_metro(businesses: list[Business], near: Point | None, km: float, skipped: Counter[str]) -> list[Business]:
    """Those within `km` of `near`. Without it there must be just one metro, and only misplaced ones are left out."""
    located = [business for business in businesses if business.position]
    if near and not located:
        raise UserError("These restaurants have no coordinates. Import them without --near.")
    if not located:
        return businesses
    if near:
        if kept := list(compress(located, _km(near, located) <= km)):
            skipped["no coordinates"] = len(businesses) - len(located)
            skipped["too far away"] = len(located) - len(kept)
            return kept
        raise UserError(f"No restaurant is within {km:g} km of that point. {_choices(located)}")
    is_stray = _km(_busiest(located), located) > _METRO_KM
    strays = {business.business_id for business in compress(located, is_stray)}
    if len(strays) > min(_MOST_STRAYS, _MOST_STRAY_SHARE * sum(~is_stray)):
        raise UserError(f"This data covers several metros. {_choices(located)}")
    skipped["far from all the others"] = len(strays)
    return [business for business in businesses if business.business_id not in strays]


def _choices(located: list[Business]) -> str:
    """The options that import each of the largest metros."""
    lines = ["An area is one metro, so run the command again with one of these:"]
    while located and len(lines) <= _MOST_LISTED:
        centre = _busiest(located)
        km = _km(centre, located)
        inside = km <= _METRO_KM
        town = mode(business.city for business in compress(located, inside))
        label = f"{town or 'Unnamed'} ({inside.sum():,} restaurants)"
        lines.append(f"  {label:40} --near {centre.lat:.2f},{centre.lon:.2f} --radius {km[inside].max() + 2:.0f}")
        located = list(compress(located, ~inside))
    return "\n".join(lines)


def _busiest(located: list[Business]) -> Point:
    """The middle of the square degree that holds the most."""
    positions = np.array([business.position for business in located])
    _, square, sizes = np.unique(positions.round(), axis=0, return_inverse=True, return_counts=True)
    return Point(*np.median(positions[square == sizes.argmax()], axis=0))


def _km(centre: Point, located: list[Business]) -> Floats:
    return distance_km(centre, *np.array([business.position for business in located]).T)
