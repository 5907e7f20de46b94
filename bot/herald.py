"""Keeping Discord in step with the saved dinners.

A dinner says what is due and when. The herald does it and only then moves the dinner on, so that a restart or an
outage delays a message but never loses it.
"""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

import discord

from bot.cogs.base import can_view
from bot.cogs.who import members_by_id, seats_for
from bot.services import dinners, outings, weeklies
from bot.services.context import Context
from bot.views.ballot import dinner_card
from bot.views.cards import card, show, uploads
from bot.views.outing import (
    CALENDAR_FILE,
    MEAL_LENGTH,
    calendar_file,
    decision_card,
    event_name,
    mentions,
    rating_prompt,
)
from bot.views.text import clip
from core.errors import UserError
from core.group.picks import Pick
from storage.state.dinners import Dinner, Seat, Stage, due_dinners

log = logging.getLogger(__name__)
Send = Callable[..., Awaitable[Any]]
REFUSED = (discord.Forbidden, discord.NotFound)
RETRY_AFTER = timedelta(minutes=1)
TOO_LATE_TO_ASK = timedelta(days=3)
_THREAD_IS_ARCHIVED = 50083


class Herald:
    def __init__(self, client: discord.Client, context: Context) -> None:
        self._client, self._context = client, context

    async def invite(self, dinner: Dinner, send: Send, but: int | None) -> None:
        """A mention that is edited into a message notifies nobody, so the ping is a message of its own."""
        if called := mentions(dinner, but):
            await send(f"{called} where shall we eat? Vote above.", allowed_mentions=_pinging(dinner))

    async def update(self, dinner: Dinner, interaction: discord.Interaction[Any] | None = None) -> None:
        """Redraw the card from the latest state, and announce a decision if one is waiting."""
        async with self._context.lock("herald", dinner.id):
            dinner = await dinners.fetch(self._context, dinner.server, dinner.id)
            try:
                await self._redraw(dinner, interaction)
            finally:
                if dinner.stage is Stage.DECIDED and dinner.winner:
                    await self._announce(dinner, dinner.winner, interaction)
            if dinner.stage is Stage.CANCELLED and dinner.event:
                with suppress(discord.HTTPException):
                    await self._client.http.delete_scheduled_event(dinner.server, dinner.event)

    async def tick(self) -> None:
        await weeklies.open_due(self._context, self._still_there)
        for server, dinner_id in await due_dinners(self._context.db, self._context.now()):
            try:
                await self._advance(await dinners.fetch(self._context, server, dinner_id))
            except Exception:
                log.exception("Dinner %s will be tried again.", dinner_id)
                with suppress(UserError):
                    async with dinners.changing(self._context, server, dinner_id) as dinner:
                        dinner.due_at = dinner.due_at and max(dinner.due_at, self._context.now() + RETRY_AFTER)

    async def _still_there(self, server: int, seats: list[Seat]) -> list[Seat]:
        """Under today's names. Discord is not asked about a server that is out of reach."""
        if (guild := self._client.get_guild(server)) is None:
            return seats
        found = {seat.member: seat for seat in seats_for(await members_by_id(guild, [seat.member for seat in seats]))}
        return [found[seat.member] for seat in seats if seat.member in found]

    async def _advance(self, dinner: Dinner) -> None:
        now = self._context.now()
        if dinner.stage is Stage.ANNOUNCED:
            if dinner.due_at and dinner.due_at <= now:
                await self._ask_how_it_went(dinner)
        elif dinner.stage is Stage.VOTING and dinner.message is None and now < dinner.deadline:
            await self._post(dinner)
        else:
            async with dinners.changing(self._context, dinner.server, dinner.id) as dinner:
                if dinner.deadline <= now:
                    await dinners.close_at_deadline(self._context, dinner)
                else:
                    await dinners.catch_up(self._context, dinner)
            await self.update(dinner)

    async def _post(self, dinner: Dinner) -> None:
        channel, message = self._channel(dinner), None
        with suppress(*REFUSED):
            message = await channel.send(view=dinner_card(dinner), nonce=f"v{dinner.id}")
        await dinners.record_card(self._context, dinner, message.id if message else None)
        if message:
            await self.invite(dinner, channel.send, but=None)
        else:
            log.warning("A weekly dinner in server %s could not be posted in its channel.", dinner.server)
            problem = (
                f"I couldn't post this week's dinner in <#{dinner.channel}>. Let me post there, or use `/weekly stop`."
            )
            await self._tell_directly(dinner.host or dinner.party.seats[0].member, card(problem))

    async def _redraw(self, dinner: Dinner, interaction: discord.Interaction[Any] | None) -> None:
        pressed = interaction.message if interaction else None
        on_the_card = pressed is not None and not pressed.flags.ephemeral
        try:
            if interaction and on_the_card:
                await show(interaction, dinner_card(dinner))
            if dinner.message and not (pressed and pressed.id == dinner.message):
                await self._channel(dinner).get_partial_message(dinner.message).edit(view=dinner_card(dinner))
        except discord.HTTPException as error:
            if not isinstance(error, REFUSED) and error.code != _THREAD_IS_ARCHIVED:
                raise
            # The card is gone or out of the bot's reach, but a reply is always allowed.
            if interaction and not on_the_card and not dinner.winner:
                message = await interaction.followup.send(view=dinner_card(dinner), wait=True)
                await dinners.record_card(self._context, dinner, message.id)

    async def _announce(self, dinner: Dinner, winner: Pick, interaction: discord.Interaction[Any] | None) -> None:
        async def told(send: Send, with_calendar: bool = True, **extra: Any) -> bool:
            files = uploads({CALENDAR_FILE: calendar_file(dinner, winner)} if with_calendar else {})
            with suppress(*REFUSED):
                view = decision_card(dinner, winner, with_calendar)
                await send(view=view, files=files, allowed_mentions=_pinging(dinner), **extra)
                return True
            return False

        # The nonce makes Discord drop a repeat, should the bot die between sending and saving.
        channel, nonce = self._channel(dinner), f"d{dinner.id}"
        is_news = self._context.now() < dinner.meal_at + outings.ASK_AFTER
        if is_news and not (
            await told(channel.send, nonce=nonce)
            or (interaction and await told(interaction.followup.send))
            or await told(channel.send, with_calendar=False, nonce=nonce)
        ):
            for seat in dinner.party.seats:
                await self._tell_directly(
                    seat.member, decision_card(dinner, winner, with_calendar=False, with_buttons=False)
                )
        async with dinners.changing(self._context, dinner.server, dinner.id) as saved:
            if saved.stage is Stage.DECIDED:
                saved.stage, saved.due_at = Stage.ANNOUNCED, saved.meal_at + outings.ASK_AFTER
        if event := await self._create_event(dinner, winner):
            async with dinners.changing(self._context, dinner.server, dinner.id) as saved:
                saved.event = event

    async def _create_event(self, dinner: Dinner, winner: Pick) -> int | None:
        guild = self._client.get_guild(dinner.server)
        if not (guild and guild.me and guild.me.guild_permissions.create_events):
            return None
        # The whole server sees an event, so a dinner for one, or in a private channel, gets none.
        is_public = can_view(guild.default_role, dinner.channel) and len(dinner.party.seats) > 1
        if is_public and dinner.meal_at > self._context.now():
            with suppress(discord.HTTPException):
                event = await guild.create_scheduled_event(
                    name=clip(event_name(dinner, winner), 100),
                    start_time=dinner.meal_at,
                    end_time=dinner.meal_at + MEAL_LENGTH,
                    entity_type=discord.EntityType.external,
                    privacy_level=discord.PrivacyLevel.guild_only,
                    location=clip(winner.place.address or winner.place.name, 100),
                )
                return event.id
        return None

    async def _ask_how_it_went(self, dinner: Dinner) -> None:
        if self._context.now() - dinner.meal_at < TOO_LATE_TO_ASK:
            prompt = rating_prompt(dinner, await outings.missing_fact(self._context, dinner))
            with suppress(*REFUSED):
                await self._channel(dinner).send(view=prompt, silent=True, nonce=f"r{dinner.id}")
        async with dinners.changing(self._context, dinner.server, dinner.id) as saved:
            saved.stage, saved.due_at = Stage.OVER, None

    async def _tell_directly(self, member: int, view: discord.ui.LayoutView) -> None:
        with suppress(discord.HTTPException):  # Their DMs may be closed.
            direct = await self._client.create_dm(discord.Object(member))
            await direct.send(view=view)

    def _channel(self, dinner: Dinner) -> discord.PartialMessageable:
        return self._client.get_partial_messageable(dinner.channel, guild_id=dinner.server)


def _pinging(dinner: Dinner) -> discord.AllowedMentions:
    diners = [discord.Object(seat.member) for seat in dinner.party.seats]
    return discord.AllowedMentions(everyone=False, roles=False, users=diners)
