"""The guide as files for a spreadsheet and a map. Both can be imported again."""

import html
import re
from xml.etree.ElementTree import Element, SubElement, tostring

from bot.discord.cards.admin import spreadsheet
from bot.discord.cards.guide import TITLES
from bot.services.places.guides import Guide
from bot.wording import attribution, price_signs
from core.places.cuisines import cuisines_of
from core.places.guide import Entry
from core.places.place import Place
from core.places.saves import SaveKind
from core.text import visible

_NOT_XML = re.compile("[\ufffe\uffff]")


def guide_files(found: Guide) -> dict[str, bytes]:
    """Return the files by name. The guide must not be empty."""
    credit = attribution(*found.sources)
    root = Element("kml", xmlns="http://www.opengis.net/kml/2.2")
    document = _add(root, "Document", name="Fairfork guide", description=credit)
    rows, seen = [], set()
    for section, entries in found.sections.items():
        # A place is given once, under the first list that has it.
        if new := [entry for entry in entries if entry.place.id not in seen]:
            folder = _add(document, "Folder", name=TITLES[section])
            for entry in new:
                seen.add(entry.place.id)
                rows.append(_facts(entry.place) | _opinions(entry) | {"data from": credit})
                _add_placemark(folder, entry)
    sheet = spreadsheet([rows[0].keys(), *(row.values() for row in rows)])
    return {"guide.csv": sheet, "guide.kml": tostring(root, encoding="utf-8", xml_declaration=True)}


def _facts(place: Place) -> dict[str, str | float | None]:
    """Return a place's facts by column. Guesses are left out, since they would come back as facts."""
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


def _add_placemark(folder: Element, entry: Entry) -> None:
    place, facts = entry.place, _opinions(entry).items()
    # Map programs read a description as HTML.
    said = "<br>".join(html.escape(f"{heading.capitalize()}: {value}") for heading, value in facts if value)
    placemark = _add(folder, "Placemark", name=place.name, address=place.address, description=said)
    if place.position:
        _add(placemark, "Point", coordinates=f"{place.lon:.7f},{place.lat:.7f}")


def _add(parent: Element, tag: str, **children: str) -> Element:
    """Add an element, with a child for each text that is not empty."""
    element = SubElement(parent, tag)
    for name, text in children.items():
        if text:
            SubElement(element, name).text = _NOT_XML.sub("", visible(text))
    return element
