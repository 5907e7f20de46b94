"""Finding a town with Nominatim, and downloading its places to eat from Overpass."""

import asyncio
import re
import time

import msgspec

from bot.services.map_servers import MapServer
from bot.services.place_lists import PlaceImport, save_listing
from bot.settings import Settings
from core.errors import UserError
from core.geo import Point, distance_km
from core.text import fold
from storage.catalogue import Catalogue
from storage.importers.osm import read_osm_json
from storage.importers.osm.json_files import MAX_JSON_BYTES
from storage.importers.osm.tags import KINDS

MAX_TEXT = 200

_CACHE_SIZE = 1000
_CACHE_SECONDS = 7 * 24 * 3600
_MAX_WAITING = 10
_QUERY_SECONDS = 180
_VICINITY_DEGREES = 0.25
_RADIUS_KM = {
    **{"city": 15.0, "municipality": 10.0, "town": 6.0},
    **dict.fromkeys(("village", "hamlet", "borough", "city_district", "suburb", "quarter", "neighbourhood"), 4.0),
}
"""The kinds of settlement, and how far each reaches where the map gives it no usable outline."""
_WIDEST_OUTLINE_KM = 200


class Town(msgspec.Struct, frozen=True):
    key: str
    """Its map element, such as `r34914`."""
    name: str
    """With its region and country."""
    centre: Point
    radius_km: float | None = None
    """None where the town is everything inside its outline."""

    @property
    def area(self) -> str:
        words = fold(self.name.partition(",")[0])[:30].split()
        return "-".join([*words, self.key])


class _Hit(msgspec.Struct):
    """A result in Nominatim's `jsonv2` format, which writes coordinates as text."""

    lat: float
    lon: float
    display_name: str
    osm_type: str = ""
    osm_id: int = 0
    category: str = ""
    type: str = ""
    addresstype: str = ""
    boundingbox: tuple[float, float, float, float] = (0, 0, 0, 0)
    extratags: dict[str, str] | None = None

    def town(self) -> Town | None:
        # A city that is also a state or a county says so in its own tags, or in those of its linked centre.
        tags = self.extratags or {}
        kinds = (self.addresstype, self.type, tags.get("linked_place"), tags.get("place"))
        kind = next((kind for kind in kinds if kind in _RADIUS_KM), None)
        if kind is None or not self.osm_type or self.category not in ("place", "boundary"):
            return None
        south, north, west, east = self.boundingbox
        # Some cities govern far-off islands or a whole province.
        outlined = self.osm_type != "node" and distance_km(Point(south, west), north, east) <= _WIDEST_OUTLINE_KM
        key = f"{self.osm_type[0]}{self.osm_id}"
        return Town(key, self.display_name, Point(self.lat, self.lon), None if outlined else _RADIUS_KM[kind])


