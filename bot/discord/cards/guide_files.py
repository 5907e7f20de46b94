"""The guide as files for a spreadsheet and a map. Both can be imported again."""

import html
import re
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from xml.etree.ElementTree import Element, SubElement, tostring

from bot.discord.cards.admin import spreadsheet
from bot.discord.cards.guide import TITLES
from bot.services.places.guides import Guide
from bot.wording import attribution, price_signs
from core.places.cuisines import cuisines_of
from core.places.guide import Entry, Section
from core.places.saves import SaveKind
from core.text import visible

_NOT_XML = re.compile("[\ufffe\uffff]")


def guide_files(found: Guide) -> dict[str, bytes]:
    """Return the files by name. The guide must not be empty."""
    credit = attribution(*found.sources)
    # A place is given once, under the first list that has it.
    listed: dict[str, tuple[Section, Entry]] = {}
    for section, entries in found.sections.items():
        for entry in entries:
            listed.setdefault(entry.place.id, (section, entry))
    rows = [_facts(entry) | _opinions(entry) | {"data from": credit} for _, entry in listed.values()]
    sheet = spreadsheet([list(rows[0]), *(list(row.values()) for row in rows)])
    return {"guide.csv": sheet, "guide.kml": _kml(listed.values(), credit)}


def _facts(entry: Entry) -> dict[str, str | float | None]:
    """Return a place's facts by column. Guesses are left out, since they would come back as facts."""
    place = entry.place
    return {
        "name": place.name,
        "cuisine": ", ".join(cuisine.label for cuisine in cuisines_of(place.categories)),
        "kind": place.kind,
        "address": place.address,
        "latitude": place.lat,
        "longitude": place.lon,
        "price": price_signs(place.price, place.region),
        "hours": place.hours,
        "website": place.website,
        "phone": place.phone,
        "place id": place.id,
    }


def _opinions(entry: Entry) -> dict[str, str | float | None]:
    """Return the server's opinions, under headings that an import will not take for one's own stars or notes."""

    def saved_by(kind: SaveKind) -> str:
        return "; ".join(
            f"{save.member_name}: {save.why}" if save.why else save.member_name for save in entry.saved_as(kind)
        )

    return {
        "favourite of": saved_by(SaveKind.FAVOURITE),
        "wanted by": saved_by(SaveKind.WANT_TO_TRY),
        "server average": entry.stars,
    }


def _kml(listed: Iterable[tuple[Section, Entry]], credit: str) -> bytes:
    """Write a map with a folder for each list."""
    root = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = _add(root, "Document", name="Fairfork guide", description=credit)
    for section, group in groupby(listed, key=itemgetter(0)):
        folder = _add(document, "Folder", name=TITLES[section])
        for _, entry in group:
            # Map programs read a description as HTML.
            place, facts = entry.place, _opinions(entry).items()
            said = "<br>".join(html.escape(f"{heading.capitalize()}: {value}") for heading, value in facts if value)
            placemark = _add(folder, "Placemark", name=place.name, address=place.address, description=said)
            if place.position:
                _add(placemark, "Point", coordinates=f"{place.lon:.7f},{place.lat:.7f}")
    return tostring(root, encoding="utf-8", xml_declaration=True)


def _add(parent: Element, tag: str, **children: str) -> Element:
    """Add an element, with a child for each text that is not empty."""
    element = SubElement(parent, tag)
    for name, text in children.items():
        if text:
            SubElement(element, name).text = _NOT_XML.sub("", visible(text))
    return element
