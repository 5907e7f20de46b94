"""Running the bot until it is told to stop."""

import asyncio
import logging
import signal

import aiohttp
import discord
from threadpoolctl import threadpool_limits

from bot.client import Fairfork
from bot.services.context import open_context
from bot.settings import Settings
from core.errors import UserError
from storage.files import exclusively

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True, create_events=True
)
_GET_A_TOKEN = (
    "Copy one from the Bot page of your application at https://discord.com/developers/applications "
    "and put DISCORD_TOKEN=... in .env or the environment."
)
log = logging.getLogger(__name__)


def token_of(settings: Settings) -> str:
    if settings.token is None:
        raise UserError(f"There is no Discord token. {_GET_A_TOKEN}")
    token = settings.token.get_secret_value().strip().removeprefix("Bot ")
    if not (token.isascii() and token.isprintable()):
        raise UserError(f"The Discord token has stray characters in it. {_GET_A_TOKEN}")
    return token


def invite_link(application: int) -> str:
    return discord.utils.oauth_url(application, permissions=PERMISSIONS)


async def log_in(client: discord.Client, token: str) -> None:
    try:
        await client.login(token)
    except discord.LoginFailure:
        raise UserError(f"Discord refused the token. {_GET_A_TOKEN}") from None
    except (aiohttp.ClientError, discord.DiscordServerError, TimeoutError) as error:
        raise UserError(f"Discord could not be reached ({type(error).__name__}). Check the connection.") from None


def run(settings: Settings) -> None:
    token = token_of(settings)
    discord.utils.setup_logging()
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    logging.getLogger("apscheduler").setLevel(logging.WARNING)
    busy = f"Fairfork is already running on {settings.data_dir}. Stop that one first."
    # A dinner's product is too small to share out, and idle BLAS threads spin on the event loop's core.
    with exclusively(settings.data_dir / "run", busy), threadpool_limits(1):
        asyncio.run(_serve(settings, token))


async def _serve(settings: Settings, token: str) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with open_context(settings, discord.utils.utcnow) as context, Fairfork(context) as bot:
        serving = asyncio.create_task(_connect(bot, token))
        await asyncio.wait([serving, asyncio.create_task(stop.wait())], return_when=asyncio.FIRST_COMPLETED)
        if serving.done():
            serving.result()
        serving.cancel()
    log.info("Stopped.")


async def _connect(bot: Fairfork, token: str) -> None:
    await log_in(bot, token)
    log.info("Invite the bot with %s", invite_link(bot.application_id or 0))
    await bot.connect()
