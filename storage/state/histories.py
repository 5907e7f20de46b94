"""What is read afresh about each diner at every dinner: their profile, outings and votes."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

import msgspec

from core.dinner.model import Stage, Vote
from storage.state.database import Session, to_json
from storage.state.members import Profile


class Outing(NamedTuple):
    """One member's visit to a place, and what it left them owed."""

    place: str
    at: float
    owed: float


class History(msgspec.Struct, array_like=True):
    """One member's profile, outings and votes in one server."""

    profile: Profile | None
    version: int | None
    """It changes with their ratings and saves."""
    votes: list[Vote]
    """At decided dinners, newest first."""
    outings: list[Outing] = []
    """Newest first."""


_HISTORIES = f"""
SELECT (
    SELECT json_group_array(json_array(json(details), version, json((
        SELECT json_group_array(json_object('place_id', place, 'shown', json(shown))) FROM (
            SELECT place, shown FROM votes CROSS JOIN dinners ON dinner = dinners.id
            WHERE member = diners.value AND server = ?1
                AND stage IN ('{Stage.DECIDED}', '{Stage.ANNOUNCED}', '{Stage.OVER}') ORDER BY serial DESC LIMIT ?4)))))
    FROM json_each(?2) AS diners LEFT JOIN profiles ON server = ?1 AND member = diners.value
), (
    SELECT json_group_array(json_array(member, json_array(went_to, meal_at, owed))) FROM (
        SELECT member, went_to, meal_at, coalesce(json_extract(details, '$.owed'), 0) AS owed
        FROM dinners CROSS JOIN participants ON dinner = dinners.id
        WHERE server = ?1 AND went_to IS NOT NULL AND meal_at > ?3 AND +member IN (SELECT value FROM json_each(?2))
        ORDER BY meal_at DESC)
)"""


async def load_histories(
    db: Session, server: int, members: Collection[int], since: datetime, most_votes: int
) -> dict[int, History]:
    members = list(dict.fromkeys(members))
    [(own, outings)] = await db.run(_HISTORIES, server, to_json(members), since.timestamp(), most_votes)
    histories = dict(zip(members, msgspec.json.decode(own, type=list[History]), strict=True))
    for member, outing in msgspec.json.decode(outings, type=list[tuple[int, Outing]]):
        histories[member].outings.append(outing)
    return histories
