"""Positions and distances."""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats

EARTH_RADIUS_KM = 6371.0


class Point(NamedTuple):
    lat: float
    lon: float


def distance_km(origin: Point, lat: Floats | float, lon: Floats | float) -> Floats:
    """Great-circle distance; NaN where a position is NaN."""
    north, east = np.radians(lat - origin.lat), np.radians(lon - origin.lon)
    shrink = float(np.cos(np.radians(origin.lat))) * np.cos(np.radians(lat))
    haversine = np.sin(north / 2) ** 2 + shrink * np.sin(east / 2) ** 2
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1)))
