"""Downloading a town as an area, and keeping it fresh."""

import asyncio
import math

import msgspec
from msgspec.structs import replace

from bot.clients.map_servers import BusyError, TimedOutError, TooLargeError
from bot.clients.nominatim import Nominatim, Town, town_key
from bot.clients.overpass import Overpass
from bot.services.importing import PlaceImport, save_listing
from bot.settings import Settings
from core.errors import UserError
from storage.areas.catalogue import Catalogue
from storage.sources.osm import read_osm_json

_CUTS_KM = (10.0, 5.0, 2.0)


class Maps:
    """Downloads towns from the map services. The application shares one, so that their rate limits hold."""

    def __init__(self, settings: Settings) -> None:
        self._folder = settings.folder
        self.nominatim, self.overpass = Nominatim(settings), Overpass(settings)
        self._downloading = asyncio.Lock()

    async def download(self, town: Town, area: str) -> PlaceImport:
        """Write the area's catalogue, or raise UserError and change nothing. A town that is too large is cut down."""
        self._folder.catalogue(area)  # Refuses a bad name before the download.
        return await self._fetch(town, area, [km for km in _CUTS_KM if km < (town.radius_km or math.inf)])

    async def refresh(self, area: str) -> PlaceImport:
        """Download a town again, never a smaller part of it. A damaged catalogue's town is read from its name."""
        town, _ = await asyncio.to_thread(self.downloaded, area)
        if town:
            return await self._fetch(replace(town, cut_km=None), area, [town.cut_km] if town.cut_km else [])
        if key := town_key(area):
            return await self.download(await self.nominatim.town(key), area)
        raise UserError(f"The area {area} was not downloaded by town name. Import it again to update it.")

    def downloaded(self, area: str) -> tuple[Town | None, int]:
        """The town that the area was downloaded for, if any, and how many places it has."""
        try:
            with Catalogue(self._folder.catalogue(area)) as catalogue:
                return msgspec.json.decode(catalogue.info.origin, type=Town), catalogue.info.places
        except (UserError, msgspec.DecodeError):
            return None, 0

    async def _fetch(self, town: Town, area: str, cuts_km: list[float]) -> PlaceImport:
        async with self._downloading:
            for part in (replace(town, cut_km=km) for km in (None, *cuts_km)):
                try:
                    return await asyncio.to_thread(self._save, part, area, await self.overpass.places_in(part))
                except (TooLargeError, TimedOutError) as error:
                    cause = str(error)
        raise BusyError(cause)  # So little is too much only for a server under load.

    def _save(self, town: Town, area: str, data: bytes) -> PlaceImport:
        listing = read_osm_json(data, town.region)
        if not listing.places:
            raise UserError("The map has no places to eat there, so nothing was changed. Try a larger town nearby.")
        town_before, places_before = self.downloaded(area)
        if town_before and town_before.key == town.key and len(listing.places) < places_before / 2:
            raise UserError(
                f"Overpass sent {len(listing.places):,} places where there were {places_before:,}, "
                "which looks partial, so nothing was changed. Try again later."
            )
        if town.cut_km:
            listing.warnings.append(f"The whole town could not be fetched, so this is {reach(town.cut_km)} for now.")
        return save_listing(self._folder, area, "osm", listing, msgspec.json.encode(town).decode())


def reach(radius_km: float) -> str:
    return f"everything within {radius_km:g} km of its centre"
