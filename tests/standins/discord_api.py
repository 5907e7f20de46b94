"""Discord's REST API and gateway on a loopback port, for a bot that runs as a real process.

async with DiscordStandIn(guilds=50) as discord, running_bot(discord, data_dir) as bot:
    ana, ben, *_ = discord.guilds[0].members
    discord.failures += [429, 500]
    asked = await discord.slash(ana, "dinner", who=ben.mention)
    await discord.press(ben, await asked.card(), "Vote")
"""

import asyncio
import itertools
import json
import re
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from aiohttp import web
from aiohttp.test_utils import TestServer
from discord.utils import time_snowflake

from tests.standins.discord_gateway import Gateway
from tests.standins.discord_guilds import (
    APPLICATION,
    BOT,
    EPHEMERAL,
    EVERYDAY,
    Guild,
    Member,
    buttons,
    edited,
    message,
    snowflake,
    text_of,
    user,
)

TOKEN = "stand-in.t0ken.for-the-tests"
PATIENCE = 90
COMMAND, COMPONENT, AUTOCOMPLETE, FORM = 2, 3, 4, 5
MESSAGE, DEFERRED_MESSAGE, DEFERRED_UPDATE, UPDATE = 4, 5, 6, 7


@dataclass
class Exchange:
    """One interaction. Its times are `time.monotonic()` here, so they include the bot's queueing."""

    member: Member
    message: dict | None
    """What `@original` means: the control's message, until the bot answers with a new one."""
    sent_at: float = field(default_factory=time.monotonic)
    acknowledged_at: float | None = None
    finished_at: float | None = None
    answer: dict | None = None
    """The first message, form or set of choices that followed."""
    _finished: asyncio.Event = field(default_factory=asyncio.Event)

    def finish(self, answer):
        if self.answer is None:
            self.answer, self.finished_at = answer, time.monotonic()
            self._finished.set()

    async def card(self):
        await asyncio.wait_for(self._finished.wait(), PATIENCE)
        return self.answer

    async def text(self):
        return text_of(await self.card())


