"""What the bot's HTTP clients share: the certificates that they trust, and the reading of a reply."""

import ssl
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache

import aiohttp
import certifi


def connector() -> aiohttp.TCPConnector:
    return aiohttp.TCPConnector(ssl=trusted(), limit=0)


@cache
def trusted() -> ssl.SSLContext:
    """Trust the system's certificate authorities and Mozilla's, since some Pythons find none on the system."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def retry_after(reply: aiohttp.ClientResponse, otherwise: float = 0) -> float:
    """The seconds that a server asks to be left alone for, which it may give as a date."""
    asked = reply.headers.get("Retry-After", "")
    if asked.isdecimal():
        return float(asked)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(asked).timestamp() - time.time()
    return otherwise


async def read_body(reply: aiohttp.ClientResponse, most_bytes: int) -> bytes:
    """The first bytes of the unpacked body."""
    body = bytearray()
    while chunk := await reply.content.read(min(most_bytes - len(body), 2**16)):
        body += chunk
    return bytes(body)
