"""The daily check for members who have left. Without a privileged intent, Discord does not say when one does."""

import logging
from collections.abc import Sequence
from functools import partial

import discord
from aiolimiter import AsyncLimiter
from discord.ext import commands, tasks

from bot.discord.commands.base import Cog
from bot.discord.members import members_by_id
from bot.services.members.privacy import check_members

log = logging.getLogger(__name__)
SERVERS_A_MINUTE = 30
"""Leaves most of the gateway's 120 requests a minute to commands."""


class Departures(Cog):
    """Checks once a day which members on record have left each server."""

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self._check.is_running():
            self._check.start()

    async def cog_unload(self) -> None:
        self._check.cancel()

    @tasks.loop(hours=24)
    async def _check(self) -> None:
        pace = AsyncLimiter(SERVERS_A_MINUTE)
        for guild in [guild for guild in self.bot.guilds if not guild.unavailable]:
            try:
                await check_members(self.context, guild.id, partial(_still_there, guild, pace))
            except Exception:
                log.warning("The members of server %s will be checked tomorrow.", guild.id, exc_info=True)


async def _still_there(guild: discord.Guild, pace: AsyncLimiter, members: Sequence[int]) -> set[int]:
    await pace.acquire()
    return {member.id for member in await members_by_id(guild, members)}
