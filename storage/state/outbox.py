"""The messages that dinners have made due, and how far each one has got."""

from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum, auto

import msgspec

from storage.state.database import Session, to_json


class Kind(StrEnum):
    """The names are stored, so they must not change."""

    CARD = auto()
    """A weekly dinner's. Any other card is the reply to a command."""
    CARD_REFUSED = auto()
    INVITATION = auto()
    REDRAW = auto()
    VOTES_FELL = auto()
    VOTE_AGAIN = auto()
    NEW_TIME = auto()
    DECISION = auto()
    UNCONFIRMED_NEEDS = auto()
    EVENT = auto()
    CALLED_OFF = auto()
    HOW_WAS_IT = auto()


class Message(msgspec.Struct, frozen=True, array_like=True):
    """It holds no text: what it says is worked out from its dinner when it is sent."""

    id: int
    dinner: int
    kind: Kind
    member: int | None = None
    """Who a private message is for. In a public one, the diner who caused it and so needs no ping."""
    claimed_at: float | None = None
    """When the bot set out to send it. From then on, Discord may have it."""
    due_at: float | None = 0
    """None once it is done with."""


async def save_messages(db: Session, messages: Iterable[Message]) -> None:
    rows = map(msgspec.structs.astuple, messages)
    await db.run_many("INSERT OR IGNORE INTO outbox VALUES (?, ?, ?, ?, ?, ?)", rows)


async def load_messages(db: Session, dinner: int) -> list[Message]:
    """Oldest first, sent or not."""
    return msgspec.convert(await db.run("SELECT * FROM outbox WHERE dinner = ? ORDER BY rowid", dinner), list[Message])


async def due_messages(db: Session, dinner: int, now: datetime) -> list[Message]:
    return [one for one in await load_messages(db, dinner) if one.due_at is not None and one.due_at <= now.timestamp()]


async def delete_messages(db: Session, dinner: int) -> None:
    await db.run("DELETE FROM outbox WHERE dinner = ?", dinner)


async def claim(db: Session, message: Message, at: datetime) -> None:
    await db.run("UPDATE outbox SET claimed_at = coalesce(claimed_at, ?) WHERE id = ?", at.timestamp(), message.id)


async def postpone(db: Session, message: Message, until: datetime) -> None:
    """Also takes back a claim that was made since the message was loaded."""
    values = message.claimed_at, until.timestamp(), message.id
    await db.run("UPDATE outbox SET claimed_at = ?, due_at = ? WHERE id = ?", *values)


async def finish(db: Session, message: Message) -> None:
    await db.run("UPDATE outbox SET due_at = NULL, member = NULL WHERE id = ?", message.id)


async def forget_all_but(db: Session, dinner: int, members: list[int]) -> None:
    await db.run(
        "UPDATE outbox SET member = NULL WHERE dinner = ? AND member NOT IN (SELECT value FROM json_each(?))",
        dinner,
        to_json(members),
    )
