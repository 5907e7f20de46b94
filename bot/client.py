"""The Discord client: loads the cogs, routes controls, runs the clock and turns errors into replies."""

import asyncio
import logging
import math
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands, tasks

from bot.cogs import admin, dinner, guide, me, menu, outing, place, taste, voting, weekly
from bot.herald import Herald
from bot.services import links, privacy
from bot.services.context import Context
from bot.services.retraining import Retrainer
from bot.views.cards import complain
from core.errors import UserError

log = logging.getLogger(__name__)
COGS = (
    admin.Admin,
    dinner.DinnerCommand,
    guide.Guide,
    me.Me,
    menu.MenuCommand,
    outing.Outings,
    place.Places,
    taste.Taste,
    voting.Voting,
    weekly.Weeklies,
)
TICK_SECONDS = 15


class Turnstile(app_commands.CommandTree["Fairfork"]):
    """Starts one command a turn of the event loop, which hundreds at once would otherwise hold up."""

    def __init__(self, client: "Fairfork", **options: Any) -> None:
        super().__init__(client, **options)
        self._turn = asyncio.Lock()

    async def interaction_check(self, _: discord.Interaction["Fairfork"], /) -> bool:
        async with self._turn:
            await asyncio.sleep(0)
        return True


class Fairfork(commands.AutoShardedBot):
    def __init__(self, context: Context) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            tree_cls=Turnstile,
            intents=discord.Intents(guilds=True, voice_states=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
        )
        self.context = context
        self.retrainer = Retrainer(context)
        self.herald = Herald(self, context)
        self.controls: dict[str, Callable[..., Awaitable[None]]] = {}
        self.tree.error(self.report)

    async def setup_hook(self) -> None:
        for cog in COGS:
            await self.add_cog(cog(self))
        await self.tree.sync()
        await self.retrainer.start()

    async def on_ready(self) -> None:
        log.info("Ready as %s in %d servers.", self.user, len(self.guilds))
        for loop in (self._tick, self._tidy):
            if not loop.is_running():
                loop.start()

    async def close(self) -> None:
        self._tick.cancel()
        self._tidy.cancel()
        self.retrainer.stop()
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction["Fairfork"]) -> None:
        """Unlike DynamicItem, this also carries forms across restarts and hands errors to the one handler."""
        data: Any = interaction.data or {}
        if "custom_id" not in data:
            return
        action, *arguments = data["custom_id"].split(":")
        try:
            if action not in self.controls:
                raise UserError("That control is from another version of me. Run the command again.")
            await self.controls[action](interaction, *arguments)
        except Exception as error:
            await self.report(interaction, error)

    async def report(self, interaction: discord.Interaction[Any], error: Exception) -> None:
        cause = error.original if isinstance(error, app_commands.CommandInvokeError) else error
        if isinstance(cause, UserError):
            message = self.context.settings.folder.without_root(str(cause))
        elif isinstance(cause, app_commands.CommandOnCooldown):
            message = f"That is a lot at once. Try again in {math.ceil(cause.retry_after)} seconds."
        elif isinstance(cause, app_commands.TransformerError):
            message = "I couldn't use one of those options. Is that person still in this server?"
        else:
            log.error("A command failed.", exc_info=cause)
            message = "Something went wrong on my side. Please try again, and tell the bot's operator if it goes on."
            if isinstance(cause, sqlite3.OperationalError):
                message = "I couldn't save that, so nothing has changed. The bot's operator should check its disk."
        with suppress(discord.HTTPException):
            await complain(interaction, message)

    @tasks.loop(seconds=TICK_SECONDS)
    async def _tick(self) -> None:
        await _surviving(self.herald.tick())

    @tasks.loop(hours=1)
    async def _tidy(self) -> None:
        await _surviving(privacy.tidy(self.context, [guild.id for guild in self.guilds]))
        await _surviving(links.look_again(self.context))


async def _surviving(work: Awaitable[None]) -> None:
    """An error would otherwise end its loop for good."""
    try:
        await work
    except Exception:
        log.exception("Timed work failed, and will be tried again.")
