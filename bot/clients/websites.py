"""Fetching from websites that anyone may have named: guarded against the bot's own network, and polite to the sites."""

import asyncio
import errno
import math
import socket
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple

import aiohttp
from aiohttp.abc import AbstractResolver
from cachetools import TTLCache
from yarl import URL

from bot.clients.http import read_body, retry_after, trusted
from bot.clients.robots import Robots
from core.errors import UserError

_REDIRECTS = {301, 302, 303, 307, 308}
_GLOBAL_UNICAST, _NAT64, _IETF_RESERVED = map(ip_network, ("2000::/3", "64:ff9b::/96", "192.0.0.0/24"))
_LONGEST_HEADER = 65_536
_DAY = 24 * 3600
_PAUSE_WHEN_TOO_MANY = 600
_LONGEST_GAP = 30
_MOST_REDIRECTS = 5


def is_public(address: IPv4Address | IPv6Address) -> bool:
    """Whether the address is on the open internet. An IPv6 address that wraps an IPv4 one is judged by that."""
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        return address in _GLOBAL_UNICAST and address.is_global and not (address.sixtofour or address.teredo)
    return address.is_global and not address.is_multicast and address not in _IETF_RESERVED


@dataclass(frozen=True)
class WebPolicy:
    """Where requests may go, and what each may cost."""

    allows: Callable[[IPv4Address | IPv6Address], bool] = is_public
    resolver: AbstractResolver | None = None
    most_bytes: int = 20_000_000
    """After unpacking."""
    most_robots_bytes: int = 512_000
    seconds: float = 30
    """For one request, its body included."""
    gap: float = 2
    """Seconds between requests to one host, unless its robots.txt asks for more."""


class WebsiteError(UserError):
    """A page could not be fetched. It may work another day."""


class GoneError(WebsiteError):
    """There is no such page."""


class UnreachableError(WebsiteError):
    """There is no such host, or it takes no connections."""


class Page(NamedTuple):
    """A fetched document."""

    url: str
    """After any redirects."""
    body: bytes | None
    """None if it has not changed since the `validators` that were sent."""
    validators: dict[str, str]
    """The headers that make the next request for it conditional."""
    charset: str = ""
    """The encoding that its Content-Type header names, if any."""


@dataclass
class _Host:
    """The pace of requests to one host."""

    gap: float
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    last_asked: float = -math.inf
    paused_until: float = -math.inf


