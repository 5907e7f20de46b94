"""A tagged thing on the map, whichever format it came in."""

from collections.abc import Iterable
from typing import NamedTuple

from core.geo import Point
from storage.sources.listing import on_earth

Tags = dict[str, str]
FORMER_AMENITY_KEYS = tuple(f"{stage}:amenity" for stage in ("disused", "abandoned", "was", "demolished", "removed"))
PLACE_KEYS = ("amenity", "shop", *FORMER_AMENITY_KEYS)
"""An element with none of these is a road, a building or a tree, and is not even counted."""


class Element(NamedTuple):
    """A node, way or relation, with its tags and centre."""

    id: str
    """Such as `node/123`."""
    tags: Tags
    position: Point | None


def centre_of(positions: Iterable[tuple[float | None, float | None]]) -> Point | None:
    """The middle of the box around the valid positions, which is what Overpass gives as `center`."""
    valid = [point for lat, lon in positions if (point := on_earth(lat, lon))]
    return Point(*[round((min(axis) + max(axis)) / 2, 7) for axis in zip(*valid, strict=True)]) if valid else None
