"""An element's address, as its country writes it."""

import re

from storage.sources.listing import one_line
from storage.sources.osm.elements import Tags
from storage.sources.osm.regions import address_layout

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


def address_of(tags: Tags, region: str) -> str:
    def part(*keys: str) -> str:
        return one_line(next(filter(None, (tags.get(f"addr:{key}") for key in keys)), ""))

    layout = address_layout(region)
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
