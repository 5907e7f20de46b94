"""Standing dinners."""

from datetime import datetime

import msgspec

from core.requests.request import DinnerRequest
from storage.state.database import Session, to_json
from storage.state.dinners import Party
from storage.state.servers import ensure_server


class Weekly(msgspec.Struct):
    id: int
    server: int
    channel: int
    host: int | None
    party: Party
    wishes: DinnerRequest
    """Its time is the next meal on the wall clock, so that 19:00 stays 19:00 when the clocks change."""
    due_at: datetime

    def involves(self, member: int) -> bool:
        return member == self.host or any(seat.member == member for seat in self.party.seats)


async def load_weeklies(db: Session, server: int | None = None) -> list[Weekly]:
    rows = await db.run("SELECT details FROM weeklies WHERE ?1 IS NULL OR server = ?1", server)
    return sorted((msgspec.json.decode(details, type=Weekly) for (details,) in rows), key=lambda one: one.wishes.at)


async def due_weeklies(db: Session, now: datetime) -> list[Weekly]:
    rows = await db.run("SELECT details FROM weeklies WHERE due_at <= ?", now.timestamp())
    return [msgspec.json.decode(details, type=Weekly) for (details,) in rows]


async def save_weekly(db: Session, weekly: Weekly) -> None:
    await ensure_server(db, weekly.server)
    await db.run(
        "INSERT OR REPLACE INTO weeklies VALUES (?, ?, ?, ?)",
        weekly.id,
        weekly.server,
        weekly.due_at.timestamp(),
        to_json(weekly),
    )


async def unseat(db: Session, weekly: Weekly, member: int) -> None:
    """It goes on for the others, if there are any."""
    weekly.party.seats = [seat for seat in weekly.party.seats if seat.member != member]
    if weekly.host == member:  # The spot that they typed may be their home.
        weekly.host, weekly.wishes = None, weekly.wishes.without_spot()
    await (save_weekly if weekly.party.seats else delete_weekly)(db, weekly)


async def reschedule_weeklies(db: Session, server: int) -> None:
    """Have them looked at again, since the server's time zone may have changed."""
    await db.run("UPDATE weeklies SET due_at = 0 WHERE server = ?", server)


async def delete_weekly(db: Session, weekly: Weekly) -> None:
    await db.run("DELETE FROM weeklies WHERE id = ?", weekly.id)
