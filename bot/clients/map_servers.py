"""Polite requests to OpenStreetMap's shared servers."""

import asyncio
import time
from dataclasses import dataclass, field
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import aiohttp

from bot.clients.http import connector, read_body, retry_after
from bot.settings import Settings
from core.errors import UserError
from storage.files import installation_id

_BUSY = {429, 500, 502, 503, 504}
_LONGEST_WAIT = 120


def user_agent(settings: Settings) -> str:
    """How this installation names itself to other people's servers."""
    about = ["Discord bot that picks restaurants", f"installation {installation_id(settings.folder)}"]
    return f"Fairfork/{version('fairfork')} ({'; '.join(filter(None, [*about, ' '.join(settings.contact.split())]))})"


class BusyError(UserError):
    """The same request may well succeed later."""


class TooLargeError(UserError):
    """A smaller request may well succeed."""


class TimedOutError(BusyError):
    """Either the server is busy or the request is too large."""


@dataclass
class MapServer:
    """A shared server. It is sent one request at a time, `gap` seconds apart, or `pause` after an error."""

    name: str
    url: str
    settings: Settings
    gap: float
    pause: float
    timeout: float
    max_bytes: int
    connect_timeout: float = 10
    _lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    _not_before: float = 0

    @property
    def is_idle(self) -> bool:
        """Whether it has no request under way, and no error to be left alone for."""
        return not self._lock.locked() and self._not_before - time.monotonic() <= self.gap

    async def fetch(self, method: str, path: str = "", **options: Any) -> bytes:
        async with self._lock:
            if (wait := self._not_before - time.monotonic()) > _LONGEST_WAIT:
                raise self.busy()
            await asyncio.sleep(max(wait, 0))
            # Requests are too far apart for a kept connection to help.
            timeout = aiohttp.ClientTimeout(self.timeout, connect=self.connect_timeout)
            headers = {"User-Agent": user_agent(self.settings)}
            try:
                async with (
                    aiohttp.ClientSession(headers=headers, connector=connector(), timeout=timeout) as session,
                    session.request(method, self.url + path, **options) as reply,
                ):
                    return await self._body(reply)
            except (aiohttp.InvalidURL, aiohttp.NonHttpUrlClientError):
                raise UserError(f"The address set for {self.name} is not a web address. Correct it.") from None
            except aiohttp.ClientConnectorCertificateError:
                raise UserError(
                    f"{self.name}'s certificate is not trusted. The operator should check the address and the clock."
                ) from None
            except aiohttp.ClientError:  # A connection that times out is one of these.
                raise self.busy() from None
            except TimeoutError:
                raise self.busy(kind=TimedOutError) from None
            finally:
                self._hold_off(self.gap)

    def busy(self, asked_wait: float = 0, kind: type[BusyError] = BusyError) -> BusyError:
        """Begin the pause, and return the error to raise."""
        self._hold_off(max(self.pause, asked_wait))
        return kind(f"{self.name} is busy or out of reach. Try again in a few minutes.")

    def _hold_off(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    async def _body(self, reply: aiohttp.ClientResponse) -> bytes:
        # Overpass also reports overload as a web page with status 200.
        if reply.status in _BUSY or (reply.ok and reply.content_type == "text/html"):
            kind = TimedOutError if reply.status == HTTPStatus.GATEWAY_TIMEOUT else BusyError
            raise self.busy(min(retry_after(reply), 3600), kind)
        if not reply.ok:
            self._hold_off(self.pause)  # Overpass asks for the pause after a 406 too.
            raise UserError(
                f"{self.name} refused the request (HTTP {reply.status}). "
                "The operator should check its address and FAIRFORK_CONTACT in the settings."
            )
        if len(body := await read_body(reply, self.max_bytes + 1)) > self.max_bytes:
            raise TooLargeError(
                f"{self.name} sent over {self.max_bytes >> 20} MB. Choose a smaller town or a district."
            )
        return body
