"""Public holidays, and whose holidays a place keeps."""

import csv
from collections import defaultdict
from datetime import date
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from core.arrays import Floats
from core.geo import Point, distance_km
from core.places.place import Place


def is_holiday(day: date, region: str) -> bool:
    """A holiday that falls on a weekend counts, and so does the weekday that stands in for it."""
    return day in _holidays(region, day.year)


@lru_cache(maxsize=256)
def _holidays(region: str, year: int) -> frozenset[date]:
    import holidays

    country, _, subdivision = region.partition("-")
    return frozenset(holidays.country_holidays(country, subdivision or None, year) if region else ())


def region_of(place: Place) -> str:
    """Such as `GB-SCT`, or `FI` where holidays are the same countrywide. Empty if its holidays are unknown."""
    return _region(place.region, None if place.lat is None or place.lon is None else Point(place.lat, place.lon))


@lru_cache(maxsize=16384)
def _region(stated: str, point: Point | None) -> str:
    country, _, subdivision = stated.partition("-")
    if point and not country:
        country = country_at(point)
    if country not in _calendars():
        return ""
    if subdivision in _calendars()[country]:
        return stated
    if point is None or country not in _towns():
        return country
    regions, lat, lon = _towns()[country]
    return regions[distance_km(point, lat, lon).argmin()]


def country_at(point: Point) -> str:
    from tzfpy import get_tz  # The zone outlines take 35 MB, so they load only when needed.

    return _zone_countries().get(get_tz(point.lon, point.lat), "")


@cache
def _calendars() -> dict[str, list[str]]:
    """The countries whose holidays are known, with their subdivisions."""
    import holidays

    return holidays.list_supported_countries(include_aliases=False)


@cache
def _zone_countries() -> dict[str, str]:
    lines = (files("tzdata") / "zoneinfo/zone.tab").read_text(encoding="utf-8").splitlines()
    return {zone: country for country, _, zone, *_ in (line.split("\t") for line in lines if line[0] != "#")}


@cache
def _towns() -> dict[str, tuple[list[str], Floats, Floats]]:
    """By country, the regions and positions of enough towns that the nearest one gives a place's region."""
    rows = defaultdict(list)
    for row in csv.DictReader((files("core.places.hours") / "regions.csv").read_text(encoding="utf-8").splitlines()):
        rows[row["region"][:2]].append(row)
    return {
        country: (
            [town["region"] for town in towns],
            np.array([town["lat"] for town in towns], float),
            np.array([town["lon"] for town in towns], float),
        )
        for country, towns in rows.items()
    }
