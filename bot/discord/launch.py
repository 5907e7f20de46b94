"""Checking the token, and running the bot until it is told to stop."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord
from threadpoolctl import threadpool_limits

from bot.clients.http import connector
from bot.discord.client import Fairfork, invite_link
from bot.discord.commands import (
    admin,
    bills,
    dinner,
    guide,
    help_command,
    me,
    menu,
    menu_upload,
    orders,
    outing,
    place,
    place_edits,
    plans,
    requests,
    saves,
    taste,
    which_place,
)
from bot.services.context import open_context, sole_instance
from bot.services.servers import load_busiest_area
from bot.settings import ENV_FILE, Settings
from core.errors import UserError

if sys.platform == "win32":
    from asyncio import run as run_loop
else:
    from uvloop import run as run_loop

COGS = (
    *(requests.Requests, dinner.DinnerControls, outing.Outings, plans.Plans, menu.MenuCommand, menu_upload.MenuUpload),
    *(place.Places, place_edits.PlaceEdits, which_place.WhichPlaceControls, saves.Saves, guide.GuideCommand),
    *(taste.Taste, me.Me, admin.Admin, help_command.Help, orders.Orders, bills.Bills),
)
PORTAL = "https://discord.com/developers/applications"
LOGINS_IN_RESERVE = 100
REPLY_GRACE_SECONDS = 3
_REPLY_TASKS = ("CommandTree-invoker", "discord.py: on_interaction")
_AUTHENTICATION_FAILED = 4004
log = logging.getLogger(__name__)
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # The bot never joins a call.


class TokenError(UserError):
    """The token is missing or wrong."""

    def __init__(self, cause: str, settings: Settings) -> None:
        self.cause = cause
        guided = "" if settings.token else "give it to `fairfork run` in a terminal, or "
        super().__init__(
            f"{cause}: copy one from the Bot page of your application at {PORTAL}, and {guided}"
            f"put DISCORD_TOKEN=... in {ENV_FILE.absolute()} or the environment."
        )


def token_of(settings: Settings, typed: str = "") -> str:
    """Return the token that was typed, or else the one in the settings, or else the one that was saved."""
    token = typed or (settings.token and settings.token.get_secret_value())
    if not token and settings.folder.token.exists():
        token = settings.folder.token.read_text(encoding="utf-8", errors="replace")
    if not token:
        raise TokenError("There is no Discord token", settings)
    token = token.strip().removeprefix("Bot ")
    if not (token.isascii() and token.isprintable()):
        raise TokenError("The Discord token has stray characters in it", settings)
    return token


@contextmanager
def _refusals_explained(settings: Settings) -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise TokenError("Discord refused the token", settings) from None
    except discord.ConnectionClosed as error:
        if error.code == _AUTHENTICATION_FAILED:
            raise TokenError("Discord no longer accepts the token", settings) from None
        raise UserError(f"Discord closed the connection with code {error.code}. Start the bot again.") from None
    except discord.HTTPException as error:
        raise UserError(f"Discord answered with HTTP {error.status}: {error.text[:200]!r}. Try again later.") from None
    except aiohttp.ClientConnectorCertificateError:
        advice = "Check the clock. Behind a proxy that inspects traffic, set SSL_CERT_FILE to its certificate."
        raise UserError(f"Discord's certificate is not trusted. {advice}") from None
    except (aiohttp.ClientError, TimeoutError) as error:
        raise UserError(f"Discord could not be reached ({type(error).__name__}). Check the connection.") from None


def run(settings: Settings) -> None:
    token = token_of(settings)
    discord.utils.setup_logging()
    logging.getLogger("apscheduler").setLevel(logging.WARNING)
    # A dinner's product is too small to share out, and idle BLAS threads spin on the event loop's core.
    with sole_instance(settings), threadpool_limits(1):
        run_loop(_serve(settings, token))


async def _serve(settings: Settings, token: str) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with open_context(settings, discord.utils.utcnow) as context, Fairfork(context, COGS) as bot:
        serving = asyncio.create_task(_connect(bot, token))
        await asyncio.wait([serving, asyncio.create_task(stop.wait())], return_when=asyncio.FIRST_COMPLETED)
        await _wind_down()
    if not serving.cancelled():
        serving.result()
    log.info("Stopped.")


async def _connect(bot: Fairfork, token: str) -> None:
    with _refusals_explained(bot.context.settings):
        await bot.login(token)
        log.info("Invite the bot with %s", invite_link(bot.application_id or 0))
        # Discord resets a token that uses up the day's logins, as a service that keeps restarting would.
        logins = await bot.fetch_session_start_limits()
        if logins.remaining < LOGINS_IN_RESERVE:
            log.warning("Only %d logins are left. Waiting %d s for more.", logins.remaining, logins.reset_after / 1000)
            await asyncio.sleep(logins.reset_after / 1000)
        await load_busiest_area(bot.context)
        gc.freeze()  # A full collection would go through the libraries and that area, and stall the event loop.
        gc.set_threshold(20_000)  # Loading an area makes so many objects that it would set off several.
        await bot.connect()


async def _wind_down() -> None:
    """Let replies finish, then end all other work while the database is still there for it to tidy up in."""
    if replies := [task for task in asyncio.all_tasks() if task.get_name() in _REPLY_TASKS]:
        await asyncio.wait(replies, timeout=REPLY_GRACE_SECONDS)
    others = pending = asyncio.all_tasks() - {asyncio.current_task()}
    # asyncio waits for ever on a child process whose start was cancelled, unless it is cancelled once more.
    while pending:
        for task in pending:
            task.cancel()
        _, pending = await asyncio.wait(pending, timeout=REPLY_GRACE_SECONDS)
    await asyncio.gather(*others, return_exceptions=True)


def check_token(settings: Settings, typed: str = "") -> str:
    """Log in without connecting, and return whose token it is."""

    async def check() -> str:
        async with discord.Client(intents=discord.Intents.none(), connector=connector()) as client:
            await client.login(token_of(settings, typed))
            return f"The token belongs to {client.user}. Invite it with {invite_link(client.application_id or 0)}"

    with _refusals_explained(settings):
        return asyncio.run(check())
