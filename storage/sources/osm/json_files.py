"""Overpass JSON, and GeoJSON as overpass-turbo and osmium export it."""

import codecs
import re
import zlib
from collections.abc import Iterator
from typing import Any

import msgspec

from core.errors import UserError
from core.geo import Point
from storage.sources.osm.elements import PLACE_KEYS, Element, centre_of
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


class _Item(_Position):
    """An element in Overpass JSON, or a relation's member, which has a `ref` in place of an `id`."""

    type: str = ""
    id: int = 0
    ref: int = 0
    tags: dict[str, Any] = {}
    center: _Position | None = None
    bounds: dict[str, float] = {}
    geometry: tuple[_Position | None, ...] = ()
    nodes: tuple[int, ...] = ()
    members: tuple["_Item", ...] = ()


class _Feature(msgspec.Struct):
    """A GeoJSON feature."""

    id: str | int | None = None
    properties: dict[str, Any] | None = None
    geometry: Any = None


class _Document(msgspec.Struct):
    """The top level of either format."""

    elements: list[_Item] | None = None
    features: list[_Feature] | None = None
    remark: str = ""


def json_elements(data: bytes) -> list[Element]:
    if len(data) > MAX_JSON_BYTES or data.count(b"{") + data.count(b"[") > MAX_JSON_PARTS:
        raise UserError(
            f"The map data has over {MAX_JSON_BYTES >> 20} MB of JSON, or over {MAX_JSON_PARTS:,} objects and arrays. "
            "Use a PBF extract instead."
        )
    try:
        document = msgspec.json.decode(data.removeprefix(codecs.BOM_UTF8), type=_Document)
        items = {(item.type, item.id): item for item in document.elements or ()}
        elements = [_from_item(item, items) for item in items.values() if item.tags and item.type in _TYPES.values()]
        elements += map(_from_feature, document.features or ())
    except (ValueError, OverflowError, RecursionError, msgspec.DecodeError) as error:
        raise UserError(f"The map data is damaged or cut short ({error}). Download it again.") from None
    if document.remark:
        raise UserError(f"Overpass stopped early ({document.remark[:120]}), so places are missing. Try again later.")
    if document.elements is None and document.features is None:
        raise UserError('That JSON has neither Overpass\'s "elements" nor GeoJSON\'s "features". Export the map again.')
    return [one for one in elements if not one.tags.keys().isdisjoint(PLACE_KEYS) or landmark_kind(one.tags)]


def _text_tags(tags: dict[str, Any]) -> dict[str, str]:
    return {key: str(value) for key, value in tags.items() if type(value) in (str, int)}


def _from_item(item: _Item, items: dict[tuple[str, int], _Item]) -> Element:
    """Its position comes from `out center`, `out bb` or `out geom`, or from the nodes and ways listed beside it."""
    positions = [item.center]
    if not item.center:
        positions += (_Position(item.bounds.get(f"{end}lat"), item.bounds.get(f"{end}lon")) for end in ("min", "max"))
        listed = map(items.get, {(member.type, member.ref) for member in item.members})
        for part in filter(None, (item, *item.members, *listed)):
            positions += (part, *part.geometry, *(items.get(("node", node)) for node in part.nodes))
    centre = centre_of((at.lat, at.lon) for at in positions if at)
    return Element(f"{item.type}/{item.id}", _text_tags(item.tags), centre)


def _from_feature(feature: _Feature) -> Element:
    properties = feature.properties or {}
    tags = _text_tags(properties["tags"] if isinstance(properties.get("tags"), dict) else properties)
    position = centre_of(_geometry_points(feature.geometry))
    for text in (f"{properties.get('@type', '')}{properties.get('@id')}", feature.id, properties.get("id")):
        if match := _ID.fullmatch(str(text)):
            return Element(f"{_TYPES[match[1]]}/{match[2]}", tags, position)
    return Element(f"feature/{zlib.crc32(msgspec.json.encode([tags.get('name'), position]))}", tags, position)


def _geometry_points(geometry: Any) -> Iterator[Point]:
    pending = [geometry]
    while pending:
        match pending.pop():
            case [int() | float() as lon, int() | float() as lat, *_]:
                yield Point(float(lat), float(lon))
            case {"coordinates": inner} | {"geometries": inner}:
                pending.append(inner)
            case [*parts]:
                pending += parts
