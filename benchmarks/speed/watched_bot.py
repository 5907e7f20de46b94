"""The stand-in's launcher, with a heartbeat that logs each stall of the bot's event loop."""

import asyncio
import runpy
import time

from bot.discord.client import Fairfork
from tests.standins.discord_process import LAUNCHER

_BEAT_SECONDS = 0.005


async def _heartbeat(_: Fairfork) -> None:
    while True:
        due = time.perf_counter() + _BEAT_SECONDS
        await asyncio.sleep(_BEAT_SECONDS)
        if (late := time.perf_counter() - due) > _BEAT_SECONDS:
            print(f"Stalled {late:.4f}", flush=True)  # noqa: T201


if __name__ == "__main__":
    Fairfork.on_connect = _heartbeat
    runpy.run_path(str(LAUNCHER), run_name="__main__")
