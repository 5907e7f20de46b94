"""Which country and region each element is in, and what follows from that."""

import re
from collections.abc import Sequence
from functools import cache

from core.geo import Point
from core.places.cuisines import with_parents
from core.places.hours.holidays import country_at
from core.text import fold
from storage.sources.osm.elements import Element, Tags
from storage.sources.osm.tables import read_table

_COUNTRIES = {row["code"]: row for row in read_table("countries")}
_UK_POSTCODES = {
    "SCT": re.compile(r"(AB|DD|DG|EH|FK|G|HS|IV|KA|KW|KY|ML|PA|PH|ZE)\d|TD(?!1[25] ?\d[A-Z])\d"),
    "WLS": re.compile(r"(CF|LD|LL|NP|SA)\d|(CH[5-8]|SY1[5-9]|SY2[0-5]) ?\d[A-Z]"),
    "NIR": re.compile(r"BT\d"),
    "ENG": re.compile(r"[A-Z]{1,2}\d"),
}


def regions_of(elements: Sequence[Element], town_region: str = "") -> list[str]:
    """An ISO 3166 code for each. Few addresses name their region, so the nearest one that does speaks for the rest."""
    from scipy.spatial import KDTree

    positions = [element.position or Point(0, 0) for element in elements]
    countries = [_country(element.tags, at) for element, at in zip(elements, positions, strict=True)]
    regions = [_stated_region(element.tags, country) for element, country in zip(elements, countries, strict=True)]
    stated = {at: region for at, region in zip(positions, regions, strict=True) if region}
    nearest = [""] * len(elements)
    if stated:
        codes = list(stated.values())
        nearest = [codes[index] for index in KDTree(list(stated)).query(positions)[1]]
    return [
        next((code for code in candidates if code.startswith(f"{country}-")), country)
        for country, *candidates in zip(countries, regions, [town_region] * len(elements), nearest, strict=True)
    ]


def local_cuisine(region: str) -> str:
    """What `cuisine=regional` means there."""
    return _about(region).get("cuisine", "")


@cache
def foreign_cuisines(region: str) -> frozenset[str]:
    own = with_parents((local_cuisine(region),))
    return frozenset(row["cuisine"] for code, row in _COUNTRIES.items() if code[:2] != region[:2]) - own


def address_layout(region: str) -> str:
    return _about(region).get("layout", "")


def _about(region: str) -> dict[str, str]:
    return _COUNTRIES.get(region) or _COUNTRIES.get(region[:2], {})


def _country(tags: Tags, position: Point) -> str:
    stated = tags.get("addr:country", "").strip().upper()
    return stated if stated in _COUNTRIES and len(stated) == 2 else country_at(position)


def _stated_region(tags: Tags, country: str) -> str:
    if country == "GB":
        postcode = tags.get("addr:postcode", "").strip().upper()
        code = next((nation for nation, pattern in _UK_POSTCODES.items() if pattern.match(postcode)), None)
    else:
        name = tags.get("addr:state") or tags.get("addr:province")
        code = _region_codes(country).get(fold(name)) if name else None
    return f"{country}-{code}" if code else ""


@cache
def _region_codes(country: str) -> dict[str, str]:
    """By code and by name, for the regions that have public holidays of their own."""
    import holidays

    if country not in holidays.list_supported_countries():
        return {}
    calendar = holidays.country_holidays(country)
    spellings = {code: code for code in calendar.subdivisions} | calendar.subdivisions_aliases
    return {fold(spelling): code for spelling, code in spellings.items()}
