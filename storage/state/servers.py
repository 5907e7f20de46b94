"""Servers' settings, whether the bot is still in them, and the areas that are shared with them."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple

import msgspec

from core.geo import Point
from core.places.landmarks import Spot
from core.requests.request import ChannelDefaults
from storage.state.database import Session, to_json


class ServerSettings(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a server's admins have chosen with `/admin setup`, and the towns of its trips."""

    area: str | None = None
    centre: Point | None = None
    timezone: str | None = None
    miles: bool = False
    only_admins_edit: bool = False
    towns: dict[str, float] = {}
    """By area, the timestamp at which it was added."""


class StoredServer(NamedTuple):
    """What every command needs of a server."""

    settings: ServerSettings = ServerSettings()
    version: int | None = None
    """It changes with the server's ratings, notes, saves, answers and corrections."""
    generation: int | None = None
    """It changes when a backup is restored."""
    menus: Mapping[str, int] = {}
    """By place, the IDs of the menus that members supplied."""
    spots: Mapping[str, Spot] = {}
    """By `spot_key`."""
    defaults: Mapping[int, ChannelDefaults] = {}

    def defaults_in(self, channel: int | None) -> ChannelDefaults:
        return self.defaults.get(channel or 0, ChannelDefaults())


_SELECT = """
SELECT json_array(json(details), version, generation,
    json((SELECT json_group_object(place, id) FROM menus WHERE server = ?1)),
    json((SELECT json_group_object(key, json_array(name, json_array(lat, lon))) FROM spots WHERE server = ?1)),
    json((SELECT json_group_object(CAST(channel AS TEXT), json(details)) FROM channel_defaults WHERE server = ?1)))
FROM servers WHERE id = ?1"""


async def load_stored_server(db: Session, server: int) -> StoredServer:
    return await db.json(StoredServer, _SELECT, server) or StoredServer()


async def load_server(db: Session, server: int) -> ServerSettings:
    return (await load_stored_server(db, server)).settings


async def ensure_server(db: Session, server: int) -> None:
    await db.write("INSERT OR IGNORE INTO servers (id) VALUES (?)", server)


async def save_server(db: Session, server: int, settings: ServerSettings) -> None:
    await ensure_server(db, server)
    await db.write("UPDATE servers SET details = ? WHERE id = ?", to_json(settings), server)


async def set_town(db: Session, server: int, area: str, added: datetime | None) -> None:
    """Add one of the server's other towns or, with no time, remove it."""
    if added:
        await ensure_server(db, server)
    change = to_json({"towns": {area: added and added.timestamp()}})
    await db.write("UPDATE servers SET details = json_patch(details, ?) WHERE id = ?", change, server)


async def start_generation(db: Session) -> None:
    """Have a running bot read every server's data afresh."""
    await db.write("UPDATE servers SET generation = random(), version = random()")


async def areas_in_use(db: Session) -> list[str]:
    """Return the areas that servers have chosen or travel to, the most popular first."""
    return await db.column(
        "SELECT area FROM (SELECT json_extract(details, '$.area') AS area, 1 AS is_own FROM servers"
        " UNION ALL SELECT key, 0 FROM servers, json_each(details, '$.towns'))"
        " WHERE area IS NOT NULL GROUP BY area ORDER BY sum(is_own) DESC"
    )


async def record_presence(db: Session, present: Collection[int], now: datetime) -> None:
    await db.write(
        "UPDATE servers SET left_at = iif(id IN (SELECT value FROM json_each(?)), NULL, coalesce(left_at, ?))",
        to_json(present),
        now,
    )


async def record_use(db: Session, server: int, now: datetime) -> None:
    """Restart the countdown of a server that counts as left. An hour's slack spares a write for every keystroke."""
    await db.write("UPDATE servers SET left_at = ?1 WHERE id = ?2 AND left_at < ?1 - 3600", now, server)


async def delete_departed(db: Session, left_before: datetime) -> None:
    departed = await db.run("DELETE FROM servers WHERE left_at < ? RETURNING id", left_before)
    await db.run_many("DELETE FROM opt_outs WHERE server = ?", departed)
    await db.run_many("DELETE FROM shared_areas WHERE server = ?", departed)


async def shared_areas(db: Session, server: int) -> set[str]:
    return set(await db.column("SELECT area FROM shared_areas WHERE server = ?", server))


async def share_area(db: Session, area: str, server: int) -> None:
    await db.write("INSERT OR IGNORE INTO shared_areas VALUES (?, ?)", area, server)


async def unshare_area(db: Session, area: str, server: int) -> None:
    await db.write("DELETE FROM shared_areas WHERE area = ? AND server = ?", area, server)
    await db.write("DELETE FROM kept_places WHERE area = ? AND server = ?", area, server)
    await set_town(db, server, area, None)
    await db.write(
        "UPDATE servers SET details = json_remove(details, '$.area')"
        " WHERE id = ? AND json_extract(details, '$.area') = ?",
        server,
        area,
    )
