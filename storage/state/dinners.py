"""Dinners in SQLite, with their participants, candidates and votes."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta, timezone
from itertools import chain
from typing import Any, NamedTuple

import msgspec

from core.dinner.change import Change
from core.dinner.model import Dinner, Stage
from storage.state import outbox
from storage.state.baskets import basket_rows
from storage.state.database import Session, to_json
from storage.state.histories import IS_IN
from storage.state.ledger import save_bill
from storage.state.servers import ensure_server


class Visit(NamedTuple):
    """A past outing to a place, and whether the member who asks was at it."""

    at: datetime
    channel: int
    attended: bool


_PLAIN_COLUMNS = ("id", "server", "channel", "host", "stage", "weekly", "message")
"""Those that hold the dinner's field of the same name as it is."""
_TIMES = ("meal_at", "deadline", "due_at", "remind_at")
"""These are stored as timestamps."""
_STORED_APART = {*_PLAIN_COLUMNS, *_TIMES, "went_to", "left_out", "candidates", "votes", "bill"}
"""Every other field is in the JSON of the `details` column, less the participants."""
# One statement, so that it cannot see half of another task's change.
_SELECT = f"""
SELECT {", ".join(_TIMES)}, utc_offset, json_set(details,
    {", ".join(f"'$.{column}', {column}" for column in _PLAIN_COLUMNS)}, '$.left_out', json(left_out),
    '$.went_to', json(iif(went_to IS NULL, NULL, json_array(went_to, went_to_name))),
    '$.party.participants', json((
        SELECT json_group_array(json(details))
        FROM (SELECT * FROM participants WHERE dinner = dinners.id ORDER BY rowid))),
    '$.candidates', json((
        SELECT json_group_array(json_object('place_id', place, 'origin', origin, 'added_by', added_by,
            'vetoed', vetoed, 'passed_over', passed_over, 'position', position, 'pick', json(pick)))
        FROM (SELECT * FROM candidates WHERE dinner = dinners.id ORDER BY number))),
    '$.votes', json((
        SELECT json_group_object(CAST(member AS TEXT),
            json_object('place_id', place, 'shown', json(shown), 'is_secret', is_secret))
        FROM votes WHERE dinner = dinners.id)),
    '$.bill', json((
        SELECT json_object('payer', creditor, 'currency', currency,
            'shares', json_group_object(CAST(debtor AS TEXT), amount))
        FROM ledger WHERE dinner = dinners.id GROUP BY dinner)))
FROM dinners"""
_HAD_A_PART = """host = ?1 OR id IN (
    SELECT dinner FROM participants WHERE member = ?1 UNION SELECT dinner FROM candidates WHERE added_by = ?1
    UNION SELECT dinner FROM ledger WHERE debtor = ?1 OR creditor = ?1
    UNION SELECT dinners.id FROM dinners, json_each(left_out) WHERE left_out != '[]' AND value = ?1)"""


async def _select(db: Session, condition: str, *values: Any) -> list[Dinner]:
    dinners = []
    for *stamps, utc_offset, details in await db.run(f"{_SELECT} WHERE {condition}", *values):
        fields = msgspec.json.decode(details)
        for name, stamp in zip(_TIMES, stamps, strict=True):
            zone = timezone(timedelta(seconds=utc_offset)) if name == "meal_at" else UTC
            fields[name] = None if stamp is None else datetime.fromtimestamp(stamp, zone)
        dinners.append(msgspec.convert(fields, Dinner, strict=False))
    return dinners


async def load_dinner(db: Session, server: int, dinner_id: int) -> Dinner | None:
    return next(iter(await _select(db, "id = ? AND server = ?", dinner_id, server)), None)


