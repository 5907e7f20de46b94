"""A server's own places, and its corrections to the area's."""

from collections.abc import Mapping
from typing import Any

from storage.state.database import Session, to_json
from storage.state.servers import ensure_server


async def load_corrections(db: Session, server: int) -> str:
    """As one JSON object, which also serves as the key to a cache."""
    [(corrections,)] = await db.run(
        "SELECT json_group_object(place, json(changes)) FROM corrections WHERE server = ?", server
    )
    return corrections


async def count_corrections(db: Session, server: int) -> int:
    return (await db.run("SELECT count(*) FROM corrections WHERE server = ?", server))[0][0]


async def correct_place(db: Session, server: int, place_id: str, changes: Mapping[str, Any]) -> None:
    await ensure_server(db, server)
    await db.run(
        "INSERT INTO corrections VALUES (?, ?, ?)"
        " ON CONFLICT DO UPDATE SET changes = json_patch(changes, excluded.changes)",
        server,
        place_id,
        to_json(changes),
    )
