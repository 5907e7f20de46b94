"""Polite requests to OpenStreetMap's shared servers."""

import asyncio
import time
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import aiohttp

from core.errors import UserError

_BUSY = {429, 502, 503, 504}
_LONGEST_PAUSE = 120


class MapServer:
    """Takes one request at a time, with `gap` seconds between them, and retries after each of `pauses`."""

    def __init__(
        self, name: str, contact: str, *, gap: float, pauses: Sequence[float], timeout: float, max_bytes: int
    ) -> None:
        self.gap = gap
        self.pauses = pauses
        self.timeout = timeout
        self.max_bytes = max_bytes
        self._name = name
        about = "; ".join(["Discord bot that picks restaurants", *filter(None, [" ".join(contact.split())])])
        self._user_agent = f"Fairfork/{version('fairfork')} ({about})"
        self._turn = asyncio.Lock()
        self._not_before = 0.0
        self._session: aiohttp.ClientSession | None = None

    async def fetch(self, method: str, url: str, **options: Any) -> bytes:
        async with self._turn:
            for pause in (*self.pauses, 0):
                wait = self._not_before - time.monotonic()
                if wait > _LONGEST_PAUSE:
                    break
                await asyncio.sleep(wait)
                try:
                    return await self._attempt(method, url, options)
                except _BusyError as busy:
                    self._hold_off(max(pause, busy.retry_after))
                finally:
                    self._hold_off(self.gap)
        raise UserError(f"{self._name} is busy or out of reach. Try again in a few minutes.")

    def _hold_off(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    async def _attempt(self, method: str, url: str, options: dict[str, Any]) -> bytes:
        # Requests are too far apart for an idle connection to be of use to anyone.
        self._session = self._session or aiohttp.ClientSession(
            headers={"User-Agent": self._user_agent}, connector=aiohttp.TCPConnector(force_close=True)
        )
        try:
            async with self._session.request(
                method, url, timeout=aiohttp.ClientTimeout(self.timeout), **options
            ) as reply:
                return await self._body(reply)
        except (aiohttp.InvalidURL, aiohttp.NonHttpUrlClientError):
            raise UserError(f"The address set for {self._name} is not a web address. Correct the setting.") from None
        except (aiohttp.ClientError, TimeoutError):
            raise _BusyError from None

    async def _body(self, reply: aiohttp.ClientResponse) -> bytes:
        # Overpass also reports overload as a web page with status 200.
        if reply.status in _BUSY or (reply.ok and reply.content_type == "text/html"):
            wait = reply.headers.get("Retry-After", "")
            raise _BusyError(min(float(wait), 3600) if wait.isdecimal() else 0)
        if not reply.ok:
            raise UserError(
                f"{self._name} refused the request (HTTP {reply.status}). "
                "The operator should check its address and FAIRFORK_CONTACT in the settings."
            )
        body = bytearray()
        async for chunk in reply.content.iter_any():
            body += chunk
            if len(body) > self.max_bytes:
                raise UserError(
                    f"{self._name} sent over {self.max_bytes >> 20} MB. Choose a smaller town or a district."
                )
        return bytes(body)

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None


class _BusyError(Exception):
    def __init__(self, retry_after: float = 0) -> None:
        self.retry_after = retry_after
