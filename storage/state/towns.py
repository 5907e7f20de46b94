"""What a server holds of its other towns: copies of the places that it has spoken of, and when it last went there."""

import math
from collections.abc import Mapping

from core.places.facts import Correction
from core.places.place import Place
from storage.state.database import Session, to_json

_SPOKEN_OF = " UNION ".join(
    [
        *(f"SELECT place FROM {table} WHERE server = ?1" for table in ("ratings", "saves", "corrections", "menus")),
        "SELECT value FROM profiles, json_each(details, '$.vetoes') WHERE server = ?1",
        "SELECT went_to FROM dinners WHERE server = ?1 AND went_to IS NOT NULL",
    ]
)


async def unkept_places(db: Session, server: int) -> set[str]:
    """Return the IDs of the places that the server has spoken of, and has no copy of."""
    return set(await db.column(f"{_SPOKEN_OF} EXCEPT SELECT id FROM kept_places WHERE server = ?1", server))


async def save_kept_places(db: Session, server: int, area: str, places: Mapping[str, Place]) -> None:
    await db.run_many(
        "REPLACE INTO kept_places VALUES"
        " (?1, ?2, ?3, json_set(json_remove(?4, '$.id', '$.other_ids', '$.sources'), '$.town', ?3))",
        [(server, place_id, area, to_json(place)) for place_id, place in places.items()],
    )


async def load_kept_places(db: Session, server: int, outside: str) -> dict[str, Correction]:
    """Return the fields of the places that are outside an area, by ID."""
    return await db.json(
        dict,
        "SELECT json_group_object(id, json(details)) FROM kept_places WHERE server = ? AND area != ?",
        server,
        outside,
    )


async def delete_unspoken(db: Session) -> None:
    """Delete the copies of places of which nothing is said any longer."""
    servers = await db.run("SELECT DISTINCT server FROM kept_places")
    await db.run_many(f"DELETE FROM kept_places WHERE server = ?1 AND id NOT IN ({_SPOKEN_OF})", servers)


async def travelling_servers(db: Session) -> list[int]:
    return await db.column("SELECT id FROM servers WHERE json_extract(details, '$.towns') != '{}'")


async def last_meal_in(db: Session, server: int, area: str) -> float:
    """Return a timestamp: 0 if there was no meal, and infinity if a regular or a channel's default is there."""
    is_there = "WHERE server = ?1 AND instr(details, ?2)"
    [(is_standing, latest)] = await db.run(
        f"SELECT EXISTS (SELECT 1 FROM weeklies {is_there} UNION SELECT 1 FROM channel_defaults {is_there}),"
        f" coalesce(max(meal_at), 0) FROM dinners {is_there} AND (due_at IS NOT NULL OR went_to IS NOT NULL)",
        server,
        f'"topic":"town","value":{to_json(area)}',
    )
    return math.inf if is_standing else latest
