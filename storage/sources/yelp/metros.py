"""Cuts one metro out of the dataset by coordinates, since one city goes by many names."""

import math
from collections import Counter, defaultdict
from itertools import product

import numpy as np

from core.errors import UserError
from core.geo import Point, distance_km, middle
from storage.sources.yelp.businesses import Business

_CELL_DEGREES = 0.25
_OUTSKIRTS_KM = 120
_FEWEST_IN_A_METRO = 20
_MOST_STRAYS = 0.2
"""As a share of the metro's own restaurants."""
_MOST_LISTED = 20


def within(businesses: list[Business], centre: Point, radius_km: float, skipped: Counter[str]) -> list[Business]:
    located = _located(businesses)
    if not located:
        raise UserError("These restaurants have no coordinates. Import them without --near.")
    kept = [business for business, km in zip(located, _distances(centre, located), strict=True) if km <= radius_km]
    if not kept:
        problem = f"No restaurant is within {radius_km:g} km of {centre.lat},{centre.lon}."
        raise UserError(f"{problem} {_choices(_metros(located))}")
    skipped += Counter({"no coordinates": len(businesses) - len(located), "too far away": len(located) - len(kept)})
    return kept


def only_metro(businesses: list[Business], skipped: Counter[str]) -> list[Business]:
    """All but the few that are misplaced on the map, provided that there is just one metro."""
    metros = _metros(_located(businesses))
    if len(metros) < 2:
        return businesses
    strays = {business.business_id for metro in metros[1:] for business in metro}
    if len(metros[1]) >= _FEWEST_IN_A_METRO or len(strays) > _MOST_STRAYS * len(metros[0]):
        raise UserError(f"This data covers several metros, and an area is one. {_choices(metros)}")
    skipped["far from all the others"] += len(strays)
    return [business for business in businesses if business.business_id not in strays]


def _located(businesses: list[Business]) -> list[Business]:
    return [business for business in businesses if None not in business.position]


def _metros(located: list[Business]) -> list[list[Business]]:
    """The largest first, each with the villages on its outskirts."""
    metros: list[list[Business]] = []
    centres: list[Point] = []
    for group in _groups(located):
        centre = _centre(group)
        distances = [distance_km(centre, *other) for other in centres[:_MOST_LISTED]]
        if distances and len(group) < _FEWEST_IN_A_METRO and np.min(distances) <= _OUTSKIRTS_KM:
            metros[np.argmin(distances)] += group
        else:
            metros.append(group)
            centres.append(centre)
    return sorted(metros, key=len, reverse=True)


def _groups(located: list[Business]) -> list[list[Business]]:
    """Businesses in touching cells of a grid, the largest group first."""
    cells = defaultdict(list)
    for business in located:
        cells[tuple(math.floor((degrees or 0) / _CELL_DEGREES) for degrees in business.position)].append(business)
    groups = []
    while cells:
        group, frontier = [], [next(iter(cells))]
        while frontier:
            row, column = cell = frontier.pop()
            if cell in cells:
                group += cells.pop(cell)
                frontier += product((row - 1, row, row + 1), (column - 1, column, column + 1))
        groups.append(group)
    return sorted(groups, key=len, reverse=True)


def _centre(metro: list[Business]) -> Point:
    centre = middle(business.position for business in metro)
    assert centre
    return Point(round(centre.lat, 2), round(centre.lon, 2))


def _distances(centre: Point, located: list[Business]) -> list[float]:
    return distance_km(centre, *np.array([business.position for business in located]).T).tolist()


def _choices(metros: list[list[Business]]) -> str:
    largest = [metro for metro in metros if len(metro) * 1000 >= len(metros[0])][:_MOST_LISTED]
    return "\n  ".join(["Run the command again with one of these:", *map(_choice, largest)])


def _choice(metro: list[Business]) -> str:
    centre = _centre(metro)
    [(town, _)] = Counter(business.town for business in metro).most_common(1)
    label = f"{town or 'Unnamed'} ({len(metro):,} restaurant{'s' * (len(metro) > 1)})"
    return f"{label:40} --near {centre.lat},{centre.lon} --radius {int(max(_distances(centre, metro))) + 1}"
