"""Moving what a server stored about a place to the ID that the place has now."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from core.places.diets import Support
from storage.state.corrections import combined, save_correction
from storage.state.database import Session, to_json
from storage.state.members import load_ratings, save_ratings

CurrentIds = Mapping[str, str]
"""From a place's other IDs to its own."""
_JSON_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')
_OLD_IDS = "(SELECT key FROM json_each(?2))"


async def move_to_current_ids(db: Session, server: int, current: CurrentIds) -> None:
    await _move_ratings(db, server, current)
    await _move_corrections(db, server, current)
    await _rewrite(db, "profiles", "server = ?1", server, current, _tidy_profile)
    await _rewrite(db, "dinners", "server = ?1", server, current, _tidy_dinner)
    await _rewrite(db, "seats", "dinner IN (SELECT id FROM dinners WHERE server = ?1)", server, current)
    await db.run(
        "UPDATE dinners SET went_to = json_extract(details, '$.went_to[0]')"
        f" WHERE server = ?1 AND went_to IN {_OLD_IDS}",
        server,
        to_json(current),
    )


async def _move_ratings(db: Session, server: int, current: CurrentIds) -> None:
    """They are saved again, so a member who rated both twins keeps the newer rating."""
    rows = f"FROM ratings WHERE server = ?1 AND place IN {_OLD_IDS}"
    members = [member for (member,) in await db.run(f"SELECT DISTINCT member {rows}", server, to_json(current))]
    if not members:
        return
    ratings = [replace(one, place=current.get(one.place, one.place)) for one in await load_ratings(db, server, members)]
    await db.run_many("DELETE FROM ratings WHERE server = ? AND member = ?", [(server, member) for member in members])
    # Nothing says which of two ratings on one day came later, so the lower stands.
    await save_ratings(db, server, sorted(ratings, key=lambda one: (one.day, -one.stars)))


async def _move_corrections(db: Session, server: int, current: CurrentIds) -> None:
    rows = await db.run("SELECT place, changes FROM corrections WHERE server = ? ORDER BY rowid", server)
    moving = {current[place] for place, _ in rows if place in current}
    merged: dict[str, dict[str, Any]] = {}
    for place, changes in rows:
        if (target := current.get(place, place)) in moving:
            merged[target] = _both_corrections(merged.get(target, {}), msgspec.json.decode(changes))
            await save_correction(db, server, [target, place], merged[target])


def _both_corrections(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """The later holds, except against a "no" to a need."""
    refused = {need: support for need, support in earlier.get("supports", {}).items() if support == Support.NO}
    return combined(combined(earlier, later), {"supports": refused} if refused else {})


async def _rewrite(
    db: Session,
    table: str,
    of_server: str,
    server: int,
    current: CurrentIds,
    tidy: Callable[[dict[str, Any]], None] = lambda _: None,
) -> None:
    """Replace the old IDs wherever they stand in a table's `details`."""
    rows = await db.run(
        f"SELECT rowid, details FROM {table} WHERE {of_server} AND EXISTS"
        f" (SELECT 1 FROM json_tree(details) WHERE key IN {_OLD_IDS} OR atom IN {_OLD_IDS})",
        server,
        to_json(current),
    )
    for rowid, text in rows:
        details = msgspec.json.decode(_JSON_STRING.sub(lambda found: f'"{current.get(found[1], found[1])}"', text))
        tidy(details)
        await db.run(f"UPDATE {table} SET details = ? WHERE rowid = ?", to_json(details), rowid)


def _tidy_profile(profile: dict[str, Any]) -> None:
    profile["vetoes"] = list(dict.fromkeys(profile.get("vetoes", ())))
    for question in profile.get("questions", ()):
        if question["first"] == question["second"]:
            question["winner"] = None


def _tidy_dinner(dinner: dict[str, Any]) -> None:
    dinner["picks"] = list({pick["place"]["id"]: pick for pick in dinner.get("picks", ())}.values())
