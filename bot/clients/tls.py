"""The certificate authorities that the bot's connections trust."""

import ssl
from functools import cache

import aiohttp
import certifi


def connector() -> aiohttp.TCPConnector:
    return aiohttp.TCPConnector(ssl=trusted(), limit=0)


@cache
def trusted() -> ssl.SSLContext:
    """The system's and Mozilla's, since some builds of Python find none on the system."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context
