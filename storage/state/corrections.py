"""A server's own places, and its corrections to the area's."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import msgspec

from core.overlay import corrected_place
from core.places.place import OWN_PREFIX, Place
from storage.state.database import Session, to_json
from storage.state.servers import ensure_server

UNLISTED = "unlisted"
"""Marks a place that was added when nothing like it was known. An area that lists it later may take it over."""
_FIELDS = set(Place.__struct_fields__) - {"supports"}


async def load_corrections(db: Session, server: int) -> str:
    """Return all of a server's corrections as one JSON object, which also serves as the key to a cache."""
    [(corrections,)] = await db.run(
        "SELECT json_group_object(place, json(changes)) FROM corrections WHERE server = ?", server
    )
    return corrections


async def count_corrections(db: Session, server: int) -> int:
    return (await db.run("SELECT count(*) FROM corrections WHERE server = ?", server))[0][0]


async def unlisted_places(db: Session, server: int) -> list[Place]:
    added = msgspec.json.decode(await load_corrections(db, server))
    return [
        corrected_place(Place(place_id, ""), changes)
        for place_id, changes in added.items()
        if place_id.startswith(OWN_PREFIX) and changes.get(UNLISTED)
    ]


async def defer_to_listing(db: Session, server: int, place_id: str, listed: Place) -> None:
    """Drop from an added place what only identified it, and keep what members know of it."""
    given = ["name", *["lat", "lon"] * bool(listed.position), *["address"] * bool(listed.address)]
    dropped = {UNLISTED, *given, *(f"{name}_on" for name in given)}
    changes = await load_correction(db, server, [place_id])
    await save_correction(db, server, [place_id], {name: changes[name] for name in changes if name not in dropped})


async def load_correction(db: Session, server: int, place_ids: Sequence[str]) -> dict[str, Any]:
    """Return what was changed under any of one place's IDs. Where they differ, the first ID wins."""
    correction: dict[str, Any] = {}
    for place_id in reversed(place_ids):
        for (changes,) in await db.run(
            "SELECT changes FROM corrections WHERE server = ? AND place = ?", server, place_id
        ):
            correction = combined(correction, msgspec.json.decode(changes))
    return correction


async def save_correction(db: Session, server: int, place_ids: Sequence[str], correction: Mapping[str, Any]) -> None:
    """Replace what was changed under any of one place's IDs, and keep it under the first."""
    await ensure_server(db, server)
    await db.run_many("DELETE FROM corrections WHERE server = ? AND place = ?", [(server, one) for one in place_ids])
    if correction:
        await db.write("INSERT INTO corrections VALUES (?, ?, ?)", server, place_ids[0], to_json(correction))


def combined(correction: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    supports = {**correction.get("supports", {}), **changes.get("supports", {})}
    return {**correction, **changes} | ({"supports": supports} if supports else {})


def dated(changes: Mapping[str, Any], day: date) -> dict[str, Any]:
    """Return the changes with the day beside each. It is a key of its own, so that each is undone by itself."""
    return {**changes, **{f"{fact}_on": day for fact in _facts(changes)}}


def edit_days(correction: Mapping[str, Any]) -> dict[str, date | None]:
    """Return each changed field or need with the day of its change. Older corrections have no days."""
    return {fact: msgspec.convert(correction.get(f"{fact}_on"), date | None) for fact in _facts(correction)}


def _facts(changes: Mapping[str, Any]) -> list[str]:
    return [*(name for name in changes if name in _FIELDS), *changes.get("supports", ())]
