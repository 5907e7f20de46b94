"""Finding areas on disk, and keeping those in use in memory."""

import asyncio
import hashlib
import logging
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import msgspec

from core.area import Area, AreaFacts, corrected_place
from core.errors import UserError
from core.hours import Timetable
from core.menus.training import fit_menus
from core.places import OWN_PREFIX, Place
from core.reviews import Reviews
from core.taste.training import fit_taste
from storage.catalogue import timezone_of
from storage.files import DataFolder, area_name
from storage.models import read_area, read_facts

log = logging.getLogger(__name__)
IDLE_AFTER = timedelta(hours=6)
_CORRECTED_KEPT = 64


def existing_area(folder: DataFolder, name: str) -> str:
    if folder.catalogue(name).exists():
        return area_name(name)
    areas = ", ".join(folder.areas())
    advice = f"The areas are: {areas}." if areas else "Add one with `fairfork import`."
    raise UserError(f"There is no area called {area_name(name)}. {advice}")


def load_area(folder: DataFolder, name: str) -> Area:
    return read_area(folder.model(existing_area(folder, name)))


def corrected_area(area: Area | None, corrections: str) -> Area:
    """The area as one server sees it. With no area, the server's own list is all there is."""
    changes = msgspec.json.decode(corrections, type=dict[str, dict[str, Any]])
    version = hashlib.sha256(corrections.encode()).hexdigest()[:16]
    if area:
        return area.with_corrections(changes, version)
    places = [corrected_place(Place(key, ""), fields) for key, fields in changes.items() if key.startswith(OWN_PREFIX)]
    taste, menus = fit_taste(places, Reviews.none()), fit_menus(places, Reviews.none(), lambda start, stop: [])
    return Area.of(
        AreaFacts("", version, "own", timezone=timezone_of(places)), places, taste, menus, Timetable.build(places)
    )


@dataclass
class _Shelved:
    area: Area
    file: tuple[int, int] | None
    used: datetime


class AreaShelf:
    """One copy of each area for all servers. A new model file is picked up by the next command that needs it."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._areas: dict[str, _Shelved] = {}
        self._corrected: dict[int, tuple[Area | None, str, Area]] = {}
        self._loading: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def get(self, name: str, now: datetime) -> Area:
        async with self._loading[name]:
            file = self._identity(name)
            if name in self._areas and self._areas[name].file != file:
                await self._make_way(name, file)
            if name not in self._areas:
                area = await asyncio.to_thread(lambda: read_area(self._folder.model(name)).warmed())
                self._areas[name] = _Shelved(area, file, now)
            self._areas[name].used = now
            return self._areas[name].area

    def corrected(self, server: int, area: Area | None, corrections: str) -> Area:
        """Only each server's latest copy is kept, and only for the servers that asked most recently."""
        kept = self._corrected.pop(server, None)
        if kept is None or kept[:2] != (area, corrections):
            kept = area, corrections, corrected_area(area, corrections)
        self._corrected[server] = kept
        for stale in list(self._corrected)[:-_CORRECTED_KEPT]:
            self._corrected.pop(stale, None)
        return kept[2]

    def unload_idle(self, now: datetime) -> None:
        for name in [name for name, shelved in self._areas.items() if now - shelved.used > IDLE_AFTER]:
            self._unload(name)

    async def _make_way(self, name: str, file: tuple[int, int] | None) -> None:
        """The old model goes before the new one comes, so that memory never has to hold both."""
        if await asyncio.to_thread(read_facts, self._folder.model(name), verify=True):
            self._unload(name)
        elif name in self._areas:
            self._areas[name].file = file
            log.warning("The model file of %s cannot be used. Keeping the model that is in memory.", name)

    def _unload(self, name: str) -> None:
        self._areas.pop(name, None)
        self._corrected.clear()

    def _identity(self, name: str) -> tuple[int, int] | None:
        try:
            stat = self._folder.model(name).stat()
        except FileNotFoundError:
            return None
        return stat.st_ino, stat.st_mtime_ns
