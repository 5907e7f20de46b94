"""An admin's choices for their server."""

import asyncio
import re
import shutil
from dataclasses import dataclass
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from msgspec.structs import replace

from bot.services.context import Context
from bot.services.homes import open_home
from bot.services.retraining import Retrainer
from bot.services.status import AreaStatus, all_statuses
from bot.services.towns import Town
from bot.services.wishes import locate
from core.errors import UserError
from core.text import fold
from storage.state.dinners import revisit_votes
from storage.state.servers import areas_in_use, load_server, save_server, shared_areas
from storage.state.weeklies import reschedule_weeklies

OWN_LIST = "own list only"
_DOWNLOADED = re.compile(r".*-[nrw]\d+")


@dataclass(frozen=True)
class Choices:
    area: str = ""
    centre: str = ""
    timezone: str = ""
    miles: bool | None = None
    only_admins_edit: bool | None = None


async def areas_on_offer(context: Context, server: int) -> list[AreaStatus]:
    """A spreadsheet is somebody's private list, so it is offered only where the operator shared it."""
    shared = await shared_areas(context.db, server)
    statuses = await asyncio.to_thread(all_statuses, context.settings.folder)
    return [one for one in statuses if not one.problem and (one.source != "csv" or one.name in shared)]


async def configure(context: Context, retrainer: Retrainer, server: int, choices: Choices) -> None:
    changes: dict[str, Any] = {"miles": choices.miles, "only_admins_edit": choices.only_admins_edit}
    changes = {name: value for name, value in changes.items() if value is not None}
    if choices.timezone:
        changes["timezone"] = _read_timezone(choices.timezone)
    area = (await load_server(context.db, server)).area
    if choices.area and (chosen := await _ready_area(context, retrainer, server, choices.area)) != area:
        area = changes["area"] = chosen
        if chosen:
            changes = {"centre": None, "timezone": None} | changes  # They described the old area.
    if choices.centre:
        known = await context.shelf.get(area, context.now()) if area else None
        known = known or (await open_home(context, server, needs_places=False)).area
        changes["centre"] = await locate(known, choices.centre, context.geocoder)
    async with context.db.transaction() as writing:
        await save_server(writing, server, replace(await load_server(writing, server), **changes))
        await reschedule_weeklies(writing, server)
        await revisit_votes(writing, server)


async def find_towns(context: Context, name: str) -> list[Town]:
    _check_downloads(context)
    if towns := await context.maps.find_towns(name):
        return towns
    raise UserError(f"OpenStreetMap knows no town called “{name}”. Try adding its country or region.")


async def adopt_town(context: Context, retrainer: Retrainer, server: int, key: str) -> None:
    """Servers in one town share one download."""
    _check_downloads(context)
    town = await context.maps.town(key)
    async with context.lock("towns"):
        statuses = await asyncio.to_thread(all_statuses, context.settings.folder)
        if town.area not in {status.name for status in statuses}:
            surplus = await _giving_way(context, [status.name for status in statuses if status.source == "osm"])
            await context.maps.download(town, town.area)
            for name in set(surplus) - await areas_in_use(context.db):
                await asyncio.to_thread(shutil.rmtree, context.settings.folder.catalogue(name).parent)
        await configure(context, retrainer, server, Choices(town.area, f"{town.centre.lat:f},{town.centre.lon:f}"))


async def _giving_way(context: Context, towns: list[str]) -> list[str]:
    """A town that a server downloaded and none uses now gives way. The operator's own imports never do."""
    excess = len(towns) + 1 - context.settings.max_towns
    in_use = await areas_in_use(context.db)
    spare = [name for name in towns if name not in in_use and _DOWNLOADED.fullmatch(name)]
    if excess > len(spare):
        raise UserError("This bot holds as many towns as its operator allows. Ask them for room.")
    return spare[: max(excess, 0)]


@cache
def timezones() -> list[str]:
    return sorted(zone for zone in available_timezones() if zone[0].isupper() and zone != "Factory")


def _read_timezone(text: str) -> str:
    for zone in timezones():
        if fold(text) in (fold(zone), fold(zone.rpartition("/")[2])) and not zone.startswith("Etc/GMT"):
            return zone
    raise UserError(f"I don't know the time zone “{text}”. Choose one from the list, such as Europe/Helsinki.")


async def _ready_area(context: Context, retrainer: Retrainer, server: int, name: str) -> str | None:
    if fold(name) == OWN_LIST:
        return None
    status = next((one for one in await areas_on_offer(context, server) if fold(one.name) == fold(name)), None)
    if status is None:
        raise UserError(f"There is no area called “{name}” here. Choose one from the list, or use `town` instead.")
    if not status.trained and not (run := await retrainer.retrain(status.name)).succeeded:
        raise UserError(f"That area could not be trained. {run.outcome}")
    return status.name


def _check_downloads(context: Context) -> None:
    if not context.settings.town_downloads:
        raise UserError("This bot's operator has switched town downloads off. Choose an `area`, or use `/place add`.")
