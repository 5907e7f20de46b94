"""Members' saved places."""

import asyncio
from collections.abc import Collection, Sequence

import msgspec

from core.places.saves import Save, SaveKind
from storage.state.database import Session, to_json
from storage.state.members import ensure_profiles

# One JSON text crosses from the database's thread sooner than thousands of rows.
_SAVES = "SELECT json_group_array(json_array(member, member_name, place, kind, day, why)) FROM saves WHERE server = ?"
_decode = msgspec.json.Decoder(list[Save]).decode


async def load_saves(db: Session, server: int, members: Collection[int] | None = None) -> list[Save]:
    """Return the saves of these members, or of the whole server, in no stated order."""
    if members is None:  # In parts and in a thread, since there may be 100,000.
        parts = await db.run(f"{_SAVES} GROUP BY member", server)
        return await asyncio.to_thread(lambda: [save for (part,) in parts for save in _decode(part)])
    query = f"{_SAVES} AND member IN (SELECT value FROM json_each(?))"
    [(saves,)] = await db.run(query, server, to_json(list(members)))
    return _decode(saves)


async def saves_of_place(db: Session, server: int, place: str) -> list[Save]:
    [(saves,)] = await db.run(f"{_SAVES} AND place = ?", server, place)
    return _decode(saves)


async def others_favourites(db: Session, server: int, member: int) -> list[str]:
    """The IDs of the favourites that are not this member's, those of most members first."""
    [(places,)] = await db.run(
        "SELECT json_group_array(place) FROM (SELECT place FROM saves WHERE server = ? AND kind = ?"
        " GROUP BY place HAVING NOT max(member = ?) ORDER BY count(*) DESC, place)",
        server,
        SaveKind.FAVOURITE,
        member,
    )
    return msgspec.json.decode(places, type=list[str])


async def store_saves(db: Session, server: int, saves: Sequence[Save]) -> None:
    """Store saves in place of earlier ones. Unless a save says why, the earlier words stay."""
    names = {save.member: save.member_name for save in saves}
    await ensure_profiles(db, server, names)
    await db.run_many(
        "INSERT INTO saves VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
        " SET kind = excluded.kind, day = excluded.day, why = iif(excluded.why = '', why, excluded.why)",
        [(server, *msgspec.structs.astuple(save)) for save in saves],
    )
    await db.run_many(
        "UPDATE saves SET member_name = ?1 WHERE server = ?2 AND member = ?3 AND member_name != ?1",
        [(name, server, member) for member, name in names.items()],
    )


async def delete_saves(db: Session, server: int, member: int, places: Collection[str]) -> None:
    rows = [(server, member, place) for place in places]
    await db.run_many("DELETE FROM saves WHERE server = ? AND member = ? AND place = ?", rows)
