"""Everything held on one person, across all servers: finding it and erasing it."""

from collections.abc import Collection
from datetime import datetime

from core.dinner.events import forget_member
from storage.state import ledger
from storage.state.database import Session, to_json
from storage.state.dinners import dinners_of, revisit_dinners, save_change
from storage.state.members import EVERY_SERVER, known_members, opt_out
from storage.state.weeklies import leave_weekly, load_weeklies

FORGOTTEN = f"SELECT member, at FROM opt_outs WHERE server = {EVERY_SERVER}"
"""Who asked to be forgotten, and when. A restore also asks this of files from other releases."""
_AMONG = "IN (SELECT value FROM json_each(?3))"
_RATINGS = f"server = ?1 AND member = ?2 AND place {_AMONG}"


async def hyperplanes_of(db: Session, member: int) -> dict[int, bytes | None]:
    """The member's hyperplane, or None, for each server in which they have a profile."""
    query = "SELECT server, weights FROM profiles LEFT JOIN hyperplanes USING (server, member) WHERE member = ?"
    return dict(await db.run(query, member))


async def opt_outs_of(db: Session, member: int) -> list[tuple[int, float]]:
    return await db.run("SELECT server, at FROM opt_outs WHERE member = ?", member)


async def absences_of(db: Session, member: int) -> list[tuple[int, float]]:
    return await db.run("SELECT server, since FROM absences WHERE member = ?", member)


async def members_on_record(db: Session, server: int) -> list[int]:
    """Everyone on whom something is held in this server."""
    others = await db.column(
        "SELECT host FROM dinners WHERE server = ?1 UNION SELECT debtor FROM ledger WHERE server = ?1 AND debtor > 0"
        " UNION SELECT creditor FROM ledger WHERE server = ?1 AND creditor > 0",
        server,
    )
    members = {*await known_members(db, server), *others}
    for weekly in await load_weeklies(db, server):
        members |= {weekly.host, *weekly.party.members}
    return sorted(filter(None, members))


async def record_absences(db: Session, server: int, absent: Collection[int], now: datetime) -> None:
    await db.write(
        "DELETE FROM absences WHERE server = ? AND member NOT IN (SELECT value FROM json_each(?))",
        server,
        to_json(absent),
    )
    await db.run_many("INSERT OR IGNORE INTO absences VALUES (?, ?, ?)", [(server, m, now) for m in absent])


async def absent_since(db: Session, server: int, before: datetime) -> list[int]:
    return await db.column("SELECT member FROM absences WHERE server = ? AND since <= ?", server, before)


async def erase(db: Session, member: int, now: datetime) -> None:
    """Erase the member everywhere. One mark stays, so that neither an admin nor a restore brings them back."""
    await erase_in_server(db, EVERY_SERVER, member, now)
    await opt_out(db, EVERY_SERVER, member, now)


async def erase_in_server(db: Session, server: int, member: int, now: datetime) -> None:
    for joined in await hyperplanes_of(db, member):
        if server in (joined, EVERY_SERVER):
            await _erase_from_reasons(db, joined)
    for table in ("profiles", "opt_outs", "absences"):
        await db.write(f"DELETE FROM {table} WHERE member = ? AND ? IN (server, {EVERY_SERVER})", member, server)
    for dinner in await dinners_of(db, member):
        if server in (dinner.server, EVERY_SERVER):
            change = forget_member(dinner, member, now)
            if change.dinner.party.participants or change.messages:
                await save_change(db, change)
            else:
                await db.write("DELETE FROM dinners WHERE id = ?", dinner.id)
    for billed in await ledger.servers_of(db, member):
        if server in (billed, EVERY_SERVER):
            await ledger.anonymise(db, billed, member)
    for weekly in await load_weeklies(db, server or None):
        if weekly.involves(member):
            await leave_weekly(db, weekly, member)


async def _erase_from_reasons(db: Session, server: int) -> None:
    """Erase the stored picks' reasons, any of which may name the member, even by a name that they no longer use.

    Only open votes show them, and those are ranked again.
    """
    await db.write(
        "UPDATE candidates SET pick = json_set(pick, '$.reasons', json('[]'))"
        " WHERE dinner IN (SELECT id FROM dinners WHERE server = ?) AND json_array_length(pick, '$.reasons')",
        server,
    )
    await revisit_dinners(db, server)


async def erase_ratings(db: Session, server: int, member: int, places: Collection[str]) -> None:
    """Erase the member's ratings of these places, with their notes and the copies that dinners keep."""
    values = server, member, to_json(places)
    await db.write(f"DELETE FROM ratings WHERE {_RATINGS}", *values)
    await erase_notes(db, server, member, places)
    await db.run_many(
        "UPDATE participants SET details = json_remove(details, ?4)"
        f" WHERE member = ?2 AND json_extract(details, ?4 || '.place') {_AMONG}"
        " AND (SELECT server FROM dinners WHERE id = dinner) = ?1",
        [(*values, path) for path in ("$.rating", "$.replaced_rating")],
    )


async def erase_notes(db: Session, server: int, member: int, places: Collection[str]) -> None:
    await db.write(f"DELETE FROM notes WHERE {_RATINGS}", server, member, to_json(places))
