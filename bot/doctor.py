"""Checking an installation, part by part."""

import asyncio
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from tempfile import TemporaryFile

import discord

from bot.launch import invite_link, log_in, token_of
from bot.services.schedule import cron_trigger
from bot.services.status import area_status
from bot.settings import Settings, load_settings
from core.errors import UserError
from storage.files import make_private_folder
from storage.state.database import open_database

LEAST_FREE_MB = 100


def examine() -> Iterator[tuple[bool, str]]:
    """Whether each check passed, and what it found."""
    settings = load_settings()
    areas = [partial(_area, name=name) for name in settings.folder.areas()]
    checks: list[Callable[[Settings], str]] = [_schedule, _folder, _state, *areas, _token]
    for check in checks:
        try:
            yield True, check(settings)
        except (UserError, OSError) as error:
            yield False, str(error)


def _schedule(settings: Settings) -> str:
    upcoming = cron_trigger(settings.retrain_cron).get_next_fire_time(None, discord.utils.utcnow())
    return f"The settings are sound. The next retraining is at {upcoming:%Y-%m-%d %H:%M} UTC."


def _folder(settings: Settings) -> str:
    make_private_folder(settings.data_dir)
    TemporaryFile(dir=settings.data_dir).close()
    free_mb = shutil.disk_usage(settings.data_dir).free // 2**20
    if free_mb < LEAST_FREE_MB:
        raise UserError(f"{settings.data_dir} has only {free_mb} MB free. Make room, or set FAIRFORK_DATA_DIR.")
    return f"{settings.data_dir} is writable, with {free_mb:,} MB free."


def _state(settings: Settings) -> str:
    async def check() -> str:
        async with open_database(settings.folder.state) as db:
            if await db.run("PRAGMA quick_check") != [("ok",)]:
                raise UserError("The state database is damaged. Bring back a backup with `fairfork restore`.")
            return "The state database is sound."

    return asyncio.run(check())


def _area(settings: Settings, name: str) -> str:
    status = area_status(settings.folder, name, verify=True)
    if status.problem or not status.up_to_date:
        raise UserError(status.problem or f"The model of {name} is missing, damaged or old. Run `fairfork train`.")
    return f"The area {name} has {status.places:,} places and a current model."


def _token(settings: Settings) -> str:
    async def check() -> str:
        async with discord.Client(intents=discord.Intents.none()) as client:
            await log_in(client, token_of(settings))
            return f"The token belongs to {client.user}. Invite it with {invite_link(client.application_id or 0)}"

    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    return asyncio.run(check())
