"""Importing an area from Yelp's dataset, a map file or a spreadsheet."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bot.services.background import Report
from core.errors import UserError
from core.geo import Point
from core.places.place import Place
from storage.areas.catalogue import AreaInfo, Catalogue, Review, write_catalogue
from storage.files import DataFolder, area_name
from storage.sources.listing import Listing
from storage.sources.osm import read_osm_file, stored_places
from storage.sources.osm.twins import inherit_ids
from storage.sources.places_csv import read_places
from storage.sources.sheets import MAX_BYTES
from storage.sources.yelp.dataset import YelpDataset

DEFAULT_RADIUS_KM = 50.0


class Imported(NamedTuple):
    """What an import stored, and the listing that says what it left out."""

    area: str
    info: AreaInfo
    listing: Listing


def import_yelp(
    folder: DataFolder,
    area: str,
    path: Path,
    near: Point | None = None,
    radius_km: float | None = None,
    progress: Report = lambda _: None,
    source: str = "yelp",
) -> Imported:
    """Write an area's catalogue from Yelp's files. `source` is `demo` for the fictional town, in the same layout."""
    if radius_km is not None and not (near and radius_km > 0):
        raise UserError("--radius takes a distance above 0 km, and needs --near LAT,LON to measure it from.")
    area_name(area)  # Refuses a bad name before the reading.
    dataset = YelpDataset(path, progress)
    listing = Listing(dataset.places(near, radius_km or DEFAULT_RADIUS_KM), dataset.skipped)
    return save_listing(folder, area, source, listing, reviews=dataset.reviews())


def import_osm_file(folder: DataFolder, area: str, path: Path) -> Imported:
    return save_listing(folder, area, "osm", read_osm_file(path))


def import_csv_file(folder: DataFolder, area: str, path: Path, columns: str = "") -> Imported:
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    return save_listing(folder, area, "csv", read_places(data, _listed_before(folder, area, "csv"), columns))


def save_listing(
    folder: DataFolder, area: str, source: str, listing: Listing, origin: str = "", reviews: Iterable[Review] = ()
) -> Imported:
    if listing.skipped and not listing.places:
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in listing.skipped.items())
        raise UserError(f"There are no places to eat in that data, so nothing was imported (skipped: {reasons}).")
    places = inherit_ids(listing.places, _listed_before(folder, area, source)) if source == "osm" else listing.places
    info = write_catalogue(folder.catalogue(area), source, places, reviews, origin, listing.landmarks)
    return Imported(area_name(area), info, listing)


def _listed_before(folder: DataFolder, area: str, source: str) -> list[Place]:
    with suppress(UserError), Catalogue(folder.catalogue(area)) as catalogue:
        return stored_places(catalogue) if catalogue.info.source == source else []
    return []
