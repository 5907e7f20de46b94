"""Members' saved places."""

from collections.abc import Collection, Sequence

import msgspec

from core.errors import UserError
from core.places.saves import Save
from storage.state.database import Session
from storage.state.members import ensure_profiles

MOST_SAVES_IN_A_SERVER = 5000


async def load_saves(db: Session, server: int, member: int = 0) -> list[Save]:
    """Return the saves of one member, or of the whole server, in no stated order."""
    return await db.json(
        list[Save],
        "SELECT json_group_array(json_array(member, member_name, place, kind, day, why)) FROM saves"
        " WHERE server = ? AND ? IN (0, member)",
        server,
        member,
    )


async def store_saves(db: Session, server: int, saves: Sequence[Save]) -> None:
    """Store saves in place of earlier ones, and put each member's present name on all of theirs."""
    names = {save.member: save.member_name for save in saves}
    await ensure_profiles(db, server, names)
    [before] = await db.column(count := "SELECT count(*) FROM saves WHERE server = ?", server)
    await db.run_many(
        "INSERT INTO saves VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
        " SET kind = excluded.kind, day = excluded.day, why = excluded.why",
        [(server, *msgspec.structs.astuple(save)) for save in saves],
    )
    await db.run_many(
        "UPDATE saves SET member_name = ?1 WHERE server = ?2 AND member = ?3 AND member_name != ?1",
        [(name, server, member) for member, name in names.items()],
    )
    if (await db.column(count, server))[0] > max(before, MOST_SAVES_IN_A_SERVER):
        raise UserError(f"A server can have {MOST_SAVES_IN_A_SERVER:,} saves. Your records in `/me` make room.")


async def delete_saves(db: Session, server: int, member: int, places: Collection[str]) -> None:
    rows = [(server, member, place) for place in places]
    await db.run_many("DELETE FROM saves WHERE server = ? AND member = ? AND place = ?", rows)
