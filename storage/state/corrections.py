"""A server's own places, and its corrections to the area's."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from core.places.facts import Correction, edited_facts, with_facts
from core.places.place import Place
from storage.state.database import Session, to_json
from storage.state.servers import ensure_server

UNLISTED = "unlisted"
"""Marks a place that was added when nothing like it was known. An area that lists it later may take it over."""


async def load_corrections(db: Session, server: int) -> dict[str, Correction]:
    return await db.json(
        dict, "SELECT json_group_object(place, json(changes)) FROM corrections WHERE server = ?", server
    )


async def unlisted_places(db: Session, server: int) -> list[Place]:
    added = (await load_corrections(db, server)).items()
    return [with_facts(Place(place, ""), edited_facts(changes)) for place, changes in added if changes.get(UNLISTED)]


async def defer_to_listing(db: Session, server: int, place_id: str, listed: Place) -> None:
    """Drop from an added place what only identified it, and keep what members know of it."""
    given = [name for name in ("name", "lat", "lon", "address") if getattr(listed, name)]
    dropped = {UNLISTED, "town", *given, *(f"{name}_on" for name in given)}
    changes = await load_correction(db, server, place_id)
    await save_correction(db, server, place_id, {name: changes[name] for name in changes if name not in dropped})


async def load_correction(db: Session, server: int, place: str) -> dict[str, Any]:
    return await db.json(dict, "SELECT changes FROM corrections WHERE server = ? AND place = ?", server, place) or {}


async def save_correction(db: Session, server: int, place: str, correction: Mapping[str, Any]) -> None:
    """Replace what was changed of a place. An empty correction only deletes that."""
    await ensure_server(db, server)
    await db.write("DELETE FROM corrections WHERE server = ? AND place = ?", server, place)
    if correction:
        await db.write("INSERT INTO corrections VALUES (?, ?, ?)", server, place, to_json(correction))


def combined(correction: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    supports = {**correction.get("supports", {}), **changes.get("supports", {})}
    return {**correction, **changes} | ({"supports": supports} if supports else {})


def dated(changes: Mapping[str, Any], day: date) -> dict[str, Any]:
    """Return the changes with the day beside each. It is a key of its own, so that each is undone by itself."""
    facts = {*changes, *changes.get("supports", ())} - {"supports", UNLISTED}
    return {**changes, **{f"{fact}_on": day for fact in sorted(facts)}}
