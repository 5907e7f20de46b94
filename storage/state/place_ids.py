"""Moving what a server stored about a place to the ID that the place has now."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec

from core.dinner.change import Change
from core.dinner.model import Dinner
from core.places.diets import Support
from storage.state.corrections import combined, save_correction
from storage.state.database import Session, to_json
from storage.state.dinners import dinners_at, save_change
from storage.state.members import Profile, load_profiles, save_profile
from storage.state.stars import publish_stars

_Record = TypeVar("_Record", Dinner, Profile)
CurrentIds = Mapping[str, str]
"""From a place's other IDs to its own."""
_MOVING = "server = ?1 AND place IN (SELECT key FROM json_each(?2))"
_NEW_ID = "(SELECT value FROM json_each(?2) WHERE key = place)"
# A member who rated both twins keeps the newer rating. Nothing says which of two on one day came later, so the lower.
_MERGE_RATINGS = f"""
INSERT INTO ratings SELECT server, member, {_NEW_ID}, stars, day, counted FROM ratings WHERE {_MOVING}
ON CONFLICT DO UPDATE SET stars = excluded.stars, day = excluded.day, counted = 0
WHERE (excluded.day, -excluded.stars) > (day, -stars)"""
# One who saved both keeps the newer save, or on one day the favourite.
_MERGE_SAVES = f"""
INSERT INTO saves SELECT server, member, member_name, {_NEW_ID}, kind, day, why FROM saves WHERE {_MOVING}
ON CONFLICT DO UPDATE SET day = max(day, excluded.day), why = iif(why = '', excluded.why, why),
    kind = iif((excluded.day, excluded.kind = 'favourite') > (day, kind = 'favourite'), excluded.kind, kind)"""
# Of twins' menus, the newer stays.
_MERGE_MENUS = f"""
DELETE FROM menus WHERE server = ?1
AND id NOT IN (SELECT max(id) FROM menus WHERE server = ?1 GROUP BY coalesce({_NEW_ID}, place))"""


async def move_to_current_ids(db: Session, server: int, current: CurrentIds) -> None:
    values = server, to_json(current)
    await db.write(_MERGE_RATINGS, *values)
    await db.write(_MERGE_SAVES, *values)
    await db.write(_MERGE_MENUS, *values)
    for table in ("published_stars", "ratings", "saves", "notes", "answers", "menus"):
        await db.write(f"UPDATE OR IGNORE {table} SET place = {_NEW_ID} WHERE {_MOVING}", *values)
        await db.write(f"DELETE FROM {table} WHERE {_MOVING}", *values)
    await publish_stars(db, server, current.values())
    await _move_corrections(db, server, current)
    for member, profile in (await load_profiles(db, server)).items():
        if (moved := _renamed(profile, current)) != profile:
            moved.vetoes = sorted({*moved.vetoes})
            await save_profile(db, server, member, moved)
    for dinner in await dinners_at(db, server, current.keys()):
        await save_change(db, Change(_renamed(dinner, current)))


async def _move_corrections(db: Session, server: int, current: CurrentIds) -> None:
    rows = await db.run("SELECT place, changes FROM corrections WHERE server = ? ORDER BY rowid", server)
    moving = {current[place] for place, _ in rows if place in current}
    merged: dict[str, dict[str, Any]] = {}
    for place, changes in rows:
        if (target := current.get(place, place)) in moving:
            merged[target] = _both_corrections(merged.get(target, {}), msgspec.json.decode(changes))
            await save_correction(db, server, place, {})
            await save_correction(db, server, target, merged[target])


def _both_corrections(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """Merge two corrections. The later holds, except against a "no" to a need."""
    refused = {need: support for need, support in earlier.get("supports", {}).items() if support == Support.NO}
    return combined(combined(earlier, later), {"supports": refused} if refused else {})


def _renamed(record: _Record, current: CurrentIds) -> _Record:
    """Give each place the ID that it has now. An ID has its source's prefix, so no other text is taken for one."""

    def renamed(value: Any) -> Any:
        if isinstance(value, dict):
            return {renamed(key): renamed(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [*map(renamed, value)]
        return current.get(value, value)

    return msgspec.convert(renamed(msgspec.to_builtins(record)), type(record))
