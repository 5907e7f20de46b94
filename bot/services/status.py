"""What is in the data folder."""

from datetime import datetime

import msgspec

from core.errors import UserError
from storage.catalogue import Catalogue
from storage.files import DataFolder
from storage.models import read_facts


class AreaStatus(msgspec.Struct, frozen=True):
    name: str
    source: str = ""
    places: int = 0
    reviews: int = 0
    trained: bool = False
    trained_at: datetime | None = None
    up_to_date: bool = False
    timezone: str | None = None
    problem: str | None = None


def area_status(folder: DataFolder, name: str, verify: bool = False) -> AreaStatus:
    try:
        with Catalogue(folder.catalogue(name)) as catalogue:
            info = catalogue.info
    except UserError as error:
        return AreaStatus(name, problem=folder.without_root(str(error)))
    facts = read_facts(folder.model(name), verify)
    if facts is None:
        return AreaStatus(name, info.source, info.places, info.reviews, timezone=info.timezone)
    up_to_date = facts.version.startswith(info.fingerprint)
    return AreaStatus(name, info.source, info.places, info.reviews, True, facts.trained, up_to_date, info.timezone)


def all_statuses(folder: DataFolder, verify: bool = False) -> list[AreaStatus]:
    return [area_status(folder, name, verify) for name in folder.areas()]
