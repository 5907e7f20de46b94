"""What past dinners say of each diner: where they went, what they are owed, and how they voted."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

import msgspec

from core.dinner.model import Dinner, Stage, Vote
from core.ranking.history import PastCard
from storage.state.database import Session, to_json

IS_IN = "json_extract(participants.details, '$.status') IS NULL"
"""A participant's status is stored only if they are not in."""


class Outing(NamedTuple):
    """One member's visit to a place, and what it left them owed."""

    place: str
    at: float
    owed: float


async def load_outings(
    db: Session, server: int, members: Collection[int], since: datetime
) -> defaultdict[int, list[Outing]]:
    """Return each member's past and planned outings, newest first."""
    outings = defaultdict(list)
    for member, *outing in await db.run(
        "SELECT member, went_to, meal_at, coalesce(json_extract(participants.details, '$.owed'), 0)"
        " FROM dinners CROSS JOIN participants ON dinner = dinners.id WHERE server = ? AND went_to IS NOT NULL"
        f" AND {IS_IN} AND meal_at > ? AND +member IN (SELECT value FROM json_each(?)) ORDER BY meal_at DESC",
        server,
        since,
        to_json(members),
    ):
        outings[member].append(Outing(*outing))
    return outings


async def load_votes(db: Session, server: int, members: Collection[int], most: int) -> dict[int, list[Vote]]:
    """Return each member's latest votes at decided dinners, newest first."""
    rows = await db.run(
        "SELECT diners.value, (SELECT json_group_array(json_object('place_id', place, 'shown', json(shown))) FROM ("
        " SELECT place, shown FROM votes CROSS JOIN dinners ON dinner = dinners.id WHERE member = diners.value"
        " AND server = ? AND stage IN (?, ?, ?) ORDER BY serial DESC LIMIT ?)) FROM json_each(?) AS diners",
        server,
        Stage.DECIDED,
        Stage.ANNOUNCED,
        Stage.OVER,
        most,
        to_json(members),
    )
    return {member: msgspec.json.decode(votes, type=list[Vote]) for member, votes in rows}


async def load_past_cards(db: Session, dinner: Dinner, most: int) -> list[PastCard]:
    """Return the channel's latest other meals, with the regulars that passed. Votes that were secret are left out."""
    return await db.decoded(
        PastCard,
        """
        SELECT json_object('went_to', went_to,
            'shown', json((SELECT json_group_array(place) FROM (
                SELECT place FROM candidates WHERE dinner = dinners.id AND position IS NOT NULL ORDER BY position))),
            'votes', json((
                SELECT json_group_object(CAST(member AS TEXT), place) FROM votes
                WHERE dinner = dinners.id AND NOT is_secret)))
        FROM dinners WHERE server = ? AND channel = ? AND id != ? AND (went_to IS NOT NULL OR weekly AND stage = ?)
        ORDER BY meal_at DESC LIMIT ?
        """,
        dinner.server,
        dinner.channel,
        dinner.id,
        Stage.CANCELLED,
        most,
    )
