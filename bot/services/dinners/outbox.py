"""Sending each message in the outbox once.

A message is claimed in the database, then sent, then marked as done. One that is found claimed may have reached
Discord before a kill or an error, so its sender looks for it there before sending it again.
"""

import logging
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import NamedTuple

from bot.services.context import Context
from bot.services.dinners.lifecycle import fetch
from core.dinner.change import Message, MessageKind, QueuedMessage
from core.dinner.events import RECORDED_KINDS, message_sent
from core.dinner.model import Dinner
from core.dinner.reminders import schedule
from core.dinner.weekly import Weekly
from storage.state import outbox
from storage.state.dinners import dinners_with_messages, due_dinners, load_dinner, save_change, unfinished_dinners
from storage.state.weeklies import due_weeklies

log = logging.getLogger(__name__)
Deliver = Callable[[Dinner, QueuedMessage], Awaitable[int | None]]
"""Sends a message, and returns the ID of the card or event that it made."""
Redraw = Callable[[Dinner], Awaitable[None]]
RETRY_AFTER = timedelta(minutes=1)


class DueWork(NamedTuple):
    """What the clock has made due. A dinner is given by its server's ID and its own."""

    to_advance: list[tuple[int, int]]
    with_messages: list[tuple[int, int]]
    weeklies: list[Weekly]


async def due_work(context: Context) -> DueWork:
    db, now = context.db, context.now()
    return DueWork(await due_dinners(db, now), await dinners_with_messages(db, now), await due_weeklies(db, now))


async def dinners_without_a_card(context: Context) -> list[Dinner]:
    """The dinners that a command started, but whose card was not recorded before the bot stopped."""
    unfinished = await unfinished_dinners(context.db)
    return [dinner for dinner in unfinished if dinner.is_being_planned and not dinner.message and not dinner.weekly]


class Outbox:
    """Hands a dinner's due messages to a sender, in order and one at a time."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._unrecorded: dict[int, int | None] = {}
        """Messages that were sent but could not yet be marked as done, with the ID of what each one made."""

    async def send_due(self, server_id: int, dinner_id: int, deliver: Deliver, redraw: Redraw | None = None) -> None:
        """Send the dinner's due messages. `redraw` goes first, and stands for any redrawing that is due."""
        async with self._context.lock("outbox", dinner_id):
            if redraw:
                await self._redraw(server_id, dinner_id, redraw)
            await self._send_all(server_id, dinner_id, deliver)

    async def _redraw(self, server_id: int, dinner_id: int, redraw: Redraw) -> None:
        """Redraw, or queue a retry. The change is saved, so an error would invite a press that makes it twice."""
        due = await self._due(dinner_id)
        dinner = await fetch(self._context, server_id, dinner_id)
        try:
            await redraw(dinner)
        except Exception:
            log.exception("Redrawing dinner %s failed, and will be tried again.", dinner_id)
            async with self._context.db.transaction() as writing:
                await outbox.enqueue(writing, dinner_id, [Message(MessageKind.REDRAW)])
        else:
            self._unrecorded |= {one.id: None for one in due if one.kind is MessageKind.REDRAW}

    async def _send_all(self, server_id: int, dinner_id: int, deliver: Deliver) -> None:
        """Send what is due, and what falls due on the way. One that fails does not hold up the next."""
        tried: set[int] = set()
        while due := [one for one in await self._due(dinner_id) if one.id not in tried]:
            for message in due:
                tried.add(message.id)
                try:
                    if message.id not in self._unrecorded:
                        self._unrecorded[message.id] = await self._send(server_id, message, deliver)
                    await self._record(server_id, message, self._unrecorded[message.id])
                    del self._unrecorded[message.id]
                except Exception:
                    log.exception(
                        "The %s message of dinner %s failed, and will be tried again.", message.kind, dinner_id
                    )

    async def _due(self, dinner_id: int) -> list[QueuedMessage]:
        return await outbox.due_messages(self._context.db, dinner_id, self._context.now())

    async def _send(self, server_id: int, message: QueuedMessage, deliver: Deliver) -> int | None:
        db, now = self._context.db, self._context.now()
        async with db.transaction() as writing:
            await outbox.claim(writing, message, now)
        try:
            return await deliver(await fetch(self._context, server_id, message.dinner), message)
        except Exception:
            async with db.transaction() as writing:
                await outbox.postpone(writing, message, now + RETRY_AFTER)
            raise

    async def _record(self, server_id: int, message: QueuedMessage, made: int | None) -> None:
        async with self._context.lock("dinner", message.dinner), self._context.db.transaction() as writing:
            await outbox.finish(writing, message)
            if message.kind in RECORDED_KINDS and (dinner := await load_dinner(writing, server_id, message.dinner)):
                change = message_sent(dinner, message, made)
                if made and message.claimed_at:  # What an earlier try made shows the dinner as it was then.
                    change = change.sending(MessageKind.REDRAW)
                await save_change(writing, change.then(lambda sent: schedule(sent, self._context.now())))
