"""An admin's choices for their server, and the status that admins are shown."""

import asyncio
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from msgspec.structs import replace

from bot.clients.nominatim import Town, town_key
from bot.clients.overpass import Progress
from bot.services.areas import existing_area
from bot.services.context import Context
from bot.services.geocoding import find_spot
from bot.services.members.links import list_links
from bot.services.operations.retraining import Retrainer
from bot.services.operations.timezones import read_timezone
from bot.services.servers import keep_places, open_server
from bot.services.status import AreaStatus
from core.errors import UserError
from core.text import fold
from storage.state.database import Session
from storage.state.dinners import revisit_dinners
from storage.state.jobs import Job, Kind, Run, drop_job, load_job, load_run
from storage.state.servers import (
    ServerSettings,
    areas_in_use,
    load_server,
    save_server,
    share_area,
    shared_areas,
    unshare_area,
)
from storage.state.weeklies import reschedule_weeklies

OWN_LIST = "own list only"


@dataclass(frozen=True)
class Choices:
    """The options of `/admin setup`, as typed. Whatever is empty stays as it was."""

    area: str = ""
    centre: str = ""
    timezone: str = ""
    miles: bool | None = None
    only_admins_edit: bool | None = None


class ServerStatus(NamedTuple):
    """What `/admin status` shows."""

    settings: ServerSettings
    area: AreaStatus | None
    last_run: Run | None
    next_run: datetime | None
    """None while a run is going on."""
    links: int
    setup: Job | None


async def server_status(context: Context, retrainer: Retrainer, server_id: int) -> ServerStatus:
    settings = await load_server(context.db, server_id)
    area = settings.area
    return ServerStatus(
        settings,
        await context.area_status(area) if area else None,
        await load_run(context.db, area or ""),
        None if retrainer.training == area else retrainer.next_run(),
        len(await list_links(context, server_id)),
        await load_job(context.db, server_id, Kind.SETUP),
    )


async def share(context: Context, area: str, server_id: int, revoke: bool) -> str:
    """Let a server choose an area that came from a spreadsheet, or take that back. Return the area's name."""
    name = existing_area(context.settings.folder, area)
    async with context.db.transaction() as writing:
        await (unshare_area if revoke else share_area)(writing, name, server_id)
    return name


async def available_areas(context: Context, server_id: int) -> list[AreaStatus]:
    """List the areas that a server may choose. One from a spreadsheet is private until the operator shares it."""
    shared = await shared_areas(context.db, server_id)
    statuses = await context.area_statuses()
    return [one for one in statuses if not one.problem and (one.source != "csv" or one.name in shared)]


async def untrained_choice(context: Context, server_id: int, name: str) -> str | None:
    """Return the area of that name if it must be trained before it can be chosen, and otherwise None."""
    area = await _area_called(context, server_id, name)
    return area if area and not (await context.area_status(area)).trained else None


async def configure(context: Context, server_id: int, choices: Choices) -> None:
    changes = await read_choices(context, server_id, choices)
    async with context.db.transaction() as writing:
        await apply_changes(writing, server_id, changes)
        if choices.area:
            await drop_job(writing, server_id, Kind.SETUP)  # A town that is still on its way is no longer wanted.


async def read_choices(context: Context, server_id: int, choices: Choices) -> dict[str, Any]:
    """Check the choices, and return the settings that they change, by field name."""
    changes: dict[str, Any] = {"miles": choices.miles, "only_admins_edit": choices.only_admins_edit}
    changes = {name: value for name, value in changes.items() if value is not None}
    area = (await load_server(context.db, server_id)).area
    if choices.area and (chosen := await _area_called(context, server_id, choices.area)) != area:
        await keep_places(context, server_id, [area] if area else [])
        area = changes["area"] = chosen
        if chosen:
            changes |= {"centre": None, "timezone": None}  # They described the old area.
    if choices.timezone or choices.centre:
        known = await context.areas.get(area, context.now()) if area else None
        known = known or (await open_server(context, server_id)).area
        if choices.timezone:
            changes["timezone"] = await asyncio.to_thread(read_timezone, choices.timezone, known.facts.timezone)
        if choices.centre:
            changes["centre"] = (await find_spot(known, choices.centre, context.geocoder)).point
    return changes


async def apply_changes(writing: Session, server_id: int, changes: dict[str, Any]) -> None:
    await save_server(writing, server_id, replace(await load_server(writing, server_id), **changes))
    await reschedule_weeklies(writing, server_id)
    await revisit_dinners(writing, server_id)


async def find_towns(context: Context, name: str) -> list[Town]:
    check_downloads(context)
    if towns := await context.maps.nominatim.find_towns(name):
        return towns
    raise UserError(f"OpenStreetMap knows no town called “{name}”. Check the spelling, or add its country.")


async def fetch_town(context: Context, town: Town, progress: Progress) -> list[str]:
    """Download a town unless it is here already, and return any warnings.

    At the limit, it takes the room of a download that no server uses. The operator's own imports are kept.
    """
    if not (await context.area_status(town.area)).problem:
        return []

    excess, spare = await _room(context, context.maps.arriving)
    if excess > len(spare):
        raise UserError("This bot holds as many towns as its operator allows. Ask them for room.")
    download = await context.maps.download(town, town.area, progress)
    async with context.lock("evicting"):
        excess, spare = await _room(context)
        for name in spare[:excess]:
            await asyncio.to_thread(shutil.rmtree, context.settings.folder.catalogue(name).parent)
    return download.listing.warnings


async def _room(context: Context, arriving: Iterable[str] = ()) -> tuple[int, list[str]]:
    """Return how many towns there are too many, and the downloads that could go."""
    towns = {one.name for one in await context.area_statuses() if one.source == "osm"}.union(arriving)
    spare = sorted(filter(town_key, towns.difference(await areas_in_use(context.db), context.maps.arriving)))
    return max(len(towns) - context.settings.max_towns, 0), spare


async def _area_called(context: Context, server_id: int, name: str) -> str | None:
    if fold(name) == OWN_LIST:
        return None
    for status in await available_areas(context, server_id):
        if fold(status.name) == fold(name):
            return status.name
    raise UserError(f"There is no area called “{name}” here. Choose one from the list, or use `town` instead.")


def check_downloads(context: Context) -> None:
    if not context.settings.town_downloads:
        raise UserError("This bot's operator has switched town downloads off. Choose an `area`, or use `/place`.")
