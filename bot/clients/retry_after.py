"""The Retry-After header."""

import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import aiohttp


def retry_after(reply: aiohttp.ClientResponse, otherwise: float = 0) -> float:
    """The seconds that a server asks to be left alone for, which it may give as a date."""
    asked = reply.headers.get("Retry-After", "")
    if asked.isdecimal():
        return float(asked)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(asked).timestamp() - time.time()
    return otherwise
