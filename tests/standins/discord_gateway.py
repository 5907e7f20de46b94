"""Discord's gateway, for one shard: identify, heartbeat, resume and member queries."""

import asyncio
import json
from collections import deque
from contextlib import asynccontextmanager, suppress

from aiohttp import web

from tests.standins.discord_guilds import APPLICATION, BOT, snowflake

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, REQUEST_MEMBERS, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 8, 10, 11


class Gateway:
    def __init__(self, guilds):
        self.guilds, self.url = guilds, ""
        self.identified, self.resumed = [], []
        self._socket, self._sequence, self._recent = None, 0, deque(maxlen=1000)
        self._sending = asyncio.Lock()

    async def dispatch(self, name, data):
        """An event that finds nobody connected is replayed when the session resumes."""
        self._sequence += 1
        self._recent.append({"op": DISPATCH, "t": name, "s": self._sequence, "d": data})
        if self._socket is not None:
            await self._send(self._socket, self._recent[-1])

    @asynccontextmanager
    async def held_back(self):
        """The events dispatched meanwhile arrive all at once."""
        socket, self._socket, first = self._socket, None, self._sequence
        yield
        self._socket = socket
        await self._replay(socket, first)

    async def drop(self, code=4000):
        socket, self._socket = self._socket, None
        if socket is not None:
            await socket.close(code=code)

    async def serve(self, request):
        socket = web.WebSocketResponse(timeout=0.1)
        await socket.prepare(request)
        await self._send(socket, {"op": HELLO, "d": {"heartbeat_interval": 41250}})
        handlers = {HEARTBEAT: self._beat, IDENTIFY: self._identify, RESUME: self._resume, REQUEST_MEMBERS: self._chunk}
        async for frame in socket:
            if frame.type is web.WSMsgType.TEXT:
                packet = json.loads(frame.data)
                await handlers[packet["op"]](socket, packet["d"])
        return socket

    async def _send(self, socket, packet):
        async with self._sending:
            with suppress(ConnectionError):
                await socket.send_json(packet)

    async def _beat(self, socket, _):
        await self._send(socket, {"op": HEARTBEAT_ACK})

    async def _identify(self, socket, hello):
        self._socket, self._sequence = socket, 0
        self._recent.clear()
        self.identified.append(hello)
        session = {"session_id": str(snowflake()), "resume_gateway_url": self.url, "shard": hello["shard"]}
        guilds = [{"id": str(guild.id), "unavailable": True} for guild in self.guilds]
        await self.dispatch("READY", {"v": 10, "user": BOT, "application": APPLICATION, "guilds": guilds, **session})
        for guild in self.guilds:
            await self.dispatch("GUILD_CREATE", guild.payload)

    async def _resume(self, socket, hello):
        self._socket = socket
        self.resumed.append(hello)
        await self._replay(socket, hello["seq"])
        await self.dispatch("RESUMED", {})

    async def _replay(self, socket, after):
        for event in [event for event in self._recent if event["s"] > after]:
            await self._send(socket, event)

    async def _chunk(self, _, query):
        [guild] = [guild for guild in self.guilds if guild.id == int(query["guild_id"])]
        ids, start = {*map(int, query.get("user_ids", ()))}, query.get("query") or ""
        found = [one.payload for one in guild.members if (one.id in ids if ids else one.name.startswith(start))]
        chunk = {"chunk_index": 0, "chunk_count": 1, "nonce": query.get("nonce")}
        await self.dispatch("GUILD_MEMBERS_CHUNK", {"guild_id": str(guild.id), "members": found, **chunk})
