"""Geofabrik's regional extracts of the map, as https://download.geofabrik.de/technical.html describes them."""

import asyncio
import shutil
import zlib
from http import HTTPStatus
from pathlib import Path

import aiohttp
import msgspec
import numpy as np

from bot.clients.http import connector
from bot.clients.map_servers import MapServer, user_agent
from bot.clients.overpass import Progress
from bot.settings import Settings
from core.errors import UserError
from core.geo import Outline, Point
from storage.files import make_private_file

MOST_MB = 1000
_TRIES = 4
_HOLDS_A_TOWN = 0.9
"""The share of a town's ground. An extract reaches a little beyond its region, and so into towns next door."""


class Region(msgspec.Struct):
    """A feature's properties in the index."""

    name: str
    urls: dict[str, str] = {}


class _Feature(msgspec.Struct):
    properties: Region
    geometry: Outline | None = None


class _Index(msgspec.Struct):
    features: list[_Feature]


class Geofabrik:
    """A client for the download server."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.server = MapServer(
            "Geofabrik", settings.extracts_url, settings, gap=1, pause=5, timeout=60, max_bytes=2**25
        )

    async def region_of(self, town: Outline, centre: Point) -> Region:
        """Return the smallest region that holds the town."""
        index = await self.server.fetch("GET", "/index-v1.json")
        try:
            return await asyncio.to_thread(_smallest, index, town, centre)
        except (ValueError, TypeError, IndexError, msgspec.DecodeError):
            raise UserError("Geofabrik lists no map that holds the town.") from None

    async def download(self, region: Region, progress: Progress) -> Path:
        """Fetch the region's PBF file, going on from wherever an earlier try broke off. The caller deletes it."""
        headers = {"User-Agent": user_agent(self._settings), "Accept-Encoding": "identity"}
        timeout = aiohttp.ClientTimeout(3600, connect=self.server.connect_timeout, sock_read=self.server.timeout)
        async with aiohttp.ClientSession(
            headers=headers, connector=connector(), timeout=timeout, raise_for_status=True
        ) as session:
            for _ in range(_TRIES):
                try:
                    return await self._fetch_rest(session, region, progress)
                except aiohttp.ClientResponseError:
                    break
                except (aiohttp.ClientError, TimeoutError):
                    await asyncio.sleep(self.server.pause)
        raise self.server.busy()

    async def _fetch_rest(self, session: aiohttp.ClientSession, region: Region, progress: Progress) -> Path:
        # The index's address redirects to the day's file. Part of another day's must not be added to.
        async with session.head(region.urls["pbf"], allow_redirects=True) as head:
            size = head.content_length or 0
            version = head.url, size, head.headers.get("ETag"), head.headers.get("Last-Modified")
        path = self._settings.folder.extracts / f"{zlib.crc32(repr(version).encode()):x}.osm.pbf"
        make_private_file(path)
        for other in set(path.parent.glob("*.pbf")) - {path}:
            other.unlink()
        if not 0 < size <= min(MOST_MB * 10**6, shutil.disk_usage(path).free / 2):
            path.unlink()
            limit = f"I take up to {MOST_MB:,} MB, or half the free disk"
            raise UserError(f"The map of {region.name} is {size // 10**6:,} MB, and {limit}.")
        if (have := path.stat().st_size) < size:
            async with session.get(head.url, headers={"Range": f"bytes={have}-"}) as reply:
                with path.open("ab" if reply.status == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
                    for tenth in range(10 * file.tell() // size, 10):
                        await progress(f"Downloading the map of {region.name}: {10 * tenth}% of {size // 10**6:,} MB.")
                        while file.tell() < size * (tenth + 1) / 10:
                            if not file.write(await reply.content.readany()):
                                raise aiohttp.ClientPayloadError
        return path


def _smallest(index: bytes, town: Outline, centre: Point) -> Region:
    lons, lats = np.linspace(town.edges.min(axis=0), town.edges.max(axis=0), 20).T[:2]
    ground = [centre, *filter(town.holds, (Point(lat, lon) for lat in lats for lon in lons))]
    holding = [
        (np.ptp(outline.edges[:, :2], axis=0).prod(), one.properties)
        for one in msgspec.json.decode(index, type=_Index).features
        if (outline := one.geometry) and "pbf" in one.properties.urls and outline.holds(centre)
        if sum(map(outline.holds, ground)) >= _HOLDS_A_TOWN * len(ground)
    ]
    return min(holding, key=lambda pair: pair[0])[1]
