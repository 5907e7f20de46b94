"""The time zone, country and region of a position, and the money and public holidays there."""

from datetime import date
from functools import cache, lru_cache

import numpy as np
from babel.core import get_global

from core.arrays import Floats
from core.geo import Point, distance_km
from core.money import local_sign
from core.places.data import read_csv


def is_holiday(day: date, region: str) -> bool:
    """Whether the day is a public holiday, or the weekday that stands in for one."""
    return day in _holidays(region, day.year)


@lru_cache(maxsize=256)
def _holidays(region: str, year: int) -> frozenset[date]:
    import holidays

    country, _, subdivision = region.partition("-")
    return frozenset(holidays.country_holidays(country, subdivision or None, year) if region else ())


@lru_cache(maxsize=16384)
def region_at(point: Point | None, stated: str = "") -> str:
    """The region whose holidays are kept there, such as `GB-SCT` or `FI`; empty if they are unknown."""
    country, _, subdivision = stated.partition("-")
    country = country or (country_of(timezone_at(point) or "") if point else "")
    if country not in _calendars():
        return ""
    if subdivision in _calendars()[country]:
        return stated
    regions, positions = _towns(country)
    return regions[distance_km(point, *positions).argmin()] if point and regions else country


def timezone_at(point: Point) -> str | None:
    from tzfpy import get_tz  # The zone outlines take 35 MB, so they load only when needed.

    return get_tz(point.lon, point.lat) or None


def country_of(timezone: str) -> str:
    """The ISO 3166 code of the zone's country; empty for one such as UTC."""
    country = get_global("zone_territories").get(get_global("zone_aliases").get(timezone, timezone), "")
    return "" if country in ("ZZ", "001") else country


def currency_in(timezone: str | None) -> str:
    """The `local_sign` of the zone's country."""
    return local_sign(country_of(timezone or ""))


@cache
def _calendars() -> dict[str, list[str]]:
    """The countries whose holidays are known, with their subdivisions."""
    import holidays

    return holidays.list_supported_countries(include_aliases=False)


@cache
def _towns(country: str) -> tuple[list[str], Floats]:
    """The regions and positions of enough of a country's towns that the nearest one gives a place's region."""
    towns = [town for town in read_csv("regions.csv") if town["region"][:2] == country]
    return [town["region"] for town in towns], np.array([(town["lat"], town["lon"]) for town in towns], float).T
