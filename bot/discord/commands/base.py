"""What the cogs share: who is asking, which method answers a control, and limits."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypeVar

import discord
from cachetools import TTLCache
from discord import app_commands
from discord.ext import commands

from bot.discord.cards.controls import Action
from bot.discord.cards.text import clip
from bot.discord.client import Fairfork
from bot.services.places.editing import Editor
from core.errors import UserError

Interaction = discord.Interaction[Fairfork]
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])
Choices = list[app_commands.Choice[str]]
Short = app_commands.Range[str, 1, 100]
LARGEST_UPLOAD_MB = 5
PRICES = [app_commands.Choice(name="$" * level, value=level) for level in range(1, 5)]


class Cog(commands.Cog):
    """A group of commands. Loading it also registers the methods that are marked with `control`."""

    def __init__(self, bot: Fairfork) -> None:
        self.bot, self.context = bot, bot.context

    async def cog_load(self) -> None:
        for name, method in vars(type(self)).items():
            if action := getattr(method, "action", None):
                self.bot.controls[action] = getattr(self, name)


def control(action: Action) -> Callable[[Handler], Handler]:
    """Have a method answer a button, select or form. It receives the ID's arguments as text."""

    def register(handler: Handler) -> Handler:
        handler.__dict__["action"] = action
        return handler

    return register


def at_most(times: int, seconds: float) -> Callable[[Any], Any]:
    """Limit how often each member can run a command. discord.py's own check scans every member on each use."""
    # A count matters for `seconds` after its last use. The rest is a margin for Discord's clock.
    cooldowns = TTLCache[tuple[Fairfork, int], app_commands.Cooldown](maxsize=100_000, ttl=2 * seconds)

    def check(interaction: Interaction) -> bool:
        key = interaction.client, interaction.user.id
        cooldown = cooldowns[key] = cooldowns.get(key) or app_commands.Cooldown(times, seconds)
        if wait := cooldown.update_rate_limit(interaction.created_at.timestamp()):
            raise app_commands.CommandOnCooldown(cooldown, wait)
        return True

    return app_commands.check(check)


def guild_of(interaction: Interaction) -> discord.Guild:
    if interaction.guild is None:
        raise UserError("That works only in a server.")
    return interaction.guild


def server_of(interaction: Interaction) -> int:
    return guild_of(interaction).id


def is_admin(interaction: Interaction) -> bool:
    permissions = interaction.permissions
    return interaction.guild_id is not None and (permissions.manage_guild or permissions.administrator)


class NotAnAdminError(UserError, app_commands.CheckFailure):
    """The member is no admin. It is a CheckFailure too, since discord.py passes only those to the error handler."""


def check_admin(interaction: Interaction) -> None:
    """Refuse anyone without Manage Server. A command's default permission is not enough: servers can override it."""
    if not is_admin(interaction):
        raise NotAnAdminError("That is for members with the Manage Server permission.")


def editor_of(interaction: Interaction) -> Editor:
    return Editor(server_of(interaction), interaction.user.id, is_admin(interaction))


def choices(labels: Iterable[tuple[str, str]]) -> Choices:
    """Turn (label, value) pairs into autocomplete choices, within Discord's limits."""
    fitting = [app_commands.Choice(name=clip(label, 100), value=value) for label, value in labels if len(value) <= 100]
    return fitting[:25]


async def read_upload(file: discord.Attachment) -> bytes:
    if file.size > LARGEST_UPLOAD_MB * 2**20:
        raise UserError(f"That file is over the limit of {LARGEST_UPLOAD_MB} MB.")
    return await file.read()