class DiscordStandIn:
    """Each status queued in `failures` spoils one request."""

    def __init__(self, guilds=1, members=5):
        self.guilds = [Guild(members) for _ in range(guilds)]
        self.gateway, self.token = Gateway(self.guilds), TOKEN
        self.failures, self.commands, self.logins_left = [], {}, 1000
        self.exchanges, self.messages, self._uploads = {}, {}, {}
        self.posted = []
        """What the bot sent to channels by itself, rather than in answer to an interaction."""
        self.follow_ups, self.events, self.nonces = [], {}, {}
        self.intercept = None
        """If set, it is given each request and its handler."""
        self.clock, self._serial = None, itertools.count()
        """If set before the bot starts, a file that holds the time for both the bot and Discord."""

    async def __aenter__(self):
        api = web.Application(middlewares=[self._guard])
        api.add_routes(
            [
                web.get("/users/@me", self._always(lambda: BOT)),
                web.get("/oauth2/applications/@me", self._always(lambda: APPLICATION)),
                web.get("/gateway/bot", self._always(self._gateway_address)),
                web.put("/applications/{application}/commands", self._register),
                web.get("/guilds/{guild}/members/{member}", self._member),
                web.post("/interactions/{id}/{token}/callback", self._callback),
                web.post("/webhooks/{application}/{token}", self._follow_up),
                web.route("*", "/webhooks/{application}/{token}/messages/@original", self._original),
                web.post("/channels/{channel}/messages", self._post),
                web.get("/channels/{channel}/messages", self._history),
                web.patch("/channels/{channel}/messages/{message}", self._edit),
                web.post("/users/@me/channels", self._open_dm),
                web.route("*", "/guilds/{guild}/scheduled-events", self._events),
                web.route("*", "/guilds/{guild}/scheduled-events/{event}", self._event),
            ]
        )
        app = web.Application(client_max_size=10 * 2**20)
        app.add_subapp("/api", api)
        app.router.add_get("/", self.gateway.serve)
        app.router.add_get("/cdn/{upload}", self._download)
        self._server = TestServer(app, host="127.0.0.1")
        await self._server.start_server()
        self.port = self._server.port
        self.gateway.url = f"ws://127.0.0.1:{self.port}/"
        return self

    async def __aexit__(self, *_):
        await self.gateway.drop()
        await self._server.close()

    @property
    def now(self):
        return datetime.fromisoformat(self.clock.read_text()) if self.clock else datetime.now(UTC)

    @property
    def command_names(self):
        for name, command in self.commands.items():
            yield from [f"{name} {one['name']}" for one in command.get("options", ()) if one["type"] == 1] or [name]

    async def join_a_server(self):
        """Invite the running bot to a new server, and return that."""
        self.guilds.append(guild := Guild(len(self.guilds[0].members)))
        await self.gateway.dispatch("GUILD_CREATE", {k: v for k, v in guild.payload.items() if k != "unavailable"})
        return guild

    async def slash(self, member, command, /, **options):
        """`command` may name a subcommand, as in "admin setup". Bytes are sent as an attachment."""
        return await self._interact(member, COMMAND, self._invocation(member, command, options))

    async def on_a_message(self, member, command, text):
        """Run a message command on a message with this text."""
        target = message(member.guild.channel_payload["id"], {}) | {"content": text}
        data = {"id": self.commands[command]["id"], "name": command, "type": 3, "target_id": target["id"]}
        return await self._interact(member, COMMAND, data | {"resolved": {"messages": {target["id"]: target}}})

    async def autocomplete(self, member, command, **typed):
        return await self._interact(member, AUTOCOMPLETE, self._invocation(member, command, typed, focused=True))

    async def press(self, member, card, label, number=0):
        return await self.use(member, card, buttons(card, label)[number])

    async def use(self, member, card, custom_id, *chosen):
        """A button or, with `chosen`, a select."""
        data = {"component_type": 3 if chosen else 2, "custom_id": custom_id, "values": [*map(str, chosen)]}
        return await self._interact(member, COMPONENT, data | {"resolved": _resolved(member, chosen)}, card)

    async def submit(self, member, card, custom_id, **fields):
        """Each field is text, a list of what was chosen, or the bytes of a file."""
        files = {name: self._upload(value) for name, value in fields.items() if isinstance(value, bytes)}
        fields |= {name: [file["id"]] for name, file in files.items()}
        filled = [
            {"custom_id": name}
            | ({"type": 4, "value": value} if isinstance(value, str) else {"type": 3, "values": value})
            for name, value in fields.items()
        ]
        data = {"custom_id": custom_id, "components": [{"type": 18, "component": field} for field in filled]}
        resolved = {"attachments": {file["id"]: file for file in files.values()}}
        return await self._interact(member, FORM, data | {"resolved": resolved}, card)

    async def fill(self, member, card, form, **fields):
        """Send a form that the bot opened. A field that is not named stays as it was filled in."""
        given = (label["component"] for label in form["components"])
        fields = {field["custom_id"]: field["value"] for field in given if field.get("value")} | fields
        return await self.submit(member, card, form["custom_id"], **fields)

    async def ask(self, member, command, **options):
        """Run a command and return the text of its reply."""
        return await (await self.slash(member, command, **options)).text()

    def _invocation(self, member, command, options, **flags):
        name, _, subcommand = command.partition(" ")
        top = self.commands[name]
        leaf = next(one for one in top["options"] if one["name"] == subcommand) if subcommand else top
        types = {option["name"]: option["type"] for option in leaf.get("options", ())}
        values = {key: str(value.id) if isinstance(value, Member) else value for key, value in options.items()}
        files = {key: self._upload(value) for key, value in options.items() if isinstance(value, bytes)}
        values |= {key: file["id"] for key, file in files.items()}
        given = [{"name": key, "type": types[key], "value": value, **flags} for key, value in values.items()]
        return {
            **{"id": top["id"], "name": name, "type": 1},
            "options": [{"name": subcommand, "type": 1, "options": given}] if subcommand else given,
            "resolved": _resolved(member, values) | {"attachments": {file["id"]: file for file in files.values()}},
        }

    def _upload(self, content):
        self._uploads[number := str(snowflake())] = content
        url = f"http://127.0.0.1:{self.port}/cdn/{number}"
        return {"id": number, "filename": "upload.csv", "size": len(content), "url": url, "proxy_url": url}

    async def _download(self, request):
        return web.Response(body=self._uploads.pop(request.match_info["upload"]))

    async def _interact(self, member, kind, data, card=None):
        number, guild = str(snowflake()), member.guild
        exchange = self.exchanges[f"interaction-secret-{number}"] = Exchange(member, card)
        interaction = {
            **{"id": number, "token": f"interaction-secret-{number}", "type": kind, "version": 1, "data": data},
            **{"application_id": BOT["id"], "app_permissions": str(EVERYDAY), "attachment_size_limit": 10 * 2**20},
            **{"guild_id": str(guild.id), "channel": guild.channel_payload, "member": member.payload, "context": 0},
        }
        await self.gateway.dispatch("INTERACTION_CREATE", interaction | ({"message": card} if card else {}))
        return exchange

    @web.middleware
    async def _guard(self, request, handler):
        if "token" not in request.match_info and request.headers.get("Authorization") != f"Bot {self.token}":
            return _reply({"message": "401: Unauthorized", "code": 0}, 401)
        if not self.failures:
            return await (self.intercept(request, handler) if self.intercept else handler(request))
        if (status := self.failures.pop(0)) != 429:
            return _reply({"message": f"{status}: Failed", "code": 0}, status)
        # Without `Via`, discord.py takes a 429 for a ban by Cloudflare.
        headers = {"Via": "1.1 google", "Retry-After": "1", "X-RateLimit-Scope": "shared"}
        return _reply({"message": "You are being rate limited.", "retry_after": 0.05, "global": False}, 429, headers)

    def _always(self, answer):
        async def handler(_):
            return _reply(answer())

        return handler

    def _gateway_address(self):
        limit = {"total": 1000, "remaining": self.logins_left, "reset_after": 300, "max_concurrency": 1}
        return {"url": self.gateway.url, "shards": 1, "session_start_limit": limit}

    async def _register(self, request):
        defaults = {"application_id": BOT["id"], "description": ""}
        commands = [defaults | one | {"id": str(snowflake())} for one in await request.json()]
        self.commands = {command["name"]: command for command in commands}
        return _reply(commands)

    async def _member(self, request):
        [guild] = [guild for guild in self.guilds if str(guild.id) == request.match_info["guild"]]
        member = guild.member(request.match_info["member"])
        return _reply(member.payload) if member else _reply({"message": "Unknown Member", "code": 10007}, 404)

    async def _callback(self, request):
        exchange, body = self.exchanges[request.match_info["token"]], await _body(request)
        if exchange.acknowledged_at:
            return _reply({"message": "Interaction has already been acknowledged.", "code": 40060}, 400)
        exchange.acknowledged_at, kind, data = time.monotonic(), body["type"], body.get("data") or {}
        if kind in (MESSAGE, DEFERRED_MESSAGE):
            exchange.message = self._new_message(exchange.member.guild.channel, data)
        if kind not in (DEFERRED_MESSAGE, DEFERRED_UPDATE):
            exchange.finish(edited(exchange.message, data) if kind in (MESSAGE, UPDATE) else data)
        about, resource = {"id": request.match_info["id"]}, {"type": kind}
        if kind in (MESSAGE, UPDATE):
            about["response_message_id"], resource["message"] = exchange.message["id"], exchange.message
        return _reply({"interaction": about, "resource": resource})

    async def _original(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        if request.method == "DELETE":
            del self.messages[exchange.message["id"]]
            return web.Response(status=204)
        if request.method == "PATCH":
            exchange.finish(edited(exchange.message, await _body(request)))
        return _reply(exchange.message)

    async def _follow_up(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        sent = self._new_message(exchange.member.guild.channel, await _body(request))
        self.follow_ups.append(sent)
        exchange.finish(sent)
        return _reply(sent)

    async def _post(self, request):
        body = await _body(request)
        if not (body.get("enforce_nonce") and (sent := self.nonces.get(body["nonce"]))):
            self.posted.append(sent := self._new_message(request.match_info["channel"], body))
            self.nonces[body.get("nonce")] = sent
        return _reply(sent)

    async def _history(self, request):
        """Newest first, and without nonces, which Discord does not store."""
        channel, before = request.match_info["channel"], int(request.query.get("before", 2**63))
        public = (one for one in reversed(self.messages.values()) if not one["flags"] & EPHEMERAL)
        found = [one | {"nonce": None} for one in public if one["channel_id"] == channel and int(one["id"]) < before]
        return _reply(found[: int(request.query["limit"])])

    async def _open_dm(self, request):
        """Its ID is the member's."""
        member = (await request.json())["recipient_id"]
        return _reply({"id": str(member), "type": 1, "recipients": [user(member, "member")]})

    async def _events(self, request):
        guild = request.match_info["guild"]
        if request.method == "GET":
            return _reply([event for event in self.events.values() if event["guild_id"] == guild])
        event = await request.json() | {"id": str(snowflake()), "guild_id": guild, "creator_id": BOT["id"], "status": 1}
        self.events[event["id"]] = event
        return _reply(event)

    async def _event(self, request):
        if (event := self.events.get(request.match_info["event"])) is None:
            return _reply({"message": "Unknown Guild Scheduled Event", "code": 10070}, 404)
        if request.method == "DELETE":
            del self.events[event["id"]]
        elif request.method == "PATCH":
            event |= await request.json()
        return _reply(event)

    async def _edit(self, request):
        if sent := self.messages.get(request.match_info["message"]):
            return _reply(edited(sent, await _body(request)))
        return _reply({"message": "Unknown Message", "code": 10008}, 404)

    def _new_message(self, channel, body):
        sent = message(channel, body) | {"id": str(time_snowflake(self.now) + next(self._serial))}
        self.messages[sent["id"]] = sent
        return sent


def _resolved(sender, values):
    """Discord sends along the members whom an interaction names."""
    named = filter(None, map(sender.guild.member, re.findall(r"\d{17,}", str(values))))
    members = {str(one.id): one.payload for one in named}
    return {"members": members, "users": {key: one["user"] for key, one in members.items()}}


async def _body(request):
    if request.content_type == "multipart/form-data":
        return json.loads((await request.post())["payload_json"])
    return await request.json()


def _reply(data, status=200, headers=None):
    # discord.py decodes only this exact content type, with no charset.
    headers = {"Content-Type": "application/json", **(headers or {})}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)
