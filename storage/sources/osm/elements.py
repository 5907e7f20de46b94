"""A tagged thing on the map, whichever format it came in."""

from collections.abc import Iterable
from typing import NamedTuple

from core.geo import Point

Tags = dict[str, str]
FORMER_AMENITY_KEYS = tuple(f"{stage}:amenity" for stage in ("disused", "abandoned", "was", "demolished", "removed"))
TELLING_KEYS = ("amenity", "shop", *FORMER_AMENITY_KEYS)
"""An element with none of these is a road, a building or a tree, and is not even counted."""


class Element(NamedTuple):
    id: str
    """Such as `node/123`."""
    tags: Tags
    position: Point | None


def centre_of(points: Iterable[Point]) -> Point | None:
    """The middle of the bounding box, which is what Overpass gives as `center`."""
    on_earth = [point for point in points if abs(point.lat) <= 90 and abs(point.lon) <= 180 and point != (0, 0)]
    if not on_earth:
        return None
    return Point(*(round((min(axis) + max(axis)) / 2, 7) for axis in zip(*on_earth, strict=True)))
