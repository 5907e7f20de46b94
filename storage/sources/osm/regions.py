"""Each element's country and region, and what follows from them: its address's layout and the local cuisine."""

import re
from collections.abc import Sequence
from functools import cache

from core.geo import Point
from core.places.cuisines import with_parents
from core.places.data import read_csv
from core.places.regions import country_at, region_codes
from core.text import fold
from storage.sources.listing import one_line
from storage.sources.osm.elements import Element, Tags

_COUNTRIES = {row["code"]: row for row in read_csv("data/countries.csv", "storage.sources.osm")}
_UK_POSTCODES = {
    "SCT": re.compile(r"(AB|DD|DG|EH|FK|G|HS|IV|KA|KW|KY|ML|PA|PH|ZE)\d|TD(?!1[25] ?\d[A-Z])\d"),
    "WLS": re.compile(r"(CF|LD|LL|NP|SA)\d|(CH[5-8]|SY1[5-9]|SY2[0-5]) ?\d[A-Z]"),
    "NIR": re.compile(r"BT\d"),
    "ENG": re.compile(r"[A-Z]{1,2}\d"),
}

_LAYOUTS = {
    "": "{street} {number}, {postcode} {city}",
    "brazilian": "{street}, {number}, {city}, {postcode}",
    "british": "{number} {street}, {city} {postcode}",
    "french": "{number} {street}, {postcode} {city}",
    "hungarian": "{postcode} {city}, {street} {number}",
    "korean": "{city} {district} {street} {number}, {postcode}",
    "north american": "{number} {street}, {city}, {state} {postcode}",
    "russian": "{street}, {number}, {city}, {postcode}",
    "spanish": "{street}, {number}, {postcode} {city}",
    "chinese": "{postcode} {city}{district}{street}{number}",
    "japanese": "{postcode} {state}{city}{district}{street}{number}",
    "taiwanese": "{postcode} {city}{district}{street}{number}",
}
_AFTER_NUMBER = {"chinese": "号", "japanese": "", "taiwanese": "號"}
"""The layouts that have no spaces, and the sign that follows a house number in each."""


def regions_of(elements: Sequence[Element], town_region: str = "") -> list[str]:
    """An ISO 3166 code for each element. Few addresses name their region, so the rest take that of the nearest one."""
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
        code = region_codes(country).get(fold(name)) if name else None
    return f"{country}-{code}" if code else ""


def address_of(tags: Tags, region: str) -> str:
    def part(key: str, fallback: str = "") -> str:
        return one_line(tags.get(f"addr:{key}") or tags.get(f"addr:{fallback}", ""))

    layout = _about(region).get("layout", "")
    street, number, city = part("street", "place"), part("housenumber"), part("city")
    if layout == "japanese" and not street:
        street = part("quarter") + part("neighbourhood")
        number = "-".join(filter(None, (part("block_number"), number)))
    if not (street and number) and (full := part("full")):
        return full if city in full or layout in _AFTER_NUMBER else f"{full}, {city}"
    if layout in _AFTER_NUMBER and re.search("[A-Za-z]{2}", street):
        layout = "british"
    if number[-1:].isdigit():
        number += _AFTER_NUMBER.get(layout, "")
    written = _LAYOUTS[layout].format(
        street=street,
        number=number if street else "",
        district=part("district", "suburb"),
        city="" if city.isdigit() else city,
        state=part("state", "province"),
        postcode=part("postcode") if street or city else "",
    )
    return ", ".join(filter(None, map(one_line, written.split(", "))))
