"""What Google Maps exports, as records under a row of headings: Takeout's GeoJSON, and My Maps' KML.

Their own keys are the headings, which are then recognised as a spreadsheet's are.
"""

from typing import Any
from xml.etree.ElementTree import Element, ParseError

import msgspec
from defusedxml import DefusedXmlException, ElementTree

from core.errors import UserError
from storage.sources.delimited import Record

_MOST_HEADINGS = 100


def read_takeout(text: str, most: int) -> list[Record]:
    """The features of GeoJSON. Other JSON gives nothing, and nor does Takeout's file that labels a home."""
    try:
        match msgspec.json.decode(text):
            case {"features": list(features)}:
                return _records([row for row in map(_feature, features[:most]) if row])
    except (msgspec.DecodeError, RecursionError):
        raise UserError("That JSON file is damaged or cut short. Export it again.") from None
    return []


def read_kml(text: str, most: int) -> list[Record]:
    try:
        root = ElementTree.fromstring(text, forbid_dtd=True)
    except (ParseError, DefusedXmlException):
        raise UserError("That file is damaged, is not KML or declares XML entities. Export it as KML or CSV.") from None
    placemarks = root.findall(".//{*}Placemark")[:most]
    if any(placemark.find(".//{*}Placemark") is not None for placemark in placemarks):
        raise UserError("That KML file has one place inside another. Export it again.")
    return _records([_placemark(placemark) for placemark in placemarks])


def _records(rows: list[dict[str, str]]) -> list[Record]:
    headings = list(dict.fromkeys(key for row in rows for key in row))[:_MOST_HEADINGS]
    cells = ([row.get(key, "").strip() for key in headings] for row in rows)
    return list(enumerate([headings, *cells])) if headings else []


def _feature(feature: Any) -> dict[str, str]:
    match feature:
        case {"properties": dict(properties)} if properties.keys() - {"name", "address"}:
            # Where Google has lost a place, its link stands for the name, which needs a column all the same.
            row = {"Title": ""} | _flattened(properties)
        case _:
            return {}
    # Older exports give some places only a title.
    row["Title"] = row.pop("Business Name", row["Title"])
    if "google_maps_url" in row:
        row.pop("Comment", "")  # Google's own, that it has lost the place.
    match feature.get("geometry"):
        case {"coordinates": [east, north, *_]} if east or north:
            row |= {"Latitude": str(north), "Longitude": str(east)}
    return row


def _flattened(properties: dict[str, Any]) -> dict[str, str]:
    """The values at any depth, by their own keys. Takeout writes 0 for the stars of a review that has none."""
    row = dict[str, str]()
    for key, value in properties.items():
        if isinstance(value, dict):
            row |= _flattened(value)
        elif value:
            row[key] = str(value)
    return row


def _placemark(placemark: Element) -> dict[str, str]:
    """A placemark's fields, with its shape in WKT as My Maps writes it in a CSV."""
    data = placemark.findall(".//{*}Data") + placemark.findall(".//{*}SimpleData")
    row = {one.get("name", ""): one.findtext("{*}value", one.text or "") for one in data}
    # Where there is data, My Maps repeats it all as the description.
    for tag in ("name", "address") if row else ("name", "address", "description"):
        if text := placemark.findtext("{*}" + tag):
            row[tag] = text
    if point := placemark.findtext(".//{*}Point/{*}coordinates"):
        row["WKT"] = f"POINT ({' '.join(point.replace(',', ' ').split())})"
    elif placemark.find(".//{*}coordinates") is not None:
        row["WKT"] = "LINESTRING"
    return row