class Maps:
    """Share one across the application: the usage rules' limits are kept here."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.nominatim = MapServer("Nominatim", settings.contact, gap=1, pauses=(3,), timeout=15, max_bytes=2**20)
        self.overpass = MapServer(
            "Overpass", settings.contact, gap=1, pauses=(30, 60), timeout=_QUERY_SECONDS + 30, max_bytes=MAX_JSON_BYTES
        )
        self._answers: dict[str, tuple[float, list[_Hit]]] = {}
        self._asking = asyncio.Lock()
        self._waiting = 0
        self._downloading = asyncio.Lock()

    async def find_towns(self, text: str) -> list[Town]:
        """The settlements of that name, the likeliest first. Not for autocomplete, which Nominatim forbids."""
        hits = await self._ask("search", q=_query_text(text), featureType="settlement", extratags="1", limit="10")
        towns: dict[str, Town] = {}
        for town in filter(None, (hit.town() for hit in hits)):
            towns.setdefault(town.name, town)
        if hits and not towns:
            raise UserError("That is a country, a region or something else that is not a town. Name a town or a city.")
        return list(towns.values())

    async def town(self, key: str) -> Town:
        for _, hits in self._answers.values():
            if town := _with_key(hits, key):
                return town
        hits = await self._ask("lookup", osm_ids=key.upper(), extratags="1") if re.fullmatch(r"[nwr]\d+", key) else []
        if town := _with_key(hits, key):
            return town
        raise UserError("That town is no longer on the map. Search for it again by name.")

    async def locate(self, text: str, near: Point | None) -> Point | None:
        """Where an address is. One in the vicinity wins over a more famous one elsewhere."""
        query = {"q": _query_text(text), "limit": "1"}
        hits = await self._ask("search", **query, viewbox=_viewbox(near), bounded="1") if near else []
        hits = hits or await self._ask("search", **query)
        return Point(hits[0].lat, hits[0].lon) if hits else None

    async def download(self, town: Town, area: str) -> PlaceImport:
        """Write the area's catalogue, or raise UserError and change nothing."""
        self._settings.folder.catalogue(area)  # Refuses a bad name before the download.
        async with self._downloading:
            data = await self.overpass.fetch("POST", self._settings.overpass_url, data={"data": _overpass_query(town)})
            return await asyncio.to_thread(self._save, town, area, data)

    async def refresh(self, area: str) -> PlaceImport:
        town, _ = await asyncio.to_thread(self._downloaded, area)
        if town is None:
            raise UserError(f"The area {area} was not downloaded by town name. Import it again to update it.")
        return await self.download(town, area)

    async def close(self) -> None:
        await self.nominatim.close()
        await self.overpass.close()

    def _save(self, town: Town, area: str, data: bytes) -> PlaceImport:
        listing = read_osm_json(data)
        if not listing.places:
            raise UserError("The map has no places to eat there, so nothing was changed. Try a larger town nearby.")
        town_before, places_before = self._downloaded(area)
        if town_before and town_before.key == town.key and len(listing.places) < places_before / 2:
            raise UserError(
                f"Overpass sent {len(listing.places):,} places where there were {places_before:,}, "
                "which looks partial, so nothing was changed. Try again later."
            )
        return save_listing(self._settings.folder, area, "osm", listing, msgspec.json.encode(town).decode())

    def _downloaded(self, area: str) -> tuple[Town | None, int]:
        """The town that the area was downloaded for, if any, and how many places it has."""
        try:
            with Catalogue(self._settings.folder.catalogue(area)) as catalogue:
                return msgspec.json.decode(catalogue.info.origin, type=Town), catalogue.info.places
        except (UserError, msgspec.DecodeError):
            return None, 0

    async def _ask(self, endpoint: str, **query: str) -> list[_Hit]:
        key = f"{endpoint} {query}".casefold()
        if self._is_stale(key):
            if self._waiting >= _MAX_WAITING:
                raise UserError("Many people are looking up addresses just now. Try again in a minute.")
            self._waiting += 1
            try:
                async with self._asking:
                    if self._is_stale(key):  # Someone ahead in the queue may have asked the same.
                        self._remember(key, await self._fetch_hits(endpoint, query))
            finally:
                self._waiting -= 1
        return self._answers[key][1]

    def _is_stale(self, key: str) -> bool:
        return key not in self._answers or self._answers[key][0] < time.monotonic()

    def _remember(self, key: str, hits: list[_Hit]) -> None:
        if len(self._answers) >= _CACHE_SIZE:
            del self._answers[next(iter(self._answers))]
        self._answers[key] = (time.monotonic() + _CACHE_SECONDS, hits)

    async def _fetch_hits(self, endpoint: str, query: dict[str, str]) -> list[_Hit]:
        url = f"{self._settings.nominatim_url.rstrip('/')}/{endpoint}"
        data = await self.nominatim.fetch("GET", url, params={**query, "format": "jsonv2", "accept-language": "en"})
        try:
            return msgspec.json.decode(data, type=list[_Hit], strict=False)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise UserError("Nominatim's answer could not be read. Try again in a few minutes.") from None


def _query_text(text: str) -> str:
    if not 0 < len(text := " ".join(text.split())) <= MAX_TEXT:
        raise UserError(f"Give a name or an address of up to {MAX_TEXT} characters.")
    return text


def _with_key(hits: list[_Hit], key: str) -> Town | None:
    return next((hit.town() for hit in hits if f"{hit.osm_type[:1]}{hit.osm_id}" == key), None)


def _viewbox(near: Point) -> str:
    corners = ((near.lon + 2 * step, near.lat + step) for step in (-_VICINITY_DEGREES, _VICINITY_DEGREES))
    return ",".join(f"{max(-180, min(lon, 180)):.2f},{max(-90, min(lat, 90)):.2f}" for lon, lat in corners)


def _overpass_query(town: Town) -> str:
    wanted = f'nwr["amenity"~"^({"|".join(KINDS)})$"]'
    if town.radius_km:
        search = f"{wanted}(around:{town.radius_km * 1000:.0f},{town.centre.lat:.6f},{town.centre.lon:.6f});"
    else:
        search = f"{'rel' if town.key[0] == 'r' else 'way'}({town.key[1:]});map_to_area->.town;{wanted}(area.town);"
    return f"[out:json][timeout:{_QUERY_SECONDS}];{search}out center;"
