"""Finding areas on disk, and keeping those in use in memory."""

import asyncio
import logging
from collections import defaultdict
from datetime import datetime, timedelta
from functools import lru_cache

from core.area import Area
from core.errors import UserError
from core.requests.reader import warm_reader
from storage.areas.menus import Record, file_stamp, load_records
from storage.areas.models import UnusableModelError, read_area
from storage.files import DataFolder, area_name, file_identity

log = logging.getLogger(__name__)
_warn_once = lru_cache(16)(log.warning)
IDLE_AFTER = timedelta(hours=6)


def existing_area(folder: DataFolder, name: str) -> str:
    if folder.catalogue(name).exists():
        return area_name(name)
    areas = ", ".join(folder.areas())
    advice = f"The areas are: {areas}." if areas else "Add one with `fairfork import`."
    raise UserError(f"There is no area called {area_name(name)}. {advice}")


def load_area(folder: DataFolder, name: str) -> Area:
    return _LoadedArea(folder, existing_area(folder, name), {}).read_menus()


class _LoadedArea:
    """An area in memory, which follows its file of menus."""

    used: datetime
    file: object
    """The identity of the file that its model was read from."""
    records: dict[str, Record]
    """Its menus and sites' facts. A new model is given those of the last, which spares reading them again."""

    def __init__(self, folder: DataFolder, name: str, records: dict[str, Record]) -> None:
        self.model, self._menus = folder.model(name), folder.menus(name)
        self.file = file_identity(self.model)
        self.area = read_area(self.model)
        self.records = records
        self._applied: dict[str, Record] = {}
        self._stamp: object = None

    @property
    def is_stale(self) -> bool:
        return file_stamp(self._menus) != self._stamp

    def read_menus(self) -> Area:
        """Add the menus and sites' facts that are new. A file that cannot be read costs only those."""
        self._stamp = file_stamp(self._menus)
        try:
            self.records = load_records(self._menus, self.records)
        except UserError as error:
            _warn_once("%s", str(error))
            self.records, self._stamp = {}, None
        if not self._applied.keys() <= self.records.keys():  # The file was deleted, and its facts must go too.
            self.area, self._applied = self.area.imported, {}
        new = {place: one for place, one in self.records.items() if one is not self._applied.get(place)}
        menus = {place: one.menu for place, one in new.items() if one.menu}
        sites = {place: one.visit.as_facts() for place, one in new.items() if one.visit}
        self.area, self._applied = self.area.with_facts({}, menus, sites), self.records
        return self.area


def _warmed(folder: DataFolder, name: str, records: dict[str, Record]) -> _LoadedArea:
    loaded = _LoadedArea(folder, name, records)
    warm_reader(loaded.area.warmed())
    return loaded


class AreaCache:
    """One copy of each area for all servers. A new model file is picked up by the next command that needs it."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._areas: dict[str, _LoadedArea] = {}
        self._loading: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def get(self, name: str, now: datetime) -> Area:
        async with self._loading[name]:
            cached = self._areas.get(name)
            if cached is None:
                cached = await asyncio.to_thread(_warmed, self._folder, name, {})
            elif (file := file_identity(cached.model)) != cached.file:
                try:
                    cached = await asyncio.to_thread(_warmed, self._folder, name, cached.records)
                except UnusableModelError:
                    cached.file = file
                    log.warning("The model file of %s cannot be used. Keeping the model that is in memory.", name)
            cached.used, self._areas[name] = now, cached
            if cached.is_stale:
                await asyncio.to_thread(cached.read_menus)
            return cached.area

    def unload_idle(self, now: datetime) -> None:
        self._areas = {name: cached for name, cached in self._areas.items() if now - cached.used <= IDLE_AFTER}
