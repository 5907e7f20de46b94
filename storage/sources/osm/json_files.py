"""Overpass JSON, and GeoJSON as overpass-turbo and osmium export it."""

import codecs
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from core.errors import UserError
from core.geo import Point
from storage.sources.osm.elements import PLACE_KEYS, UNKNOWN_TYPE, Element, Tags, centre_of
from storage.sources.osm.landmarks import landmark_kind

MAX_JSON_BYTES = 64 * 2**20
MAX_JSON_PARTS = 2_000_000
"""Objects and arrays. Each takes far more room in memory than in the file."""

_TYPES = {"n": "node", "w": "way", "r": "relation"}
_ID = re.compile(r"(n|w|r)(?:ode|ay|elation)?/?(-?\d+)")


class _Position(msgspec.Struct, gc=False):
    """A position in Overpass JSON."""

    lat: float | None = None
    lon: float | None = None


class _Member(_Position):
    """A relation's member in Overpass JSON."""

    type: str = ""
    ref: int = 0
    geometry: tuple[_Position | None, ...] = ()


class _Item(_Member):
    """An element in Overpass JSON."""

    id: int = 0
    tags: dict[str, Any] = {}
    center: _Position | None = None
    bounds: dict[str, float] = {}
    nodes: tuple[int, ...] = ()
    members: tuple[_Member, ...] = ()


class _Geometry(msgspec.Struct):
    """A GeoJSON geometry."""

    coordinates: Any = None
    geometries: tuple["_Geometry", ...] = ()


class _Feature(msgspec.Struct):
    """A GeoJSON feature."""

    id: str | int | None = None
    properties: dict[str, Any] | None = None
    geometry: _Geometry | None = None


class _Document(msgspec.Struct):
    """The top level of either format."""

    elements: list[_Item] | None = None
    features: list[_Feature] | None = None
    remark: str = ""


def json_elements(data: bytes) -> list[Element]:
    if len(data) > MAX_JSON_BYTES:
        raise UserError(f"The map data is over {MAX_JSON_BYTES >> 20} MB of JSON. Use a PBF extract instead.")
    if data.count(b"{") + data.count(b"[") > MAX_JSON_PARTS:
        raise UserError(f"The map data has over {MAX_JSON_PARTS:,} JSON objects and arrays. Use a PBF extract instead.")
    try:
        elements = _elements(msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=_Document))
    except (ValueError, OverflowError, RecursionError, msgspec.DecodeError) as error:
        raise UserError(f"The map data is damaged or cut short ({error}). Download it again.") from None
    return [element for element in elements if _is_wanted(element.tags)]


def _is_wanted(tags: Tags) -> bool:
    return not tags.keys().isdisjoint(PLACE_KEYS) or bool(landmark_kind(tags))


def _elements(document: _Document) -> list[Element]:
    if document.remark:
        raise UserError(f"Overpass stopped early ({document.remark[:120]}), so places are missing. Try again later.")
    if document.elements is not None:
        items = {(item.type, item.id): item for item in document.elements}
        return [
            Element(_item_id(item), tags, centre_of(_item_points(item, items)))
            for item in document.elements
            if item.tags and _is_wanted(tags := _text_tags(item.tags))
        ]
    if document.features is not None:
        return [_from_feature(feature) for feature in document.features]
    raise UserError('That JSON has neither Overpass\'s "elements" nor GeoJSON\'s "features". Export the map again.')


def _item_id(item: _Item) -> str:
    stated = f"{item.type}/{item.id}"
    return stated if item.type in _TYPES.values() else f"{UNKNOWN_TYPE}/{stated}"


def _text_tags(tags: dict[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in tags.items() if type(value) in (str, int)}


def _item_points(item: _Item, items: dict[tuple[str, int], _Item]) -> list[Point]:
    """An element's points: from `out center`, `out geom` or `out bb`, or from the nodes and ways listed beside it."""
    box = (_Position(item.bounds.get(f"{end}lat"), item.bounds.get(f"{end}lon")) for end in ("min", "max"))
    if stated := _points([item, item.center]) or _points(box):
        return stated
    parts = [item, *(items.get(key) for key in {(member.type, member.ref) for member in item.members})]
    positions: list[_Position | None] = [position for member in item.members for position in (member, *member.geometry)]
    for part in filter(None, parts):
        positions += (part, *part.geometry, *(items.get(("node", node)) for node in part.nodes))
    return _points(positions)


def _points(positions: Iterable[_Position | None]) -> list[Point]:
    return [Point(at.lat, at.lon) for at in positions if at and at.lat is not None and at.lon is not None]


def _from_feature(feature: _Feature) -> Element:
    properties = feature.properties or {}
    tags = _text_tags(properties["tags"] if isinstance(properties.get("tags"), dict) else properties)
    position = centre_of(_geometry_points(feature.geometry)) if feature.geometry else None
    for text in (f"{properties.get('@type', '')}{properties.get('@id')}", feature.id, properties.get("id")):
        if match := _ID.fullmatch(str(text)):
            return Element(f"{_TYPES[match[1]]}/{match[2]}", tags, position)
    return Element(f"feature/{zlib.crc32(msgspec.json.encode([tags.get('name'), position]))}", tags, position)


def _geometry_points(geometry: _Geometry) -> Iterator[Point]:
    for part in geometry.geometries:
        yield from _geometry_points(part)
    pending = [geometry.coordinates]
    while pending:
        match pending.pop():
            case [int() | float() as lon, int() | float() as lat, *_]:
                yield Point(float(lat), float(lon))
            case [*parts]:
                pending += parts
