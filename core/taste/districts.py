"""A place's position as shares of overlapping districts, so that a linear score can favour any parts of town."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.geo import Point, distance_km
from core.places.place import Place

DISTRICT = "district:"
_MOST_DISTRICTS = 32
_PLACES_A_DISTRICT = 25
_OVERLAP = 1.5
_NARROWEST_KM = 0.1


def positions_of(places: Sequence[Place]) -> Floats:
    """Latitude and longitude; NaN where unknown."""
    return np.array([(place.lat, place.lon) for place in places], float).reshape(-1, 2)


def find_districts(positions: Floats, visits: Ints) -> Floats:
    """One row a district: latitude, longitude and radius in km. They lie closer together where more people eat."""
    from sklearn.cluster import KMeans

    known = ~np.isnan(positions).any(axis=1)
    positions = positions[known]
    count = min(_MOST_DISTRICTS, len(np.unique(positions.round(3), axis=0)) // _PLACES_A_DISTRICT)
    if count < 2:
        return np.zeros((0, 3))
    to_flat = np.array([1, np.cos(np.radians(np.median(positions[:, 0])))])
    clusters = KMeans(count, random_state=0).fit(positions * to_flat, sample_weight=visits[known] + 1)
    centres = (clusters.cluster_centers_ / to_flat).round(5)
    radius = max(_OVERLAP * float(np.median(_distances(positions, centres).min(axis=1))), _NARROWEST_KM)
    return np.column_stack([centres, np.full(count, radius)])


def district_shares(positions: Floats, districts: Floats) -> Floats:
    """Each row sums to 1. A place with no position belongs to all districts alike."""
    closeness = np.nan_to_num(-0.5 * (_distances(positions, districts) / districts[:, 2]) ** 2)
    shares = np.exp(closeness - closeness.max(axis=1, keepdims=True, initial=-np.inf))
    # Rounding drops the denormal numbers that would slow every later product.
    return (shares / shares.sum(axis=1, keepdims=True)).round(6).astype(np.float32)


def _distances(positions: Floats, centres: Floats) -> Floats:
    distances = np.empty((len(positions), len(centres)))
    for column, centre in enumerate(centres):
        distances[:, column] = distance_km(Point(*centre[:2]), positions[:, 0], positions[:, 1])
    return distances
