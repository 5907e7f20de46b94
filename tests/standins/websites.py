"""Restaurants' websites on a loopback server, with a resolver that knows only their names."""

import asyncio
import socket
import time
from collections import namedtuple

from aiohttp import web
from aiohttp.abc import AbstractResolver

from bot.clients.websites import WebPolicy

Visit = namedtuple("Visit", "address headers at")
PUBLIC, PRIVATE = "127.0.0.1", "127.0.0.2"
"""The policy takes the first for the internet. The second, also served, stands for the bot's own network."""


class WebStandIn(AbstractResolver):
    """`pages` maps "host/path" to text, bytes or a handler. Hosts lead to loopback; `inside.test` is private."""

    def __init__(self, pages=None):
        self.pages, self.visits = dict(pages or {}), []

    async def __aenter__(self):
        self._runner = web.ServerRunner(web.Server(self._answer, handler_cancellation=True), shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, PUBLIC, 0).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def serve_privately_too(self):
        await web.TCPSite(self._runner, PRIVATE, self.port).start()

    def policy(self, **limits):
        return WebPolicy(lambda address: str(address) == PUBLIC, self, **{"gap": 0, "seconds": 5} | limits)

    @property
    def visited(self):
        return [visit.address for visit in self.visits]

    async def reached(self, address):
        async with asyncio.timeout(60):
            while address not in self.visited:
                await asyncio.sleep(0.02)

    async def resolve(self, host, port=0, family=socket.AF_INET):
        if not host.endswith(".test") and not any(page.startswith(f"{host}/") for page in self.pages):
            raise OSError(0, "No such name")
        address = PRIVATE if host == "inside.test" else PUBLIC
        return [
            {"hostname": host, "host": address, "port": self.port, "family": socket.AF_INET, "proto": 0, "flags": 0}
        ]

    async def close(self):
        pass

    async def _answer(self, request):
        self.visits.append(Visit(address := f"{request.url.host}{request.path}", request.headers, time.monotonic()))
        page = self.pages.get(address)
        if callable(page):
            return await page(request)
        if page is None:
            return web.Response(status=404)
        return web.Response(body=page.encode() if isinstance(page, str) else page)


def answering(status, **headers):
    async def handler(_):
        return web.Response(status=status, headers={name.replace("_", "-"): value for name, value in headers.items()})

    return handler


def menu_page(title, dishes, links=()):
    """A plain page with dishes as (name, description, price), and links as (label, address)."""
    anchors = "".join(f'<a href="{address}">{label}</a> ' for label, address in links)
    items = "".join(
        f'<div class="dish"><h3>{name}</h3><p>{description}</p><span class="price">${price:.2f}</span></div>'
        for name, description, price in dishes
    )
    return (
        f"<html><title>{title}</title><body><nav>{anchors}</nav>{'<h2>Mains</h2>' * bool(dishes)}{items}</body></html>"
    )