async def save_change(db: Session, change: Change) -> None:
    """Save the dinner and put the messages that it made due in the outbox, both in the caller's transaction.

    All of it is checked, since a restore or a change of place IDs may have altered the rows since they were read.
    """
    dinner = change.dinner
    went_to, went_to_name = dinner.went_to or (None, None)
    fields = msgspec.structs.asdict(dinner)
    fields["party"] = msgspec.structs.replace(dinner.party, participants=[])
    row = {column: fields[column] for column in (*_PLAIN_COLUMNS, *_TIMES)} | {
        "details": to_json({name: value for name, value in fields.items() if name not in _STORED_APART}),
        "left_out": to_json(dinner.left_out),
        "utc_offset": (dinner.meal_at.utcoffset() or timedelta()).total_seconds(),
        "went_to": went_to,
        "went_to_name": went_to_name,
    }
    await ensure_server(db, dinner.server)
    await db.write(
        f"INSERT INTO dinners ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        f" ON CONFLICT (id) DO UPDATE SET {', '.join(f'{column} = excluded.{column}' for column in row)}",
        *row.values(),
    )
    await _replace_rows(db, "participants", dinner, [(one.member, to_json(one)) for one in dinner.party.participants])
    votes = [(member, vote.place_id, to_json(vote.shown), vote.is_secret) for member, vote in dinner.votes.items()]
    await _replace_rows(db, "votes", dinner, votes)
    candidates = [
        (number, *msgspec.structs.astuple(one)[:-1], one.pick and to_json(one.pick))
        for number, one in enumerate(dinner.candidates)
    ]
    await _replace_rows(db, "candidates", dinner, candidates)
    if dinner.winner_number is not None:
        await save_bill(db, dinner)
        await _replace_rows(db, "baskets", dinner, basket_rows(dinner))
    await outbox.enqueue(db, dinner.id, change.messages)
    await db.write(
        "UPDATE outbox SET member = NULL"
        " WHERE dinner = ?1 AND member NOT IN (SELECT member FROM participants WHERE dinner = ?1)",
        dinner.id,
    )


async def _replace_rows(db: Session, table: str, dinner: Dinner, rows: Sequence[tuple[Any, ...]]) -> None:
    """Most changes leave most tables as they are. Deleting participants also deletes their votes and baskets."""
    rows = [(dinner.id, *row) for row in rows]
    if rows != (stored := await db.run(f"SELECT * FROM {table} WHERE dinner = ? ORDER BY rowid", dinner.id)):
        if stored:
            await db.write(f"DELETE FROM {table} WHERE dinner = ?", dinner.id)
        if rows:  # One statement, since each one waits for Python's lock again.
            marks = ", ".join([f"({', '.join('?' * len(rows[0]))})"] * len(rows))
            await db.write(f"INSERT INTO {table} VALUES {marks}", *chain(*rows))


async def due_dinners(db: Session, now: datetime) -> list[tuple[int, int]]:
    """The server and dinner ID of each dinner that has a step, a reminder or a message due."""
    return await db.run(
        "SELECT server, id FROM dinners WHERE due_at <= ?1 OR remind_at <= ?1"
        " OR id IN (SELECT dinner FROM outbox WHERE due_at <= ?1) ORDER BY +due_at",
        now,
    )


async def unfinished_dinners(db: Session) -> list[Dinner]:
    """The dinners, in every server, on which the bot has yet to act."""
    return await _select(db, "due_at IS NOT NULL OR id IN (SELECT dinner FROM outbox WHERE due_at IS NOT NULL)")


async def weekly_dinners(db: Session, server: int, since: datetime) -> list[Dinner]:
    """The dinners that a weekly opened."""
    return await _select(db, "server = ? AND meal_at >= ? AND weekly IS NOT NULL", server, since)


async def dinners_at(db: Session, server: int, places: Collection[str]) -> list[Dinner]:
    """The dinners that considered or went to any of the places."""
    among = "IN (SELECT value FROM json_each(?2))"
    considered = f"EXISTS (SELECT 1 FROM candidates WHERE dinner = dinners.id AND place {among})"
    return await _select(db, f"server = ?1 AND (went_to {among} OR {considered})", server, to_json(places))


async def last_dinner_of(db: Session, server: int, member: int) -> Dinner | None:
    """The last dinner that the member called or sat at. A solo meal counts only if there is no other."""
    found = await _select(
        db,
        "server = ?1 AND EXISTS (SELECT 1 FROM participants WHERE dinner = dinners.id AND ?2 IN (member, host))"
        " ORDER BY EXISTS (SELECT 1 FROM participants WHERE dinner = dinners.id AND member != ?2) DESC,"
        " serial DESC LIMIT 1",
        server,
        member,
    )
    return next(iter(found), None)


