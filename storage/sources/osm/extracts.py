"""PBF and XML extracts, read by osmium."""

import mmap
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

import osmium
from osmium.osm import Node, Relation, Way

from core.errors import UserError
from core.geo import Point
from storage.sources.listing import on_earth
from storage.sources.osm.elements import PLACE_KEYS, Element, centre_of
from storage.sources.osm.landmarks import LANDMARK_TAGS, landmark_kind
from storage.sources.osm.tags import KINDS

_IDS_A_PASS = 2**31
"""osmium's filter takes a bit for every possible ID, so this is 256 MB. The map has used 13 billion."""


def extract_elements(path: Path, file_format: str) -> Iterator[Element]:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        if file_format == "osm" and text.find(b"<remark>") >= 0:
            raise UserError(f"{path.name} holds an error from Overpass, so places are missing. Download it again.")
    try:
        yield from _elements(osmium.io.File(str(path), file_format))
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise UserError(f"{path.name} is damaged or cut short ({error}). Download it again.") from None


def _elements(file: osmium.io.File) -> Iterator[Element]:
    """Read the tagged things, then their ways, then their nodes, so that memory never holds every node's position."""
    outlines: list[tuple[str, dict[str, str], list[int], list[int]]] = []
    for item in osmium.FileProcessor(file).with_filter(osmium.filter.KeyFilter(*PLACE_KEYS, *LANDMARK_TAGS)):
        element_id = f"{type(item).__name__.lower()}/{item.id}"
        if not (item.tags.get("amenity") in KINDS or landmark_kind(item.tags)):
            # Most are benches and shops, which are only counted. Copying all their tags would be slow.
            if tags := {key: item.tags[key] for key in PLACE_KEYS if key in item.tags}:
                yield Element(element_id, tags, None)
        elif isinstance(item, Node):
            position = on_earth(item.lat, item.lon) if item.location.valid() else None
            yield Element(element_id, dict(item.tags), position)
        elif isinstance(item, Way):
            outlines.append((element_id, dict(item.tags), [node.ref for node in item.nodes], []))
        elif isinstance(item, Relation):
            nodes, ways = ([member.ref for member in item.members if member.type == kind] for kind in "nw")
            outlines.append((element_id, dict(item.tags), nodes, ways))
    if wanted := {way for *_, ways in outlines for way in ways if way > 0}:
        members = osmium.FileProcessor(file, osmium.osm.WAY).with_filter(osmium.filter.IdFilter(wanted))
        way_nodes = {way.id: [node.ref for node in way.nodes] for way in members if isinstance(way, Way)}
        del members
        for _, _, nodes, ways in outlines:
            nodes += (node for way in ways for node in way_nodes.get(way, ()))
    locations = osmium.index.create_map("sparse_mem_map")
    corners = sorted(node for _, _, nodes, _ in outlines for node in nodes if node > 0)
    for _, some in groupby(corners, lambda node: node // _IDS_A_PASS):
        with osmium.io.Reader(file, osmium.osm.NODE) as reader:
            osmium.apply(reader, osmium.filter.IdFilter(some), osmium.NodeLocationsForWays(locations))
    for element_id, tags, nodes, _ in outlines:
        points = []
        for node in nodes:
            with suppress(KeyError):  # An extract cuts off whatever crosses its edge.
                if node > 0 and (location := locations.get(node)).valid():
                    points.append(Point(location.lat, location.lon))
        yield Element(element_id, tags, centre_of(points))
