"""Carrying what has happened in Discord into a restored state, since a restore cannot take a message back."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import aiosqlite

from storage.state import outbox
from storage.state.database import Session
from storage.state.dinners import Dinner, Stage, load_dinner, save_dinner, unfinished_dinners, weekly_dinners
from storage.state.outbox import Kind
from storage.state.snapshots import BUSY_SECONDS, read_only
from storage.state.weeklies import load_weeklies

_STEPS = {Stage.PICKING: 0, Stage.VOTING: 1, Stage.DECIDED: 2, Stage.ANNOUNCED: 3, Stage.OVER: 4, Stage.CANCELLED: 4}


async def carry_progress(restored: Session, path: Path) -> None:
    """Take from another copy of the state, of any release, the dinners that got further there and what it sent."""
    async with aiosqlite.connect(read_only(path), uri=True, timeout=BUSY_SECONDS) as connection:
        await _carry(restored, Session(connection))


async def _carry(restored: Session, other: Session) -> None:
    has_outbox = await other.run("SELECT 1 FROM sqlite_schema WHERE name = 'outbox'")
    for theirs in await _that_matter(restored, other):
        ours = await load_dinner(restored, theirs.server, theirs.id)
        messages = await outbox.load_messages(other, theirs.id) if has_outbox else []
        if ours is None or _progress(theirs) > _progress(ours):
            await outbox.delete_messages(restored, theirs.id)
            theirs.outgoing = messages
            theirs.enqueue(Kind.REDRAW)
            await save_dinner(restored, theirs)
            continue
        if ours.stage is theirs.stage is Stage.VOTING and ours != theirs:
            ours.enqueue(Kind.REDRAW)  # Its card may show picks and votes that the restore takes away.
            await save_dinner(restored, ours)
        for message in messages:
            if message.due_at is None:
                await outbox.finish(restored, message)
            elif message.claimed_at:
                await outbox.claim(restored, message, datetime.fromtimestamp(message.claimed_at, UTC))


async def _that_matter(restored: Session, other: Session) -> list[Dinner]:
    """The other copy's version of each unfinished dinner, and those that a weekly would otherwise open again."""
    found = [await load_dinner(other, ours.server, ours.id) for ours in await unfinished_dinners(restored)]
    for weekly in await load_weeklies(restored):
        # The weekly's time is on the wall clock, which is within a day of UTC.
        since = weekly.wishes.at.replace(tzinfo=UTC) - timedelta(days=1)
        found += [dinner for dinner in await weekly_dinners(other, weekly.server, since) if dinner.weekly == weekly.id]
    return list({dinner.id: dinner for dinner in found if dinner}.values())


def _progress(dinner: Dinner) -> tuple[int, bool, bool]:
    return _STEPS[dinner.stage], dinner.message is not None, dinner.event is not None
