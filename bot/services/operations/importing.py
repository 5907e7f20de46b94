"""Importing Yelp's dataset as an area."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from core.errors import UserError
from core.geo import Point
from storage.areas.catalogue import AreaInfo, write_catalogue
from storage.files import DataFolder
from storage.sources.yelp.dataset import YelpDataset

DEFAULT_RADIUS_KM = 50.0


@dataclass(frozen=True)
class YelpImport:
    info: AreaInfo
    closed: int
    """Places that are learnt from but never offered."""
    skipped_businesses: dict[str, int]
    skipped_reviews: dict[str, int]
    """Counts by reason, the commonest first."""


def import_yelp(
    folder: DataFolder,
    area: str,
    path: Path,
    near: Point | None = None,
    radius_km: float | None = None,
    progress: Callable[[str], None] = lambda _: None,
    source: str = "yelp",
) -> YelpImport:
    """`source` is `demo` for the fictional town, which comes in Yelp's layout but not under Yelp's terms."""
    if radius_km is not None and not (near and radius_km > 0):
        raise UserError("--radius takes a distance above 0 km, and needs --near LAT,LON to measure it from.")
    catalogue = folder.catalogue(area)
    with closing(YelpDataset(path, progress)) as dataset:
        places = dataset.places(near, radius_km or DEFAULT_RADIUS_KM)
        info = write_catalogue(catalogue, source, places, dataset.reviews())
    return YelpImport(
        info,
        closed=sum(place.closed for place in places),
        skipped_businesses=dict(dataset.skipped_businesses.most_common()),
        skipped_reviews=dict(dataset.skipped_reviews.most_common()),
    )
