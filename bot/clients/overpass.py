"""Fetching a town's places to eat and landmarks from whichever Overpass instance will send them."""

import asyncio

import msgspec
from tenacity import AsyncRetrying, retry_if_exception_type, stop_after_attempt

from bot.clients.map_servers import BusyError, MapServer, TimedOutError, TooLargeError
from bot.clients.nominatim import Town
from bot.settings import Settings
from core.errors import UserError
from storage.sources.osm.json_files import MAX_JSON_BYTES
from storage.sources.osm.landmarks import LANDMARK_TAGS
from storage.sources.osm.tags import KINDS

_QUERY_SECONDS = 180
_HOPEFUL = (TooLargeError, TimedOutError, BusyError)


class _Answer(msgspec.Struct):
    """The part of Overpass's answer that says whether it is complete."""

    remark: str = ""
    """Set, under HTTP 200, when the query ran out of time or memory."""


class Overpass:
    """A client for the Overpass instances, which falls back from one to the next."""

    def __init__(self, settings: Settings) -> None:
        self.servers = [
            MapServer("Overpass", url, settings, gap=1, pause=30, timeout=_QUERY_SECONDS + 30, max_bytes=MAX_JSON_BYTES)
            for url in settings.overpass_urls
        ]

    async def places_in(self, town: Town) -> bytes:
        """Return the whole answer, as JSON. A town that was cut down has used up its retries, and gets one try."""
        rounds = stop_after_attempt(1 if town.cut_km else 3)
        return await AsyncRetrying(stop=rounds, retry=retry_if_exception_type(BusyError), reraise=True)(self._ask, town)

    async def _ask(self, town: Town) -> bytes:
        """Ask each instance in turn. If none answers, raise the error that is easiest to recover from."""
        errors = []
        for server in sorted(self.servers, key=lambda server: server.seconds_to_wait > server.gap):
            try:
                return await _whole_answer(server, _query(town))
            except UserError as error:
                errors.append(error)
        raise max(errors, key=lambda error: [isinstance(error, kind) for kind in _HOPEFUL])


async def _whole_answer(server: MapServer, query: str) -> bytes:
    data = await server.fetch("POST", data={"data": query})
    try:
        remark = (await asyncio.to_thread(msgspec.json.decode, data, type=_Answer)).remark
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise server.busy() from None
    if remark:
        raise TooLargeError(f"Overpass stopped early ({remark[:120]}), so places are missing. Try again later.")
    return data


def _query(town: Town) -> str:
    if radius_km := town.cut_km or town.radius_km:
        outline, within = "", f"around:{radius_km * 1000:.0f},{town.centre.lat:.6f},{town.centre.lon:.6f}"
    else:
        outline, within = f"{'rel' if town.key[0] == 'r' else 'way'}({town.key[1:]});map_to_area->.town;", "area.town"
    wanted = {**LANDMARK_TAGS, "amenity": [*KINDS, *LANDMARK_TAGS["amenity"]]}
    searches = "".join(f'nwr["{key}"~"^({"|".join(values)})$"]({within});' for key, values in wanted.items())
    return f"[out:json][timeout:{_QUERY_SECONDS}];{outline}({searches});out center;"
