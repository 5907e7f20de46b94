"""The Discord client: loads the cogs, routes controls, runs the clock and turns errors into replies."""

import logging
import math
import sqlite3
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import discord
from aiolimiter import AsyncLimiter
from cachetools import TTLCache
from discord import app_commands
from discord.ext import commands, tasks

from bot.clients.http import connector
from bot.discord.cards.admin import greeting_card, invite_notice
from bot.discord.cards.controls import AnyInteraction
from bot.discord.cards.layout import GREY, card
from bot.discord.cards.text import advice
from bot.discord.jobs import JobRunner
from bot.discord.members import members_by_id
from bot.discord.notifier import DinnerNotifier, run_in_turn
from bot.discord.replies import send_ephemeral
from bot.services.context import Context
from bot.services.members import links, privacy
from bot.services.operations.menu_schedule import MenuDownloader
from bot.services.operations.retraining import Retrainer
from bot.services.operations.trips import drop_idle_towns
from bot.services.servers import load_busiest_area, stored_server
from core.errors import UserError

log = logging.getLogger(__name__)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    read_message_history=True,
    attach_files=True,
    create_events=True,
    create_public_threads=True,
)
TICK_SECONDS = 15
_SERVERS_A_MINUTE = 30
"""Leaves most of the gateway's 120 requests a minute to commands."""


def invite_link(application: int) -> str:
    """Return the link that adds the bot and its commands to a server."""
    return discord.utils.oauth_url(application, permissions=PERMISSIONS)


class Fairfork(commands.AutoShardedBot):
    """The bot. It is given its cogs, so that they can import it without a circle."""

    def __init__(self, context: Context, cogs: Sequence[Callable[["Fairfork"], commands.Cog]]) -> None:
        super().__init__(
            command_prefix=commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True, voice_states=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            connector=connector(),
        )
        self.context, self._cog_types = context, cogs
        self.retrainer = Retrainer(context)
        self.menu_downloader = MenuDownloader(context, self.retrainer.next_run)
        self.notifier = DinnerNotifier(self, context)
        self.jobs = JobRunner(self, context, self.retrainer)
        self.controls: dict[str, Callable[..., Awaitable[object]]] = {}
        self.pending = TTLCache[tuple[int, str], object](maxsize=5000, ttl=24 * 60 * 60)
        """What private cards' controls act on, by member and token."""
        self._loops = self._tick, self._tidy, self._check_members
        self._shards_down: set[int] = set()
        self.tree.error(self.report)

    async def setup_hook(self) -> None:
        for cog in self._cog_types:
            await self.add_cog(cog(self))
        await self.tree.sync()
        await self.retrainer.start()
        await run_in_turn(self.notifier.find_lost_cards)

    async def on_ready(self) -> None:
        log.info("Ready as %s in %d servers.", self.user, len(self.guilds))
        for loop in self._loops:
            if not loop.is_running():
                loop.start()

    async def on_shard_disconnect(self, shard: int) -> None:
        self._shards_down.add(shard)

    async def on_shard_ready(self, shard: int) -> None:
        self._shards_down.discard(shard)

    on_shard_resumed = on_shard_ready

    async def close(self) -> None:
        for loop in self._loops:
            loop.cancel()
        for task in self.context.background.values():
            task.cancel()
        self.retrainer.stop()
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction["Fairfork"]) -> None:
        """Route a control to its handler by its ID. Unlike DynamicItem, this covers forms and shares `report`."""
        if server_id := self._server_without_me(interaction):
            await run_in_turn(lambda: privacy.keep_server(self.context, server_id))
        data: Any = interaction.data or {}
        if "custom_id" not in data:
            return
        action, _, arguments = data["custom_id"].partition(":")
        try:
            if action not in self.controls:
                raise UserError("That control is from another version of me. Run the command again.")
            await self.controls[action](interaction, arguments)
        except Exception as error:
            await self.report(interaction, error)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await privacy.keep_server(self.context, guild.id)
        channels = filter(None, (guild.system_channel, *guild.text_channels))
        channel = next((one for one in channels if one.permissions_for(guild.me).send_messages), None)
        if channel and not (await stored_server(self.context, guild.id)).settings.area:
            with suppress(discord.HTTPException):  # `/help` and `/dinner` say what to do too.
                await channel.send(view=greeting_card())

    async def _offer_invite(self, interaction: AnyInteraction, *_: object) -> None:
        if self._server_without_me(interaction):
            with suppress(discord.HTTPException):
                await send_ephemeral(interaction, invite_notice(invite_link(interaction.application_id)))

    on_app_command_completion = _offer_invite

    def _server_without_me(self, interaction: AnyInteraction) -> int | None:
        """Return the server's ID if it has installed the commands without the bot, and otherwise None."""
        return interaction.guild_id if interaction.guild_id and not self.get_guild(interaction.guild_id) else None

    async def report(self, interaction: AnyInteraction, error: Exception) -> None:
        cause = error.original if isinstance(error, app_commands.CommandInvokeError) else error
        if await self.retrainer.repair(cause):
            message = "I'm rebuilding what I know of this area. Nothing is lost. Try again in a few minutes."
        elif isinstance(cause, UserError):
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
            await send_ephemeral(interaction, card(advice(message), colour=GREY))
        await self._offer_invite(interaction)

    @tasks.loop(seconds=TICK_SECONDS)
    async def _tick(self) -> None:
        await run_in_turn(self.jobs.tick, self.notifier.tick, self.menu_downloader.tick)

    @tasks.loop(hours=1)
    async def _tidy(self) -> None:
        # While a shard is down, the cache may lack some servers.
        servers = [guild.id for guild in self.guilds] if self.is_ready() and not self._shards_down else None
        await run_in_turn(
            lambda: load_busiest_area(self.context),  # So that it never counts as idle.
            lambda: privacy.tidy(self.context, servers),
            lambda: links.refresh_links(self.context),
            lambda: drop_idle_towns(self.context),
        )

    @tasks.loop(hours=24)
    async def _check_members(self) -> None:
        """Find the members who have left. Without a privileged intent, Discord does not say when one does."""
        pace = AsyncLimiter(_SERVERS_A_MINUTE)

        async def present(guild: discord.Guild, members: Sequence[int]) -> set[int]:
            await pace.acquire()
            return {member.id for member in await members_by_id(guild, members)}

        guilds = (guild for guild in self.guilds if not guild.unavailable)
        await run_in_turn(
            *(partial(privacy.check_members, self.context, one.id, partial(present, one)) for one in guilds)
        )
