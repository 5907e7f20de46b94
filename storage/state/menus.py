"""The menus that a server's members supplied."""

from collections.abc import Container

from core.errors import UserError
from storage.state.database import Session
from storage.state.servers import ensure_server

MOST_MENUS = 200
"""In one server."""


async def load_supplied_menus(db: Session, server: int) -> list[tuple[str, str, bytes]]:
    """Return each one's place, and its encoded summary and items."""
    return await db.run("SELECT place, summary, items FROM menus WHERE server = ?", server)


async def save_supplied_menu(
    db: Session, server: int, place: str, encoded: tuple[str, bytes], listed: Container[str]
) -> None:
    """At the limit, this drops the oldest menu of a place that is no longer `listed`, which no member could remove."""
    others = await db.column("SELECT place FROM menus WHERE server = ? AND place != ? ORDER BY id", server, place)
    if len(others) >= MOST_MENUS:
        unlisted = [other for other in others if other not in listed]
        if not unlisted:
            raise UserError(f"This server has {MOST_MENUS} menus of its own, which is the limit. Remove one first.")
        await delete_supplied_menu(db, server, unlisted[0])
    await ensure_server(db, server)
    await db.write("REPLACE INTO menus VALUES (NULL, ?, ?, ?, ?)", server, place, *encoded)


async def delete_supplied_menu(db: Session, server: int, place: str) -> bool:
    """Return whether there was one."""
    return bool(await db.run("DELETE FROM menus WHERE server = ? AND place = ? RETURNING 1", server, place))
