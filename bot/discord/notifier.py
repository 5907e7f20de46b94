"""Moving dinners on as the clock says, and sending each message in the outbox once.

Discord cannot be asked afterwards whether it has a message. So a message is claimed in the database, then sent, then
marked as done. After a kill in between, it is sent again only while Discord would drop a repeat of its nonce. The
card is always redrawn, since an edit can be repeated, so a decision is not lost even then.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import Any

import discord

from bot.discord.commands.who import still_there
from bot.discord.delivery import MessageSender
from bot.services.context import Context
from bot.services.dinners import voting, weeklies
from core.errors import UserError
from storage.state import outbox
from storage.state.dinners import (
    Dinner,
    Participant,
    Stage,
    dinners_with_messages,
    due_dinners,
    load_dinner,
    save_dinner,
)
from storage.state.outbox import Kind, Message
from storage.state.weeklies import Weekly, due_weeklies

log = logging.getLogger(__name__)
Job = Callable[[], Awaitable[None]]
RETRY_AFTER = timedelta(minutes=1)
NONCE_LASTS = timedelta(minutes=2)
"""Discord promises only "a few minutes"."""
SAFE_TO_REPEAT = (Kind.REDRAW, Kind.EVENT)
_NOTED = (Kind.CARD, Kind.DECISION, Kind.EVENT)


class DinnerNotifier:
    def __init__(self, client: discord.Client, context: Context) -> None:
        self._client, self._context = client, context
        self._workers: dict[int, asyncio.Task[None]] = {}
        self._unrecorded: dict[int, int | None] = {}
        """Messages that were sent but could not yet be marked as done, with the ID of what each one made."""

    async def tick(self) -> None:
        """Each server has a task of its own, so that one that Discord is slow to answer for holds up no other."""
        db, now = self._context.db, self._context.now()
        jobs: defaultdict[int, list[Job]] = defaultdict(list)
        for server, dinner_id in await due_dinners(db, now):
            jobs[server].append(partial(self._advance, server, dinner_id))
        for server, dinner_id in await dinners_with_messages(db, now):
            jobs[server].append(partial(self.send_due, server, dinner_id))
        for weekly in await due_weeklies(db, now):
            jobs[weekly.server].append(partial(self._open, weekly))
        self._workers = {server: worker for server, worker in self._workers.items() if not worker.done()}
        for server in jobs.keys() - self._workers.keys():
            # During an outage, its work waits: Discord's refusals would say nothing about the bot's permissions.
            if not ((guild := self._client.get_guild(server)) and guild.unavailable):
                self._workers[server] = asyncio.create_task(_work(server, jobs[server]))

    def stop(self) -> None:
        for worker in self._workers.values():
            worker.cancel()

    async def update(self, dinner: Dinner, interaction: discord.Interaction[Any] | None = None) -> None:
        """Show a change that has just been saved: on the card, and in the messages that it made due."""
        async with self._context.lock("herald", dinner.id):
            try:
                latest = await voting.fetch(self._context, dinner.server, dinner.id)
                await MessageSender(self._client, self._context, latest, interaction).redraw()
                self._unrecorded |= {message.id: None for message in dinner.outgoing if message.kind is Kind.REDRAW}
            finally:
                await self._send_due(dinner.server, dinner.id, interaction)

    async def send_due(self, server: int, dinner_id: int, interaction: discord.Interaction[Any] | None = None) -> None:
        async with self._context.lock("herald", dinner_id):
            await self._send_due(server, dinner_id, interaction)

    async def _advance(self, server: int, dinner_id: int) -> None:
        async with voting.changing(self._context, server, dinner_id) as dinner:
            await voting.advance(self._context, dinner)
        await self.send_due(server, dinner_id)

    async def _open(self, weekly: Weekly) -> None:
        with suppress(UserError):  # It waits until the server has places.
            if dinner := await weeklies.open_if_due(self._context, weekly, self._still_there):
                await self.send_due(dinner.server, dinner.id)

    async def _still_there(self, server: int, seats: list[Participant]) -> list[Participant]:
        """Discord is not asked about a server that the bot is not in."""
        guild = self._client.get_guild(server)
        return await still_there(guild, seats) if guild else seats

    async def _send_due(self, server: int, dinner_id: int, interaction: discord.Interaction[Any] | None) -> None:
        """In order, including those that fall due on the way. One that fails does not hold up the next."""
        tried: set[int] = set()
        while due := [one for one in await self._due(dinner_id) if one.id not in tried]:
            for message in due:
                tried.add(message.id)
                with _logged(f"The {message.kind} message of dinner {dinner_id}"):
                    if message.id not in self._unrecorded:
                        self._unrecorded[message.id] = await self._send(server, message, interaction)
                    await self._record(server, message, self._unrecorded[message.id])
                    del self._unrecorded[message.id]

    async def _due(self, dinner_id: int) -> list[Message]:
        return await outbox.due_messages(self._context.db, dinner_id, self._context.now())

    async def _send(self, server: int, message: Message, interaction: discord.Interaction[Any] | None) -> int | None:
        db, now = self._context.db, self._context.now()
        claimed_for = now.timestamp() - (message.claimed_at or now.timestamp())
        if claimed_for > NONCE_LASTS.total_seconds() and message.kind not in SAFE_TO_REPEAT:
            return None
        async with db.transaction() as writing:
            await outbox.claim(writing, message, now)
        try:
            dinner = await voting.fetch(self._context, server, message.dinner)
            return await MessageSender(self._client, self._context, dinner, interaction).deliver(message)
        except Exception:
            async with db.transaction() as writing:
                await outbox.postpone(writing, message, now + RETRY_AFTER)
            raise

    async def _record(self, server: int, message: Message, made: int | None) -> None:
        async with self._context.lock("dinner", message.dinner), self._context.db.transaction() as writing:
            await outbox.finish(writing, message)
            if message.kind in _NOTED and (dinner := await load_dinner(writing, server, message.dinner)):
                _note(dinner, message, made)
                await save_dinner(writing, dinner)


def _note(dinner: Dinner, message: Message, made: int | None) -> None:
    """What sending the message changes in its dinner."""
    if message.kind is Kind.EVENT:
        dinner.event = made
    elif message.kind is Kind.DECISION and dinner.stage is Stage.DECIDED:
        dinner.stage = Stage.ANNOUNCED
    elif message.kind is Kind.CARD and dinner.message is None:
        if made:
            voting.record_card(dinner, made)
        # One that was claimed before a kill may be there after all. The first press on it will tell.
        elif dinner.stage is Stage.VOTING and not message.claimed_at:
            voting.call_off(dinner)
            dinner.enqueue(Kind.CARD_REFUSED)


async def _work(server: int, jobs: list[Job]) -> None:
    for job in jobs:
        with _logged(f"Timed work in server {server}"):
            await job()


@contextmanager
def _logged(what: str) -> Iterator[None]:
    try:
        yield
    except Exception:
        log.exception("%s failed, and will be tried again.", what)
