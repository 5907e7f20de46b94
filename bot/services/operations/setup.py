"""An admin's choices for their server."""

import asyncio
import shutil
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from bot.clients.nominatim import Town, town_key
from bot.services.context import Context
from bot.services.dinners.requests import locate
from bot.services.operations.status import AreaStatus, all_statuses, area_status
from bot.services.operations.timezones import read_timezone
from bot.services.servers import open_server
from core.errors import UserError
from core.text import fold
from storage.state.database import Session
from storage.state.dinners import revisit_votes
from storage.state.jobs import Kind, drop_job
from storage.state.servers import areas_in_use, load_server, save_server, shared_areas
from storage.state.weeklies import reschedule_weeklies

OWN_LIST = "own list only"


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


async def untrained_choice(context: Context, server: int, name: str) -> str | None:
    """The area of that name, if it must be trained before it can be chosen."""
    area = await _area_called(context, server, name)
    status = await asyncio.to_thread(area_status, context.settings.folder, area, verify=True) if area else None
    return status.name if status and not status.trained else None


async def configure(context: Context, server: int, choices: Choices) -> None:
    changes = await read_choices(context, server, choices)
    async with context.db.transaction() as writing:
        await apply_changes(writing, server, changes)
        if choices.area:
            await drop_job(writing, server, Kind.SETUP)  # A town that is still on its way is no longer wanted.


async def read_choices(context: Context, server: int, choices: Choices) -> dict[str, Any]:
    """The fields of the server's settings that they change."""
    changes: dict[str, Any] = {"miles": choices.miles, "only_admins_edit": choices.only_admins_edit}
    changes = {name: value for name, value in changes.items() if value is not None}
    area = (await load_server(context.db, server)).area
    if choices.area and (chosen := await _area_called(context, server, choices.area)) != area:
        area = changes["area"] = chosen
        if chosen:
            changes |= {"centre": None, "timezone": None}  # They described the old area.
    if choices.timezone or choices.centre:
        known = await context.areas.get(area, context.now()) if area else None
        known = known or (await open_server(context, server, needs_places=False)).area
        if choices.timezone:
            changes["timezone"] = await asyncio.to_thread(read_timezone, choices.timezone, known.facts.timezone)
        if choices.centre:
            changes["centre"] = await locate(known, choices.centre, context.geocoder)
    return changes


async def apply_changes(writing: Session, server: int, changes: dict[str, Any]) -> None:
    await save_server(writing, server, replace(await load_server(writing, server), **changes))
    await reschedule_weeklies(writing, server)
    await revisit_votes(writing, server)


async def find_towns(context: Context, name: str) -> list[Town]:
    check_downloads(context)
    if towns := await context.maps.nominatim.find_towns(name):
        return towns
    raise UserError(f"OpenStreetMap knows no town called “{name}”. Try adding its country or region.")


async def fetch_town(context: Context, key: str) -> tuple[Town, list[str]]:
    """The town, with any warnings. Servers in one town share one download. Call this under the `towns` lock."""
    check_downloads(context)
    town, folder = await context.maps.nominatim.town(key), context.settings.folder
    if not (await asyncio.to_thread(area_status, folder, town.area, verify=True)).problem:
        return town, []
    statuses = await asyncio.to_thread(all_statuses, folder)
    surplus = await _giving_way(
        context, [one.name for one in statuses if one.source == "osm" and one.name != town.area]
    )
    download = await context.maps.download(town, town.area)
    for name in set(surplus) - await areas_in_use(context.db):
        await asyncio.to_thread(shutil.rmtree, folder.catalogue(name).parent)
    return town, download.warnings


async def _giving_way(context: Context, towns: list[str]) -> list[str]:
    """A town that a server downloaded and none uses now gives way. The operator's own imports never do."""
    excess = len(towns) + 1 - context.settings.max_towns
    in_use = await areas_in_use(context.db)
    spare = [name for name in towns if name not in in_use and town_key(name)]
    if excess > len(spare):
        raise UserError("This bot holds as many towns as its operator allows. Ask them for room.")
    return spare[: max(excess, 0)]


async def _area_called(context: Context, server: int, name: str) -> str | None:
    if fold(name) == OWN_LIST:
        return None
    for status in await areas_on_offer(context, server):
        if fold(status.name) == fold(name):
            return status.name
    raise UserError(f"There is no area called “{name}” here. Choose one from the list, or use `town` instead.")


def check_downloads(context: Context) -> None:
    if not context.settings.town_downloads:
        raise UserError("This bot's operator has switched town downloads off. Choose an `area`, or use `/place add`.")
