"""Fetching a town's places to eat and landmarks from whichever Overpass instance will send them."""

import asyncio
import re

import msgspec

from bot.clients.map_servers import BusyError, MapServer, TimedOutError, TooLargeError
from bot.clients.nominatim import Town
from bot.settings import Settings
from core.errors import UserError
from storage.sources.osm.json_files import MAX_JSON_BYTES
from storage.sources.osm.landmarks import LANDMARK_TAGS
from storage.sources.osm.tags import KINDS

_QUERY_SECONDS = 180
_MOST_MIB = 512
"""The memory that a query declares at first, which is Overpass's default."""
_ROUNDS = 3
_OUT_OF_RESOURCES = re.compile("timed out|out of memory")
_EMPTY_ARRAY = re.compile(rb"\[\s*]")
_HOPEFUL = (TooLargeError, TimedOutError, BusyError)


class _Answer(msgspec.Struct):
    """The part of Overpass's answer that says whether it is complete."""

    elements: msgspec.Raw
    remark: str = ""
    """Set, under HTTP 200, when the query ran out of time or memory, or the server failed on the way."""


class Overpass:
    """A client for the Overpass instances, which falls back from one to the next."""

    def __init__(self, settings: Settings) -> None:
        self.servers = [
            MapServer("Overpass", url, settings, gap=1, pause=30, timeout=_QUERY_SECONDS + 30, max_bytes=MAX_JSON_BYTES)
            for url in settings.overpass_urls
        ]

    async def places_in(self, town: Town) -> bytes:
        """Return the whole answer, as JSON. A town that was cut down has used up its retries, and gets one try."""
        if town.cut_km:
            return await self._ask(town, _MOST_MIB // 2)
        mebibytes = _MOST_MIB
        for _ in range(_ROUNDS - 1):
            try:
                return await self._ask(town, mebibytes)
            except TimedOutError:
                # A loaded server admits a query by the memory that it declares, however little it would use.
                mebibytes //= 2
            except BusyError:
                continue
        return await self._ask(town, mebibytes)

    async def _ask(self, town: Town, mebibytes: int) -> bytes:
        """Ask each instance in turn. If none answers, raise the error that is easiest to recover from."""
        errors = []
        for server in sorted(self.servers, key=lambda server: server.seconds_to_wait > server.gap):
            try:
                return await _whole_answer(server, town, mebibytes)
            except UserError as error:
                errors.append(error)
        raise max(errors, key=lambda error: [isinstance(error, kind) for kind in _HOPEFUL])


async def _whole_answer(server: MapServer, town: Town, mebibytes: int) -> bytes:
    data = await server.fetch("POST", data={"data": _query(town, mebibytes)})
    try:
        answer = await asyncio.to_thread(msgspec.json.decode, data, type=_Answer)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise server.busy() from None
    if _OUT_OF_RESOURCES.search(answer.remark):
        raise TooLargeError(f"Overpass stopped early ({answer.remark[:120]}), so places are missing. Try again later.")
    if answer.remark:
        raise server.busy()
    # Each instance builds its own outlines, hours late. One that it lacks is no error, but has nothing inside it.
    if not (town.cut_km or town.radius_km) and _EMPTY_ARRAY.fullmatch(answer.elements):
        raise TooLargeError("Overpass found no places inside the town's outline. Try again later.")
    return data


def _query(town: Town, mebibytes: int) -> str:
    if radius_km := town.cut_km or town.radius_km:
        outline, within = "", f"around:{radius_km * 1000:.0f},{town.centre.lat:.6f},{town.centre.lon:.6f}"
    else:
        outline, within = f"{'rel' if town.key[0] == 'r' else 'way'}({town.key[1:]});map_to_area->.town;", "area.town"
    wanted = {**LANDMARK_TAGS, "amenity": [*KINDS, *LANDMARK_TAGS["amenity"]]}
    searches = "".join(f'nwr["{key}"~"^({"|".join(values)})$"]({within});' for key, values in wanted.items())
    return f"[out:json][timeout:{_QUERY_SECONDS}][maxsize:{mebibytes << 20}];{outline}({searches});out center;"
