"""Weekly dinners in SQLite."""

from datetime import datetime

from msgspec.structs import replace

from core.dinner.weekly import Weekly
from core.requests.request import WHERE
from storage.state.database import Session, to_json
from storage.state.servers import ensure_server, load_stored_server


async def load_weeklies(db: Session, server: int | None = None) -> list[Weekly]:
    weeklies = await db.decoded(Weekly, "SELECT details FROM weeklies WHERE ?1 IS NULL OR server = ?1", server)
    return sorted(weeklies, key=lambda one: one.request.at)


async def due_weeklies(db: Session, now: datetime) -> list[Weekly]:
    return await db.decoded(Weekly, "SELECT details FROM weeklies WHERE due_at <= ?", now)


async def save_weekly(db: Session, weekly: Weekly) -> None:
    await ensure_server(db, weekly.server)
    await db.write(
        "INSERT OR REPLACE INTO weeklies VALUES (?, ?, ?, ?)",
        weekly.id,
        weekly.server,
        weekly.due_at,
        to_json(weekly),
    )


async def leave_weekly(db: Session, weekly: Weekly, member: int) -> bool:
    """Return whether it goes on, which it does if there are other diners."""
    after = weekly.without(member)
    if not after.party.participants:
        await delete_weekly(db, weekly)
        return False
    if after.request != weekly.request:  # The host's spot has gone with them, so the channel's takes its place.
        usual = (await load_stored_server(db, weekly.server)).defaults_in(weekly.channel).wishes
        where = (wish for wish in usual if wish.topic in WHERE)
        after = replace(after, request=after.request.with_wishes(*where))
    await save_weekly(db, after)
    return True


async def reschedule_weeklies(db: Session, server: int) -> None:
    """Have them looked at again, since the server's time zone may have changed."""
    await db.write("UPDATE weeklies SET due_at = 0 WHERE server = ?", server)


async def delete_weekly(db: Session, weekly: Weekly) -> None:
    await db.write("DELETE FROM weeklies WHERE id = ?", weekly.id)
