"""The state of the areas in the data folder."""

from datetime import datetime

import msgspec

from core.errors import UserError
from storage.areas.catalogue import Catalogue
from storage.areas.models import UnusableModelError, read_facts
from storage.files import DataFolder


class AreaStatus(msgspec.Struct, frozen=True):
    """The state of one area's catalogue and model."""

    name: str
    source: str = ""
    places: int = 0
    reviews: int = 0
    trained: bool = False
    trained_at: datetime | None = None
    up_to_date: bool = False
    timezone: str | None = None
    problem: str | None = None
    """What is wrong with the catalogue."""
    model_problem: str | None = None
    """Why the model cannot be used, such as `damaged`."""


def area_status(folder: DataFolder, name: str, verify: bool = False) -> AreaStatus:
    """Describe an area's catalogue and model. `verify` also reads both whole, against their checksums."""
    try:
        with Catalogue(folder.catalogue(name)) as catalogue:
            info = catalogue.info
            if verify:
                catalogue.verify()
    except UserError as error:
        return AreaStatus(name, problem=folder.without_root(str(error)))
    status = AreaStatus(name, info.source, info.places, info.reviews, timezone=info.timezone)
    try:
        facts = read_facts(folder.model(name), verify)
    except UnusableModelError as error:
        return msgspec.structs.replace(status, model_problem=error.state)
    up_to_date = facts.version.startswith(info.fingerprint)
    return msgspec.structs.replace(status, trained=True, trained_at=facts.trained, up_to_date=up_to_date)


def all_statuses(folder: DataFolder, verify: bool = False) -> list[AreaStatus]:
    return [area_status(folder, name, verify) for name in folder.areas()]
