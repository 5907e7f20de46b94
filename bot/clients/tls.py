"""The certificate authorities that the bot's connections trust."""

import ssl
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
