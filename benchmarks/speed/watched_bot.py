"""The stand-in's launcher, with a heartbeat that logs each stall of the bot's event loop.

Its first argument is the port of the stand-in for websites, or 0 if no menus are to be fetched.
"""

import asyncio
import os
import runpy
import sys
import time
import zlib

from msgspec.structs import replace

from bot.clients.websites import WebPolicy, Websites
from bot.discord.client import Fairfork
from bot.services import context
from bot.services.operations import menu_downloads
from core.places.place import Place
from tests.standins.discord_process import LAUNCHER
from tests.standins.websites import WebStandIn

_BEAT_SECONDS = 0.005


async def _heartbeat(_: Fairfork) -> None:
    while True:
        due = time.perf_counter() + _BEAT_SECONDS
        await asyncio.sleep(_BEAT_SECONDS)
        if (late := time.perf_counter() - due) > _BEAT_SECONDS:
            print(f"Stalled {late:.4f}", flush=True)  # noqa: T201


def _fetch_menus_from(port: int) -> None:
    """The generated town has no websites, so each place is given one on the stand-in."""
    resolver, stored_places = WebStandIn(), menu_downloads.stored_places
    resolver.port = port
    context.Websites = lambda agent, _: Websites(agent, resolver.policy(gap=WebPolicy.gap, seconds=WebPolicy.seconds))
    menu_downloads.stored_places = lambda catalogue: [
        replace(place, website=f"http://{host_of(place)}/") for place in stored_places(catalogue)
    ]
    os.environ["FAIRFORK_MENU_DOWNLOADS"] = "true"


def host_of(place: Place) -> str:
    return f"site{zlib.crc32(place.id.encode())}.test"


if __name__ == "__main__":
    if websites_port := int(sys.argv.pop(1)):
        _fetch_menus_from(websites_port)
    Fairfork.on_connect = _heartbeat
    runpy.run_path(str(LAUNCHER), run_name="__main__")
