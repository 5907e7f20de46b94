"""Importing a map file or a spreadsheet as an area."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from core.errors import UserError
from core.places.place import Place
from storage.areas.catalogue import AreaInfo, Catalogue, write_catalogue
from storage.files import DataFolder, area_name
from storage.sources.listing import ColumnUse, Listing
from storage.sources.osm import read_osm_file, stored_places
from storage.sources.osm.twins import inherit_ids
from storage.sources.places_csv import read_places
from storage.sources.sheets import MAX_BYTES


@dataclass(frozen=True)
class PlaceImport:
    area: str
    info: AreaInfo
    skipped: dict[str, int]
    """Counts by reason, the commonest first."""
    warnings: list[str]
    columns: ColumnUse | None


def import_osm_file(folder: DataFolder, area: str, path: Path) -> PlaceImport:
    with _reading(path):
        listing = read_osm_file(path)
    return save_listing(folder, area, "osm", listing)


def import_csv_file(folder: DataFolder, area: str, path: Path, columns: str = "") -> PlaceImport:
    with _reading(path), path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    return save_listing(folder, area, "csv", read_places(data, _listed_before(folder, area, "csv"), columns))


def save_listing(folder: DataFolder, area: str, source: str, listing: Listing, origin: str = "") -> PlaceImport:
    if listing.skipped and not listing.places:
        reasons = ", ".join(f"{reason}: {count:,}" for reason, count in listing.skipped.items())
        raise UserError(f"There are no places to eat in that data, so nothing was imported (skipped: {reasons}).")
    places = inherit_ids(listing.places, _listed_before(folder, area, source)) if source == "osm" else listing.places
    info = write_catalogue(folder.catalogue(area), source, places, origin=origin)
    return PlaceImport(area_name(area), info, listing.skipped, listing.warnings, listing.columns)


def _listed_before(folder: DataFolder, area: str, source: str) -> list[Place]:
    with suppress(UserError), Catalogue(folder.catalogue(area)) as catalogue:
        return stored_places(catalogue) if catalogue.info.source == source else []
    return []


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"Could not read {path} ({error.strerror}). Give the path of a file.") from None
