"""Dinners, from the invitation to the outing that they become."""

import secrets
from collections.abc import Collection
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

import msgspec

from core.ranking.no_results import NoResults
from core.ranking.picks import Pick
from core.requests.request import DinnerRequest
from storage.state.database import Session, to_json
from storage.state.members import Rating
from storage.state.outbox import Kind, Message, forget_all_but, save_messages
from storage.state.servers import ensure_server


class Stage(StrEnum):
    PICKING = "picking"
    """The host is still choosing the diners."""
    VOTING = "voting"
    DECIDED = "decided"
    ANNOUNCED = "announced"
    OVER = "over"
    CANCELLED = "cancelled"


class Participant(msgspec.Struct, omit_defaults=True):
    member: int
    name: str
    vote: str | None = None
    happiness: dict[str, float] = {}
    """At each pick, without the credit for past compromises."""
    owed: float = 0.0
    rating: Rating | None = None
    """What they gave the meal when asked. It follows the outing, should that turn out to have been elsewhere."""
    replaced_rating: Rating | None = None
    """Their earlier rating of the same place, which comes back if the meal's is withdrawn."""


class Party(msgspec.Struct, omit_defaults=True):
    seats: list[Participant] = []
    guests: int = 0
    is_open: bool = False
    """Others are expected to join, so the vote does not close just because those present have voted."""


def new_id() -> int:
    """Random, so that a button from before a restored backup can never reach a later dinner."""
    return secrets.randbits(53)


class Dinner(msgspec.Struct, omit_defaults=True):
    id: int
    server: int
    channel: int
    host: int | None
    party: Party
    wishes: DinnerRequest
    meal_at: datetime
    deadline: datetime
    stage: Stage
    due_at: datetime | None
    """When the bot must next act on this dinner by itself."""
    message: int | None = None
    announcement: int | None = None
    """The decision's message, if the dinner was called off from it."""
    event: int | None = None
    weekly: int | None = None
    miles: bool = False
    source: str = ""
    remark: str = ""
    picks: list[Pick] = []
    offered: list[str] = []
    """Every place that was ever on the card. Buttons name a pick by its position here, which never changes."""
    vetoed: list[str] = []
    """Kept apart from the seats, so that nothing records whose veto it was."""
    passed_over: list[str] = []
    impasse: NoResults | None = None
    strangers: int = 0
    zone_is_guessed: bool = False
    party_changed: bool = False
    votes_fell: bool = False
    """A pick that had votes stopped fitting before it could win."""
    winner: Pick | None = None
    went_to: tuple[str, str] | None = None
    """The ID and name of the place: the winner's, unless the diners said otherwise."""
    outgoing: list[Message] = []
    """What the change in hand makes due. Saving the dinner puts it in the outbox."""

    def enqueue(self, kind: Kind, member: int | None = None) -> None:
        self.outgoing.append(Message(new_id(), self.id, kind, member))

    def seat_of(self, member: int) -> Participant | None:
        return next((seat for seat in self.party.seats if seat.member == member), None)

    def votes_for(self, pick: Pick) -> int:
        return sum(seat.vote == pick.place_id for seat in self.party.seats)


class Outing(NamedTuple):
    member: int
    place: str
    at: float
    owed: float


_SELECT = (
    "SELECT details, host,"
    " (SELECT json_group_array(json(details)) FROM (SELECT * FROM seats WHERE dinner = dinners.id ORDER BY rowid))"
    " FROM dinners"
)


async def _select(db: Session, condition: str, *values: Any) -> list[Dinner]:
    dinners = []
    for details, host, seats in await db.run(f"{_SELECT} WHERE {condition}", *values):
        dinner = msgspec.json.decode(details, type=Dinner)
        dinner.host, dinner.party.seats = host, msgspec.json.decode(seats, type=list[Participant])
        dinners.append(dinner)
    return dinners


async def load_dinner(db: Session, server: int, dinner_id: int) -> Dinner | None:
    return next(iter(await _select(db, "id = ? AND server = ?", dinner_id, server)), None)


async def save_dinner(db: Session, dinner: Dinner) -> None:
    # People are kept out of the details, so that forgetting one is a matter of deleting rows.
    party = msgspec.structs.replace(dinner.party, seats=[])
    impersonal = msgspec.structs.replace(dinner, host=None, party=party, outgoing=[])
    await ensure_server(db, dinner.server)
    await db.run(
        "INSERT INTO dinners VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7)"
        " ON CONFLICT (id) DO UPDATE SET (host, meal_at, due_at, went_to, details) = (?3, ?4, ?5, ?6, ?7)",
        dinner.id,
        dinner.server,
        dinner.host,
        dinner.meal_at.timestamp(),
        dinner.due_at and dinner.due_at.timestamp(),
        dinner.went_to and dinner.went_to[0],
        to_json(impersonal),
    )
    seats = [(dinner.id, seat.member, to_json(seat)) for seat in dinner.party.seats]
    await db.run("DELETE FROM seats WHERE dinner = ?", dinner.id)
    await db.run_many("INSERT INTO seats VALUES (?, ?, ?)", seats)
    await save_messages(db, dinner.outgoing)
    await forget_all_but(db, dinner.id, [seat.member for seat in dinner.party.seats])


