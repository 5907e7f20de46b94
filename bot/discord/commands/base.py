"""What the cogs share: who is asking, which method answers a control, and limits."""

import inspect
import secrets
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import Any, TypeVar

import discord
from cachetools import TTLCache
from discord import app_commands
from discord.ext import commands

from bot.discord.cards.controls import Action, AnyInteraction
from bot.discord.cards.request import edit_form
from bot.discord.cards.text import clip
from bot.discord.client import Fairfork
from bot.discord.drafts import Draft
from bot.discord.replies import Reply, acknowledge, confirm, defer_if_slow, show
from bot.services.dinners import lifecycle
from bot.services.dinners.orders import OrderOptions, order_options
from bot.services.places.editing import Editor
from bot.services.servers import Snapshot, identify, open_server, town_with
from bot.wording import PRICE_LEVELS
from core.dinner.change import Transition
from core.dinner.model import Actor, Dinner
from core.errors import UserError
from core.places.place import Place

Interaction = discord.Interaction[Fairfork]
Control = Callable[..., Awaitable[Reply]]
Handler = TypeVar("Handler", bound=Control)
Acknowledge = Callable[[Interaction], None]
Choices = list[app_commands.Choice[str]]
Short = app_commands.Range[str, 1, 100]
LARGEST_UPLOAD_MB = 5
PRICES = [app_commands.Choice(name=word, value=int(level)) for level, word in PRICE_LEVELS.items()]


class Cog(commands.Cog):
    """A group of commands. Loading it also registers the methods that are marked with `control`."""

    def __init__(self, bot: Fairfork) -> None:
        self.bot, self.context = bot, bot.context

    async def cog_load(self) -> None:
        for name, method in vars(type(self)).items():
            if action := getattr(method, "action", None):
                self.bot.controls[action] = method.route(getattr(self, name))

    async def interaction_check(self, interaction: AnyInteraction, /) -> bool:
        """Runs before each command, whose reply is private unless it says otherwise."""
        acknowledge(interaction)
        return True


def control(
    action: Action, first: Acknowledge | None = defer_if_slow, per_minute: int = 0
) -> Callable[[Handler], Handler]:
    """Have a method answer a button, select or form, as `routed` describes."""

    def register(handler: Handler) -> Handler:
        vars(handler).update(action=action, route=partial(routed, first=first, per_minute=per_minute))
        return handler

    return register


def routed(handler: Control, first: Acknowledge | None = defer_if_slow, per_minute: int = 0) -> Control:
    """Return what answers a control: it calls the handler with the arguments in the ID, and shows its reply.

    `first` is None for a handler that may return a form, which cannot be deferred. Each argument is converted as
    its annotation says, and the last takes the rest of the ID, since a place's own ID has colons. A dinner's ID gives
    either the `Dinner` or the member's `OrderOptions` at it.
    """
    check = _rate_limit(per_minute, 60)
    kinds = [parameter.annotation for parameter in inspect.signature(handler).parameters.values()][1:]

    async def answer(interaction: Interaction, arguments: str) -> None:
        if per_minute:
            check(interaction)
        if first:
            first(interaction)
        texts = arguments.split(":", len(kinds) - 1) if arguments else ()
        values = [await _converted(interaction, *pair) for pair in zip(texts, kinds, strict=False)]
        await show(interaction, await handler(interaction, *values))

    return answer


async def _converted(interaction: Interaction, text: str, kind: Any) -> Any:
    if kind is Dinner:
        return await dinner_of(interaction, int(text))
    if kind is OrderOptions:
        dinner = await dinner_of(interaction, int(text))
        return await order_options(interaction.client.context, dinner, interaction.user.id)
    if kind is Place:
        return await place_of(interaction, text)
    if kind is bool:
        return text == "1"
    return text if kind is Any else kind(text)


def at_most(times: int, seconds: float) -> Callable[[Any], Any]:
    return app_commands.check(_rate_limit(times, seconds))


