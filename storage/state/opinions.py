"""A server's ratings, saves and notes by place, read as far as they have changed."""

from typing import NamedTuple

import msgspec

from core.places.saves import SaveKind
from storage.state.database import Session


class PlaceOpinions(NamedTuple):
    """What a server's members think of one place. `stars` and `raters` may steer the picks, but are never shown."""

    place: str
    stars: float
    """Their sum."""
    raters: int
    published_stars: float | None
    favourite_of: tuple[str, ...]
    wanted_by: tuple[str, ...]


class ChangeCursor(NamedTuple):
    """How far a reader has got. In another generation it counts for nothing, and every place is read again."""

    generation: int | None = None
    change: int = 0


_HERE = "server = changed.server AND place = changed.place"
_SAVERS = f"json((SELECT json_group_array(member_name) FROM saves WHERE {_HERE} AND kind = '{{}}'))"
_OPINIONS = f"""place,
    (SELECT total(stars) FROM ratings WHERE {_HERE}), (SELECT count(*) FROM ratings WHERE {_HERE}),
    (SELECT stars FROM published_stars WHERE {_HERE}),
    {_SAVERS.format(SaveKind.FAVOURITE)}, {_SAVERS.format(SaveKind.WANT_TO_TRY)}"""
_NOTES = f"""place, json((SELECT json_group_array(json_array(note, coalesce(note_stars, stars)))
    FROM ratings INDEXED BY ratings_by_place WHERE {_HERE} AND note != ''))"""


async def opinions_since(db: Session, server: int, seen: ChangeCursor) -> tuple[list[PlaceOpinions], ChangeCursor]:
    """Return the places whose ratings or saves have changed, and the cursor after them."""
    places, latest = await _since(db, _OPINIONS, server, seen)
    return msgspec.json.decode(places, type=list[PlaceOpinions]), latest


async def notes_since(
    db: Session, server: int, seen: ChangeCursor
) -> tuple[dict[str, list[tuple[str, float]]], ChangeCursor]:
    """Return the notes of each place that has changed, as text and stars, and the cursor after them."""
    places, latest = await _since(db, _NOTES, server, seen)
    is_update = latest.generation == seen.generation
    return {place: notes for place, notes in msgspec.json.decode(places) if notes or is_update}, latest


async def drop_unused_places(db: Session, server: int) -> None:
    """Forget which places once had a rating or a save. Readers notice only by the server's new generation."""
    await db.write(
        "DELETE FROM changed_places AS changed WHERE server = ?"
        f" AND NOT EXISTS (SELECT 1 FROM ratings WHERE {_HERE}) AND NOT EXISTS (SELECT 1 FROM saves WHERE {_HERE})",
        server,
    )


async def _since(db: Session, columns: str, server: int, seen: ChangeCursor) -> tuple[str, ChangeCursor]:
    """One statement reads the generation too, so that an erasure cannot come between the two."""
    generation = "(SELECT generation FROM servers WHERE id = ?1)"
    start = f"iif({generation} = ?2, ?3, 0)"
    [(places, *latest)] = await db.run(
        f"SELECT json_group_array(json_array({columns})), {generation}, coalesce(max(change), {start})"
        f" FROM changed_places AS changed WHERE server = ?1 AND change > {start}",
        server,
        *seen,
    )
    return places, ChangeCursor(*latest)