async def due_dinners(db: Session, now: datetime) -> list[tuple[int, int]]:
    """Server and dinner IDs."""
    return await db.run("SELECT server, id FROM dinners WHERE due_at <= ? ORDER BY due_at", now.timestamp())


async def dinners_with_messages(db: Session, now: datetime) -> list[tuple[int, int]]:
    """Server and dinner IDs, for those that have a message due."""
    due = (
        "SELECT DISTINCT server, dinner FROM outbox CROSS JOIN dinners ON dinners.id = dinner WHERE outbox.due_at <= ?"
    )
    return await db.run(due, now.timestamp())


async def unfinished_dinners(db: Session) -> list[Dinner]:
    """In every server: those on which the bot has yet to act."""
    return await _select(db, "due_at IS NOT NULL OR id IN (SELECT dinner FROM outbox WHERE due_at IS NOT NULL)")


async def weekly_dinners(db: Session, server: int, since: datetime) -> list[Dinner]:
    """Those that a weekly opened."""
    condition = "server = ? AND meal_at >= ? AND json_extract(details, '$.weekly') IS NOT NULL"
    return await _select(db, condition, server, since.timestamp())


async def last_party(db: Session, server: int, member: int) -> Party | None:
    """The last group that the member called together or sat with. A solo meal counts only if there is no other."""
    found = await _select(
        db,
        "server = ?1 AND EXISTS (SELECT 1 FROM seats WHERE dinner = dinners.id AND ?2 IN (member, host))"
        " ORDER BY EXISTS (SELECT 1 FROM seats WHERE dinner = dinners.id AND member != ?2) DESC, serial DESC LIMIT 1",
        server,
        member,
    )
    party = found[0].party if found else None
    return Party([Participant(seat.member, seat.name) for seat in party.seats], party.guests) if party else None


async def was_called_again(db: Session, dinner: Dinner, give_or_take: timedelta) -> bool:
    """Whether its host has since called another group, with some of the same diners, for about the same time."""
    later = await db.run(
        "SELECT 1 FROM dinners AS first JOIN dinners AS later USING (server, host)"
        " WHERE first.id = ? AND later.serial > first.serial AND abs(later.meal_at - first.meal_at) <= ?"
        " AND (later.due_at IS NOT NULL OR later.went_to IS NOT NULL)"
        " AND (SELECT count(*) > 1 AND max(member IN (SELECT member FROM seats WHERE dinner = first.id))"
        "      FROM seats WHERE dinner = later.id)",
        dinner.id,
        give_or_take.total_seconds(),
    )
    return bool(later)


async def revisit_votes(db: Session, server: int) -> None:
    """Have the open cards drawn again, since the server's settings or places have changed."""
    await db.run(
        "UPDATE dinners SET due_at = 0 WHERE server = ? AND due_at IS NOT NULL"
        " AND json_extract(details, '$.stage') = ? AND json_extract(details, '$.message') IS NOT NULL",
        server,
        Stage.VOTING.value,
    )


async def latest_outings(db: Session, server: int, count: int) -> list[Dinner]:
    return await _select(db, "server = ? AND went_to IS NOT NULL ORDER BY meal_at DESC LIMIT ?", server, count)


async def outings_of(db: Session, server: int, members: Collection[int], since: datetime) -> list[Outing]:
    """Newest first."""
    rows = await db.run(
        "SELECT member, went_to, meal_at, coalesce(json_extract(seats.details, '$.owed'), 0)"
        " FROM dinners CROSS JOIN seats ON dinner = dinners.id"
        " WHERE server = ? AND went_to IS NOT NULL AND meal_at > ? AND member IN (SELECT value FROM json_each(?))"
        " ORDER BY meal_at DESC",
        server,
        since.timestamp(),
        to_json(list(members)),
    )
    return [Outing(*row) for row in rows]


async def dinners_of(db: Session, member: int) -> list[Dinner]:
    """In every server."""
    return await _select(db, "host = ?1 OR id IN (SELECT dinner FROM seats WHERE member = ?1) ORDER BY meal_at", member)


async def delete_abandoned(db: Session, before: datetime) -> None:
    await db.run("DELETE FROM dinners WHERE went_to IS NULL AND due_at IS NULL AND meal_at < ?", before.timestamp())