def _rate_limit(times: int, seconds: float) -> Callable[[Interaction], bool]:
    """Return a check on how often each member does something. discord.py's own scans every member on each use."""
    # A count matters for `seconds` after its last use. The rest is a margin for Discord's clock.
    cooldowns = TTLCache[tuple[Fairfork, int], app_commands.Cooldown](maxsize=100_000, ttl=2 * seconds)

    def check(interaction: Interaction) -> bool:
        key = interaction.client, interaction.user.id
        cooldown = cooldowns[key] = cooldowns.get(key) or app_commands.Cooldown(times, seconds)
        if wait := cooldown.update_rate_limit(interaction.created_at.timestamp()):
            raise app_commands.CommandOnCooldown(cooldown, wait)
        return True

    return check


def remember(interaction: Interaction, value: object) -> str:
    """Keep what a private card's controls act on, if that is too long for their IDs, and return a token for them."""
    token = secrets.token_hex(4)
    interaction.client.pending[interaction.user.id, token] = value
    return token


def recall(interaction: Interaction, token: str, once: bool = False) -> Any:
    """Return what was remembered. With `once`, a second press finds nothing."""
    pending, key = interaction.client.pending, (interaction.user.id, token)
    if key not in pending:
        raise UserError("That has been done already, or has expired. Run the command again.")
    return pending.pop(key) if once else pending[key]


def guild_of(interaction: Interaction) -> discord.Guild:
    if interaction.guild is None:
        raise UserError("That works only in a server.")
    return interaction.guild


def server_of(interaction: Interaction) -> int:
    return guild_of(interaction).id


async def snapshot_of(interaction: Interaction, place: str = "", town: str | None = None) -> Snapshot:
    """Return what the server knows, even if it has no places yet.

    It is in the `town` that is given, or else the one that has the `place`, or else the channel's. The rest of the
    interaction, and `editor_of`, then stay in that town.
    """
    context, server_id = interaction.client.context, server_of(interaction)
    usual = interaction.extras.get("town") if town is None else town
    server = await open_server(context, server_id, usual, interaction.channel_id)
    if place and town is None:
        server = await town_with(context, server, place)
    interaction.extras["town"] = server.town
    return server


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
    user, town = interaction.user, interaction.extras.get("town", "")
    return Editor(server_of(interaction), user.id, is_admin(interaction), user.display_name, town)


async def dinner_of(interaction: Interaction, dinner_id: int) -> Dinner:
    return await lifecycle.fetch(interaction.client.context, server_of(interaction), dinner_id)


async def place_of(interaction: Interaction, key: str) -> Place:
    return await identify(interaction.client.context, await snapshot_of(interaction, key), key)


async def change_in_private(
    interaction: Interaction, dinner_id: int, transition: Transition, reply: str, redraw: bool = False
) -> None:
    """Change a dinner, say so to the member alone, and send what that made due."""
    dinner = await lifecycle.apply(interaction.client.context, server_of(interaction), dinner_id, transition)
    await confirm(interaction, reply)
    await interaction.client.notifier.send_due(dinner.server, dinner.id, interaction, redraw)


def actor_of(interaction: Interaction) -> Actor:
    return Actor(interaction.user.id, is_admin(interaction))


def choices(labels: Iterable[tuple[str, str]]) -> Choices:
    """Turn (label, value) pairs into autocomplete choices, within Discord's limits."""
    fitting = [app_commands.Choice(name=clip(label, 100), value=value) for label, value in labels if len(value) <= 100]
    return fitting[:25]


async def read_upload(interaction: Interaction, most_bytes: int = LARGEST_UPLOAD_MB * 2**20) -> bytes:
    """Return the file that was sent with a command or a form, or nothing."""
    data: Any = interaction.data
    for file in data.get("resolved", {}).get("attachments", {}).values():
        if file["size"] > most_bytes:
            raise UserError(f"That file is over the limit of {most_bytes // 10**6} MB.")
        return await interaction.client.http.get_from_cdn(file["url"])
    return b""


def form_for(interaction: Interaction, draft: Draft) -> Reply:
    return edit_form(draft, remember(interaction, draft))
