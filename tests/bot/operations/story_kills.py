"""Killing the live bot as several servers take the same step of a story.

One more server takes each step first, in peace, and so shows what the others must end up with.
"""

import asyncio
import inspect
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

from aiohttp import web

from storage.files import DataFolder
from tests.bot.operations.helpers import query, until
from tests.bot.operations.story import PLACES, STORY, Server
from tests.harness import WEDNESDAY
from tests.standins.discord_api import DiscordStandIn
from tests.standins.discord_guilds import text_of
from tests.standins.discord_process import running_bot
from tests.towns import install

_DUE = " UNION ALL ".join(
    f"SELECT 1 FROM {table} WHERE {column} <= ?1"
    for table, column in (
        *((table, "due_at") for table in ("outbox", "dinners", "weeklies", "admin_jobs")),
        ("dinners", "remind_at"),
    )
)


async def kill_stories(data_dir, rng, kills, servers, among=()):
    """A step has one kill at most, so more kills tell the story again. `among` names the steps to choose from."""
    install(data_dir, "town", PLACES)
    counts, targets = Counter(), among or [step.name for step in STORY]
    for done in range(0, kills, len(targets)):
        doomed = rng.sample(targets, min(kills - done, len(targets)))
        for path in data_dir.glob("state.sqlite*"):
            path.unlink()
        async with DiscordStandIn(servers + 1) as discord, Telling(discord, data_dir, rng, counts) as telling:
            for step in STORY:
                await telling.take(step, step.name in doomed)
    return counts


@dataclass
class Aim:
    """A kill that comes just before, or just after, Discord acts on a request."""

    requests_to_go: int
    is_after: bool
    only_posts: bool


class Telling:
    """The bot's process, and the servers that go through the story together."""

    def __init__(self, discord, data_dir, rng, counts):
        self._discord, self._data_dir, self._rng, self._counts = discord, data_dir, rng, counts
        self._state, self._process = DataFolder(data_dir).state, AsyncExitStack()
        self._servers = [Server(discord, guild, self._state) for guild in discord.guilds]
        self._requests, self._aimed = 0, None
        discord.clock, discord.intercept = data_dir.with_name("clock"), self._intercept

    async def __aenter__(self):
        self._set_clock(WEDNESDAY)
        await self._start()
        for server in self._servers:
            await self._discord.ask(server.ana, "admin setup", area="town", timezone="UTC")
        await until(lambda: all(server.sent() for server in self._servers))
        return self

    async def __aexit__(self, *_):
        await self._stop()

    async def take(self, step, with_kill):
        earlier = {server: server.sent().keys() for server in self._servers}
        replies = await (self._use if step.use else self._wait)(step, with_kill)
        expected = self._servers[0].stored()
        for server in self._servers:
            assert server.stored() == expected, f"{step.name}: {set(server.stored()) ^ set(expected)}"
            sent = [one for number, one in server.sent().items() if number not in earlier[server]]
            # The word that a regular has stopped is not in the outbox, so a kill may lose it.
            if told := [one for one in sent if "stopped this regular" in text_of(one)]:
                sent.remove(*told)
            if step.sends is None:
                outcome = server.latest("json_extract(details, '$.outcome')", "admin_jobs")
                is_shown = outcome[:10] in text_of(replies[server].message or {})
                assert len(sent) == 1 or (is_shown and not sent), f"{step.name} was reported {len(sent)} times by DM"
            else:
                assert len(sent) == step.sends, f"{step.name} sent {[*map(text_of, sent)]}"
            self._counts["messages and events sent once"] += len(sent) * with_kill

    async def _wait(self, step, with_kill):
        if with_kill:
            self._aim(step.sends * len(self._servers))
        self._set_clock(step.at)
        await self._settle()
        if with_kill:
            await self._recover()

    async def _use(self, step, with_kill):
        model, *others = self._servers
        before, use = model.stored(), await _ready(step, model)
        self._requests = 0
        replies = await self._finish({model: await use()}, before)
        after, requests = model.stored(), self._requests
        assert after != before, f"{step.name} stores nothing: {text_of(replies[model].answer)}"

        uses = {server: await _ready(step, server) for server in others}
        if with_kill:
            self._aim(requests * len(others))
        replies |= await self._finish({server: await use() for server, use in uses.items()}, before)
        if with_kill:
            await self._recover()
            for server in others:
                if await self._must_repeat(step, server.stored(), before, after, replies[server]):
                    replies |= await self._finish({server: await (await _ready(step, server))()}, before)
        return replies

    async def _must_repeat(self, step, left, before, after, reply):
        if reply.answer:
            assert left == after, f"{step.name} was acknowledged, but lacks {set(left) ^ set(after)}"
        assert left in (before, after) or step.in_parts, f"{step.name} is half done: {set(left) ^ set(before)}"
        unanswered = "saved but unanswered" if left == after else "not saved" if left == before else "saved in part"
        self._counts["acknowledged" if reply.answer else unanswered] += 1
        return left != after

    def _aim(self, requests, only_posts=False):
        """At one of the next so many requests."""
        self._aimed = Aim(self._rng.randrange(requests), self._rng.random() < 0.5, only_posts)

    async def _intercept(self, request, handler):
        self._requests, aim = self._requests + 1, self._aimed
        if aim is None or (aim.only_posts and request.method != "POST"):
            return await handler(request)
        if aim.requests_to_go:
            aim.requests_to_go -= 1
            return await handler(request)
        self._aimed = None
        if aim.is_after:
            await handler(request)
        await self._bot.kill()
        raise web.HTTPServiceUnavailable

    async def _recover(self):
        """Start again. If that finds something to send, the bot is killed once more as it does so."""
        await self._stop()
        await self._start()
        self._aim(len(self._servers), only_posts=True)
        await self._settle()
        self._aimed = None
        if self._is_dead:
            self._counts["more kills while catching up"] += 1
            await self._stop()
            await self._start()
            await self._settle()

    async def _finish(self, replies, before):
        await until(lambda: self._is_dead or all(reply.answer for reply in replies.values()))
        with suppress(TimeoutError):  # A new dinner's card is noted only after it is shown.
            await asyncio.wait_for(until(lambda: self._is_dead or all(one.stored() != before for one in replies)), 10)
        await self._settle()
        return replies

    async def _settle(self):
        """Wait until nothing is due and the bot has gone quiet, or is dead."""
        requests = None
        while not self._is_dead and requests != self._requests:
            await until(lambda: self._is_dead or not query(self._state, _DUE, self._discord.now.timestamp()))
            requests = self._requests
            await asyncio.sleep(0.02)

    @property
    def _is_dead(self):
        return self._bot.process.returncode is not None

    async def _start(self):
        self._discord.nonces.clear()  # As after a long stop.
        self._bot = await self._process.enter_async_context(running_bot(self._discord, self._data_dir))

    async def _stop(self):
        self._aimed = None
        await self._process.aclose()
        assert "Traceback" not in self._bot.log, self._bot.log

    def _set_clock(self, time):
        (draft := self._discord.clock.with_suffix(".draft")).write_text(time.isoformat())
        draft.replace(self._discord.clock)


async def _ready(step, server):
    use = step.use(server)
    return await use if inspect.isawaitable(use) else use
