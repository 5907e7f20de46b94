"""The messages that dinners have made due, and how far each one has got."""

import secrets
from collections.abc import Iterable
from datetime import datetime

import msgspec

from core.dinner.change import Message, QueuedMessage
from storage.state.database import Session


def new_id() -> int:
    """A random ID, so that a button or nonce from before a restored backup can never match a later one."""
    return secrets.randbits(53)


async def enqueue(db: Session, dinner: int, messages: Iterable[Message]) -> None:
    await save_messages(db, [QueuedMessage(new_id(), dinner, *message) for message in messages])


async def save_messages(db: Session, messages: Iterable[QueuedMessage]) -> None:
    rows = map(msgspec.structs.astuple, messages)
    await db.run_many("INSERT OR IGNORE INTO outbox VALUES (?, ?, ?, ?, ?, ?)", rows)


async def load_messages(db: Session, dinner: int) -> list[QueuedMessage]:
    """The dinner's messages, sent or not, oldest first."""
    return msgspec.convert(
        await db.run("SELECT * FROM outbox WHERE dinner = ? ORDER BY rowid", dinner), list[QueuedMessage]
    )


async def due_messages(db: Session, dinner: int, now: datetime) -> list[QueuedMessage]:
    return [one for one in await load_messages(db, dinner) if one.due_at is not None and one.due_at <= now.timestamp()]


async def delete_messages(db: Session, dinner: int) -> None:
    await db.write("DELETE FROM outbox WHERE dinner = ?", dinner)


async def claim(db: Session, message: QueuedMessage, at: datetime) -> None:
    await db.write("UPDATE outbox SET claimed_at = coalesce(claimed_at, ?) WHERE id = ?", at, message.id)


async def postpone(db: Session, message: QueuedMessage, until: datetime) -> None:
    """Make the message due later. Its claim stays, since an error does not show that it failed to arrive."""
    await db.write("UPDATE outbox SET due_at = ? WHERE id = ?", until, message.id)


async def finish(db: Session, message: QueuedMessage) -> None:
    await db.write("UPDATE outbox SET due_at = NULL, member = NULL WHERE id = ?", message.id)