async def was_called_again(db: Session, dinner: Dinner, give_or_take: timedelta) -> bool:
    """Whether its host has since called another group, with some of the same diners, for about the same time."""
    later = await db.run(
        "SELECT 1 FROM dinners AS first JOIN dinners AS later USING (server, host)"
        " WHERE first.id = ? AND later.serial > first.serial AND abs(later.meal_at - first.meal_at) <= ?"
        " AND (later.due_at IS NOT NULL OR later.went_to IS NOT NULL)"
        " AND (SELECT count(*) > 1 AND max(member IN (SELECT member FROM participants WHERE dinner = first.id))"
        "      FROM participants WHERE dinner = later.id)",
        dinner.id,
        give_or_take.total_seconds(),
    )
    return bool(later)


async def revisit_dinners(db: Session, server: int, only: Stage | None = None) -> None:
    """Have the open votes and coming meals looked at again, since something that their picks rest on has changed."""
    await db.write(
        "UPDATE dinners SET due_at = 0 WHERE +server = ? AND due_at IS NOT NULL AND message IS NOT NULL"
        " AND stage != ? AND stage = coalesce(?, stage)",
        server,
        Stage.SCHEDULING,
        only,
    )


async def revisit_dinners_in(db: Session, area: str) -> None:
    """The same for every server of an area, whose dinners could not be described while it had no model."""
    for server in await db.column("SELECT id FROM servers WHERE instr(details, ?)", to_json(area)):
        await revisit_dinners(db, server)


async def coming_dinners(db: Session, server: int) -> list[Dinner]:
    return await _select(db, "+server = ? AND due_at IS NOT NULL ORDER BY meal_at", server)


async def latest_outings(db: Session, server: int, count: int) -> list[Dinner]:
    return await _select(db, "server = ? AND went_to IS NOT NULL ORDER BY meal_at DESC LIMIT ?", server, count)


async def visits_to(db: Session, server: int, place: str, member: int, now: datetime) -> list[Visit]:
    """Each channel's last visit with the member and its last without them, newest first."""
    rows = await db.run(
        "SELECT max(meal_at) AS at, channel,"
        f" EXISTS (SELECT 1 FROM participants WHERE dinner = dinners.id AND member = ? AND {IS_IN}) AS attended"
        " FROM dinners WHERE server = ? AND went_to = ? AND meal_at <= ? GROUP BY channel, attended ORDER BY at DESC",
        member,
        server,
        place,
        now,
    )
    return [Visit(datetime.fromtimestamp(at, UTC), channel, bool(attended)) for at, channel, attended in rows]


async def last_visits(db: Session, server: int, channel: int, before: datetime) -> list[tuple[str, float]]:
    """Each place that the channel's dinners have gone to, with the time of the latest meal there."""
    return await db.run(
        "SELECT went_to, max(meal_at) FROM dinners"
        " WHERE server = ? AND went_to IS NOT NULL AND meal_at < ? AND channel = ? GROUP BY went_to",
        server,
        before,
        channel,
    )


async def dinners_of(db: Session, member: int) -> list[Dinner]:
    """The dinners, in any server, that the member called, was at, added to or has just been left out of."""
    return await _select(db, f"{_HAD_A_PART} ORDER BY meal_at", member)


async def dinners_that_may_name(db: Session, member: int) -> list[int]:
    """The IDs, in order, of the member's own dinners and of those whose picks may give their name as a reason."""
    in_their_servers = "due_at IS NOT NULL AND +server IN (SELECT server FROM profiles WHERE member = ?1)"
    return await db.column(f"SELECT id FROM dinners WHERE {_HAD_A_PART} OR {in_their_servers} ORDER BY +id", member)


async def delete_abandoned(db: Session, before: datetime) -> None:
    await db.write(
        "DELETE FROM dinners WHERE went_to IS NULL AND due_at IS NULL AND meal_at < ?"
        " AND NOT EXISTS (SELECT 1 FROM ledger WHERE dinner = dinners.id)",
        before,
    )