class Websites:
    """The one client for addresses from the map or from members."""

    def __init__(self, user_agent: str, policy: WebPolicy | None = None) -> None:
        self._user_agent, self._policy = user_agent, policy or WebPolicy()
        self._hosts: TTLCache[str, _Host] = TTLCache(10_000, _DAY)
        self._robots: TTLCache[URL, Robots] = TTLCache(200, _DAY)

    async def fetch(self, address: str, validators: dict[str, str] | None = None) -> Page:
        """The document at an address, if the site's robots.txt allows it."""
        async with self._following(address, validators or {}, obeys_robots=True) as reply:
            if reply.status == HTTPStatus.NOT_MODIFIED and validators:
                return Page(str(reply.url), None, validators)
            if reply.status != HTTPStatus.OK:
                is_gone = reply.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
                raise (GoneError if is_gone else WebsiteError)(f"That site answered with HTTP {reply.status}.")
            body = await read_body(reply, self._policy.most_bytes + 1)
        if len(body) > self._policy.most_bytes:
            raise WebsiteError(f"That page is larger than {self._policy.most_bytes / 10**6:g} MB.")
        conditions = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
        next_time = {ask: reply.headers[has] for ask, has in conditions.items() if has in reply.headers}
        return Page(str(reply.url), body, next_time, reply.charset or "")

    def sitemap_of(self, address: str) -> str:
        """The sitemap that a site's robots.txt has named, or else where one usually is."""
        origin = URL(address).origin()
        return getattr(self._robots.get(origin), "sitemap", "") or f"{origin}/sitemap.xml"

    async def redirect_of(self, address: str) -> str:
        """Where a short link leads. No page is read, and the address that it leads to is not visited."""
        url = _web_address(address)
        async with self._request(url, {}) as reply:
            if target := _redirect(url, reply):
                return str(target)
        raise WebsiteError("That short link leads nowhere.")

    @asynccontextmanager
    async def _following(
        self, address: str, headers: dict[str, str], obeys_robots: bool
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """The reply at the end of any redirects, each of which is checked like the first address."""
        url, cookies = _web_address(address), aiohttp.CookieJar(unsafe=True)  # They last only for these redirects.
        for _ in range(_MOST_REDIRECTS + 1):
            if obeys_robots:
                await self._check_robots(url)
            async with self._request(url, headers, cookies) as reply:
                if (target := _redirect(url, reply)) is None:
                    yield reply
                    return
            url = target
        raise WebsiteError("That site redirects without end.")

    async def _check_robots(self, url: URL) -> None:
        """Follow RFC 9309: a missing file allows everything, and a site that cannot serve it allows nothing."""
        if (rules := self._robots.get(origin := url.origin())) is None:
            async with self._following(str(origin / "robots.txt"), {}, obeys_robots=False) as reply:
                if reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR or reply.status == HTTPStatus.TOO_MANY_REQUESTS:
                    raise WebsiteError("That site is busy or broken.")
                text = await read_body(reply, self._policy.most_robots_bytes) if reply.status < 300 else b""
            if len(text) == self._policy.most_robots_bytes:  # Half a rule would cover paths that the whole does not.
                text = text[: max(map(text.rfind, (b"\n", b"\r"))) + 1]
            rules = await asyncio.to_thread(Robots, text.decode("utf-8-sig", "replace"))
            self._robots[origin] = rules
        host = self._host(url)
        host.gap = max(self._policy.gap, rules.crawl_delay)
        if host.gap > _LONGEST_GAP or not await asyncio.to_thread(rules.allows, str(url)):
            raise WebsiteError("That site asks robots to stay away from that page.")

    @asynccontextmanager
    async def _request(
        self, url: URL, headers: dict[str, str], cookies: aiohttp.CookieJar | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        host = self._host(url)
        async with host.turn:
            now = time.monotonic()
            if host.paused_until - now > _LONGEST_GAP:
                raise WebsiteError("That site has asked me to come back later.")
            await asyncio.sleep(max(host.paused_until, host.last_asked + min(host.gap, _LONGEST_GAP)) - now)
            try:
                async with (
                    self._session(cookies) as session,
                    session.get(url, headers=headers, allow_redirects=False) as reply,
                ):
                    if not reply.ok:
                        usual = _PAUSE_WHEN_TOO_MANY if reply.status == HTTPStatus.TOO_MANY_REQUESTS else 0
                        host.paused_until = time.monotonic() + min(retry_after(reply, usual), _DAY)
                    yield reply
            except TimeoutError:
                raise WebsiteError("That site is too slow.") from None
            except (aiohttp.ClientError, ValueError):
                raise UnreachableError("That site is out of reach, or is not on the public internet.") from None
            finally:
                host.last_asked = time.monotonic()

    def _host(self, url: URL) -> _Host:
        return self._hosts.setdefault(url.host or "", _Host(self._policy.gap))

    def _session(self, cookies: aiohttp.CookieJar | None) -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(ssl=trusted(), resolver=self._policy.resolver, socket_factory=self._socket)
        return aiohttp.ClientSession(
            connector=connector,
            cookie_jar=cookies,
            max_field_size=_LONGEST_HEADER,
            headers={"User-Agent": self._user_agent},
            timeout=aiohttp.ClientTimeout(self._policy.seconds),
        )

    def _socket(self, target: aiohttp.AddrInfoType) -> socket.socket:
        """Every connection starts here, with its resolved address, so no name or redirect can get round the check."""
        family, kind, protocol, _, (address, *_) = target
        if not self._policy.allows(ip_address(address)):
            raise PermissionError(errno.EACCES, "Not a public address")
        return socket.socket(family, kind, protocol)


def _web_address(text: str, base: URL | None = None) -> URL:
    try:
        url = (base or URL()).join(URL(text.strip())).with_fragment(None)
        if url.scheme in ("http", "https") and url.host and url.port and not (url.user or url.password):
            return url
    except ValueError:
        pass
    raise WebsiteError("That is not an http or https address.")


def _redirect(url: URL, reply: aiohttp.ClientResponse) -> URL | None:
    return _web_address(reply.headers.get("Location", ""), url) if reply.status in _REDIRECTS else None
