"""What Google Maps exports, as records under a row of headings: Takeout's GeoJSON, and My Maps' KML."""

from typing import Any
from xml.etree.ElementTree import Element, ParseError

import msgspec
from defusedxml import DefusedXmlException, ElementTree

from core.errors import UserError
from storage.sources.delimited import Record

# Today's key comes first, then those of older exports.
_TAKEOUT_KEYS = {
    "name": ("location.name", "Location.Business Name", "Business Name", "Title"),
    "stars": ("five_star_rating_published", "Star Rating"),
    "date": ("date", "Published"),
    "review": ("review_text_published", "Review Comment"),
    "address": ("location.address", "Location.Address", "Address"),
    "lat": ("Location.Geo Coordinates.Latitude",),
    "lon": ("Location.Geo Coordinates.Longitude",),
    "url": ("google_maps_url", "Google Maps URL"),
}
_MOST_HEADINGS = 100


def read_takeout(text: str, most: int) -> list[Record]:
    """Reviews or saved places. Takeout's other files, such as the one that labels a home, give nothing."""
    try:
        features = _dig(msgspec.json.decode(text), "features")
    except (msgspec.DecodeError, RecursionError):
        raise UserError("That JSON file is damaged or cut short. Export it again.") from None
    rows = [_feature(feature) for feature in features[:most]] if isinstance(features, list) else []
    return _records(rows) if any(row["name"] for row in rows) else []


def read_kml(text: str, most: int) -> list[Record]:
    try:
        root = ElementTree.fromstring(text, forbid_dtd=True)
    except DefusedXmlException:
        raise UserError("That file declares XML entities, which can unpack to any size. Export it as KML.") from None
    except ParseError:
        raise UserError("That file is damaged, or is not KML. Export it again, as KML or CSV.") from None
    placemarks = root.findall(".//{*}Placemark")[:most]
    if any(placemark.find(".//{*}Placemark") is not None for placemark in placemarks):
        raise UserError("That KML file has one place inside another. Export it again.")
    return _records([_placemark(placemark) for placemark in placemarks])


def _records(rows: list[dict[str, str]]) -> list[Record]:
    headings = list(dict.fromkeys(key for row in rows for key, value in row.items() if value))[:_MOST_HEADINGS]
    cells = ([row.get(key, "") for key in headings] for row in rows)
    return list(enumerate([headings, *cells])) if headings else []


def _feature(feature: Any) -> dict[str, str]:
    row = {}
    for heading, paths in _TAKEOUT_KEYS.items():
        values = (_dig(feature, "properties", *path.split(".")) for path in paths)
        row[heading] = next((str(value).strip() for value in values if isinstance(value, str | int | float)), "")
    if row["stars"] == "0":  # A review without stars.
        row["stars"] = ""
    match _dig(feature, "geometry", "coordinates"):
        case [east, north, *_] if east or north:
            row |= {"lat": str(north), "lon": str(east)}
    return row


def _dig(value: Any, *keys: str) -> Any:
    """The value under these nested keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _placemark(placemark: Element) -> dict[str, str]:
    """A placemark's fields, with its shape in WKT as My Maps writes it in a CSV."""
    row = {data.get("name", ""): data.findtext("{*}value", "") for data in placemark.iterfind(".//{*}Data")}
    row |= {data.get("name", ""): data.text or "" for data in placemark.iterfind(".//{*}SimpleData")}
    own = {tag: text for tag in ("name", "address", "description") if (text := placemark.findtext("{*}" + tag))}
    if row:
        own.pop("description", None)  # My Maps repeats all the data in it.
    if point := placemark.findtext(".//{*}Point/{*}coordinates"):
        own["WKT"] = f"POINT ({' '.join(point.replace(',', ' ').split())})"
    elif placemark.find(".//{*}coordinates") is not None:
        own["WKT"] = "LINESTRING"
    return {heading: text.strip() for heading, text in (own | row | own).items()}
