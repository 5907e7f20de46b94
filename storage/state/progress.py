"""Carrying what has happened in Discord into a restored state, since a restore cannot take a message back."""

from datetime import UTC, datetime, timedelta
from operator import itemgetter
from pathlib import Path

import aiosqlite
from msgspec.structs import replace

from core.dinner.change import Change, Message, MessageKind, QueuedMessage
from core.dinner.model import Candidate, Dinner, Stage
from storage.files import read_only
from storage.state import outbox
from storage.state.backups import BUSY_SECONDS
from storage.state.database import MIGRATIONS, Session
from storage.state.dinners import load_dinner, save_change, unfinished_dinners, weekly_dinners
from storage.state.ledger import replace_ledger, whole_ledgers
from storage.state.weeklies import load_weeklies

_STEPS = {stage: step for step, stage in enumerate(Stage)} | {Stage.CANCELLED: list(Stage).index(Stage.OVER)}


async def carry_progress(restored: Session, path: Path) -> None:
    """Take from another copy of the state, of any release, the dinners that got further, what it sent and its debts."""
    async with (
        aiosqlite.connect(read_only(path), uri=True, timeout=BUSY_SECONDS) as file,
        aiosqlite.connect(":memory:") as upgraded,
    ):
        [(version,)] = await Session(file).run("PRAGMA user_version")
        if missing := MIGRATIONS[version:]:
            await file.backup(upgraded)
            await upgraded.executescript("\n;".join(missing))
        other = Session(upgraded if missing else file)
        ours, theirs = await whole_ledgers(restored), await whole_ledgers(other)
        await _carry(restored, other)
        for server, own in ours.items():  # Money that changed hands cannot be taken back either.
            await replace_ledger(restored, server, *max(own, theirs.get(server, own), key=itemgetter(0)))


async def _carry(restored: Session, other: Session) -> None:
    for theirs in await _that_matter(restored, other):
        ours = await load_dinner(restored, theirs.server, theirs.id)
        messages = await outbox.load_messages(other, theirs.id)
        if ours is None or _progress(theirs) > _progress(ours):
            await outbox.delete_messages(restored, theirs.id)
            await save_change(restored, Change(theirs))
            await outbox.save_messages(restored, messages)
            await outbox.enqueue(restored, theirs.id, [Message(MessageKind.REDRAW)])
            continue
        ours = await _carry_candidates(restored, ours, theirs)
        await _carry_reminders(restored, ours, messages)
        if ours.is_being_planned and ours.stage is theirs.stage and ours != theirs:
            # Its card may show picks and votes that the restore takes away.
            await outbox.enqueue(restored, ours.id, [Message(MessageKind.REDRAW)])
        for message in messages:
            if message.due_at is None:
                await outbox.finish(restored, message)
            elif message.claimed_at:
                await outbox.claim(restored, message, datetime.fromtimestamp(message.claimed_at, UTC))


async def _carry_candidates(restored: Session, ours: Dinner, theirs: Dinner) -> Dinner:
    """Add the other copy's later candidates. Buttons name them by number, which must not pass to other places."""
    if later := [Candidate(one.place_id) for one in theirs.candidates[len(ours.candidates) :]]:
        ours = replace(ours, candidates=[*ours.candidates, *later])
        await save_change(restored, Change(ours))
    return ours


async def _carry_reminders(restored: Session, ours: Dinner, messages: list[QueuedMessage]) -> None:
    """A nudge or reminder that the other copy has queued takes the place of the one that this copy is waiting for."""
    kind = MessageKind.REMINDER if ours.winner else MessageKind.NUDGE
    known = {message.id for message in await outbox.load_messages(restored, ours.id)}
    if queued := [message for message in messages if message.kind is kind and message.id not in known]:
        await outbox.save_messages(restored, queued)
        await save_change(restored, Change(replace(ours, remind_at=None)))


async def _that_matter(restored: Session, other: Session) -> list[Dinner]:
    """The other copy's version of each unfinished dinner, and those that a weekly would otherwise open again."""
    found = [await load_dinner(other, ours.server, ours.id) for ours in await unfinished_dinners(restored)]
    for weekly in await load_weeklies(restored):
        # The weekly's time is on the wall clock, which is within a day of UTC.
        since = weekly.request.at.replace(tzinfo=UTC) - timedelta(days=1)
        found += [dinner for dinner in await weekly_dinners(other, weekly.server, since) if dinner.weekly == weekly.id]
    return list({dinner.id: dinner for dinner in found if dinner}.values())


def _progress(dinner: Dinner) -> tuple[int, ...]:
    return _STEPS[dinner.stage], bool(dinner.message), dinner.revision, bool(dinner.event), bool(dinner.announcement)
