"""Trips: which town a request is for, and the towns that a server has besides its own."""

import asyncio
import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from typing import NamedTuple

from bot.clients.nominatim import Town, town_key
from bot.services.context import Context
from bot.services.geocoding import find_spot
from bot.services.operations import setup
from bot.services.places.editing import Editor, km_from_town, server_to_edit
from bot.services.servers import Snapshot, keep_places, open_server
from bot.wording import town_title
from core.errors import UserError
from core.geo import Point
from core.money import local_currency
from core.places.landmarks import spot_key
from core.requests.forms import RequestText, towns_named
from core.requests.request import NEAR_KM, WHERE, Topic, Wish
from core.text import fold
from storage.state.jobs import Job, Kind, load_job
from storage.state.servers import areas_in_use, load_server, set_town
from storage.state.towns import last_meal_in, travelling_servers

MOST_TOWNS = 5
MOST_DOWNLOADS_A_DAY = 3
"""Both are for one server, and leave out its own town."""
IDLE_AFTER = timedelta(days=30)
_DAY = timedelta(days=1)


class Destination(NamedTuple):
    """The town that a request is for, and the request without the words that name it."""

    server: Snapshot
    text: RequestText
    offered: Sequence[Town] = ()
    """The towns that it may mean instead, which the server lacks."""


async def destination(context: Context, editor: Editor, usual: Snapshot, text: RequestText, chosen: str) -> Destination:
    """Find the town that a request names, or else keep to the usual one. `chosen` is the area of one that was offered.

    A district of the usual town, or of the server's own, wins over a town of the same name.
    """
    settings = usual.stored.settings
    known = {fold(town_title(area)): area for area in (*settings.towns, settings.area) if area}
    says_in = re.search(r"(?i)\bin\b", text.sentence)
    in_sentence = await asyncio.to_thread(towns_named, text.sentence, usual.area) if says_in else {}
    named = {name: text._replace(sentence=rest) for name, rest in in_sentence.items()}
    if re.fullmatch(r"\D+", text.near):
        named[text.near] = text._replace(near="")
    server = usual
    for name in sorted(named, key=lambda name: fold(name) not in known):
        own, area = dict.fromkeys([usual, await open_server(context, usual.id)]), known.get(fold(name))
        is_here = area and area == usual.settings.area
        if not is_here and (local := await _having_spot(context, own, name, name == text.near)):
            server = local
            continue
        area = chosen or area or await _imported_area(context, editor, name)
        if not area:
            try:
                towns = await setup.find_towns(context, name)
            except UserError:
                continue
            if local := next((one for one in own for town in towns if _is_district(town, one)), None):
                server = local
                continue
            if (area := towns[0].area) not in known.values():
                return Destination(usual, named[name], towns)
        return Destination(await open_server(context, usual.id, area), named[name])
    return Destination(server, text)


async def _having_spot(context: Context, own: Iterable[Snapshot], name: str, loosely: bool) -> Snapshot | None:
    """Return the town in which it is a named spot or a landmark, or `loosely` also a restaurant or a street."""
    for server in own:
        area = server.area
        if spot_key(name) in server.stored.spots:
            return server
        if await asyncio.to_thread(area.landmarks.find, name, area.centre or Point(0, 0)):
            return server
        with suppress(UserError):
            if loosely and await find_spot(area, name, None):
                return server
    return None


def _is_district(town: Town, server: Snapshot) -> bool:
    is_another = town.area != server.settings.area
    return bool(is_another and server.area.centre and km_from_town(server, town.centre) <= NEAR_KM)


async def _imported_area(context: Context, editor: Editor, name: str) -> str:
    """Give the server the operator's area of that name, if it may have one, and return it."""
    for status in await setup.available_areas(context, editor.server):
        if fold(status.name) == fold(name):
            await _make_room(context, editor)
            async with context.db.transaction() as writing:
                await set_town(writing, editor.server, status.name, context.now())
            return status.name
    return ""


def carried(wishes: Sequence[Wish], before: Snapshot, after: Snapshot) -> list[Wish]:
    """Return the wishes that hold in the town of `after`. A spot or a place holds only in its own."""
    left = {Topic.TOWN}
    if before.town != after.town:
        left |= {*WHERE, Topic.PLACE, Topic.ONLY_NAMED}
    if local_currency(before.country) != local_currency(after.country):
        left.add(Topic.BUDGET)
    return [wish for wish in wishes if wish.topic not in left]


async def job_for(context: Context, editor: Editor, channel: int, key: str) -> Job:
    """Return the job that fetches a town for the server, if that is within its limits."""
    setup.check_downloads(context)
    town = await context.maps.nominatim.town(key)
    last, now = await load_job(context.db, editor.server, Kind.TRIP), context.now()
    if last and last.succeeded is None:
        raise UserError(f"I am still fetching {town_title(last.area)}. Try again when that is done.")
    downloads = [at for at in last.downloads if now - at < _DAY] if last else []
    if (await context.area_status(town.area)).problem:
        downloads.append(now)
    if len(downloads) > MOST_DOWNLOADS_A_DAY:
        raise UserError(f"A server can fetch {MOST_DOWNLOADS_A_DAY} towns a day. Try again tomorrow.")
    await _make_room(context, editor)
    return Job(editor.server, Kind.TRIP, channel, town.area, town.key, downloads=downloads)


async def _make_room(context: Context, editor: Editor) -> None:
    """Check that the member may add a town. At the limit, drop the one that has been idle longest."""
    server = await server_to_edit(context, replace(editor, town=""))
    if len(server.settings.towns) >= MOST_TOWNS:
        if not (idle := await _idle_towns(context, server.id, _DAY)):
            raise UserError(f"A server can have {MOST_TOWNS} towns besides its own, and each of these is in use.")
        await _drop(context, server.id, idle[0])


async def drop_idle_towns(context: Context) -> None:
    for server_id in await travelling_servers(context.db):
        for area in await _idle_towns(context, server_id, IDLE_AFTER):
            await _drop(context, server_id, area)


async def _idle_towns(context: Context, server_id: int, idle_for: timedelta) -> list[str]:
    """Return the server's towns that have had no meal for so long, and have none to come. The longest idle is first."""
    towns = (await load_server(context.db, server_id)).towns
    used = {area: max(added, await last_meal_in(context.db, server_id, area)) for area, added in towns.items()}
    return [area for area in sorted(used, key=used.__getitem__) if used[area] < (context.now() - idle_for).timestamp()]


async def _drop(context: Context, server_id: int, area: str) -> None:
    """Take a town from the server, which keeps the places that it spoke of. Delete a download that no server has."""
    await keep_places(context, server_id, [area])
    async with context.db.transaction() as writing:
        await set_town(writing, server_id, area, None)
    async with context.lock("evicting"):
        if town_key(area) and area not in {*await areas_in_use(context.db), *context.maps.arriving}:
            await asyncio.to_thread(shutil.rmtree, context.settings.folder.catalogue(area).parent, True)
