"""The context that the live bot's services share."""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import TTLCache

from bot.clients.map_servers import user_agent
from bot.clients.websites import WebPolicy, Websites
from bot.services.areas import AreaCache
from bot.services.background import Background
from bot.services.geocoding import Geocoder
from bot.services.status import AreaStatus, all_statuses, area_status
from bot.services.towns import Maps
from bot.settings import Settings
from core.errors import UserError
from storage.files import exclusively
from storage.state.database import Database, open_database

T = TypeVar("T")
_MOST_KEPT = 1_000_000
"""The sizes of all snapshots together."""
Clock = Callable[[], datetime]


@dataclass(frozen=True)
class Context:
    """The settings, database, areas, web clients and clock that every service is given."""

    settings: Settings
    db: Database
    areas: AreaCache
    maps: Maps
    websites: Websites | None
    """None if the operator has turned menu downloads off."""
    now: Clock
    _engine: ThreadPoolExecutor
    _locks: WeakValueDictionary[Hashable, asyncio.Lock] = field(default_factory=WeakValueDictionary)
    rankings: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(2))
    """In a rush, taking turns gets the first cards out at once. While one dinner reads, another is ranked."""
    snapshots: TTLCache[tuple[int, str], Any] = field(
        default_factory=lambda: TTLCache(_MOST_KEPT, 3600, getsizeof=attrgetter("size"))
    )
    """By server and town, the latest `Snapshot`."""
    background: Background = field(default_factory=Background)

    async def compute(self, work: Callable[[], T]) -> T:
        """Run CPU-bound work off the event loop. There is one thread, since more would only starve the loop."""
        return await asyncio.get_running_loop().run_in_executor(self._engine, work)

    async def after_rankings(self) -> None:
        """Let the dinners that are waiting for their picks go first."""
        async with self.rankings:
            pass

    async def area_status(self, name: str) -> AreaStatus:
        """Check an area's files against their checksums, off the event loop."""
        return await asyncio.to_thread(area_status, self.settings.folder, name, verify=True)

    async def area_statuses(self, verify: bool = False) -> list[AreaStatus]:
        return await asyncio.to_thread(all_statuses, self.settings.folder, verify)

    @property
    def geocoder(self) -> Geocoder | None:
        return self.maps.nominatim.locate if self.settings.town_downloads else None

    def need_websites(self) -> Websites:
        if self.websites is None:
            raise UserError("This bot's operator has switched menu downloads off. A menu can still come from a file.")
        return self.websites

    def lock(self, *key: Hashable) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())


@asynccontextmanager
async def open_context(settings: Settings, now: Clock, web: WebPolicy | None = None) -> AsyncIterator[Context]:
    websites = Websites(user_agent(settings), web) if settings.visits_websites else None
    async with open_database(settings.folder.state) as db:
        with ThreadPoolExecutor(1, "engine") as engine:
            yield Context(settings, db, AreaCache(settings.folder), Maps(settings), websites, now, engine)


def sole_instance(settings: Settings) -> AbstractContextManager[object]:
    """Hold the lock that keeps a second bot off the same data folder."""
    return exclusively(settings.folder.run, f"Fairfork is already running on {settings.data_dir}. Stop that one first.")
