"""How each kind of message about a dinner reaches Discord, and where it goes if the channel refuses it."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import discord
from msgspec.structs import replace

from bot.discord.cards import notices, plans
from bot.discord.cards.dinner import dinner_card
from bot.discord.cards.layout import card, send_card, show, uploads
from bot.discord.cards.outing import (
    CALENDAR_FILE,
    MEAL_LENGTH,
    calendar_file,
    decision_card,
    event_name,
    mentions,
    rating_prompt,
)
from bot.discord.cards.text import unlinked
from bot.discord.channels import is_public
from bot.discord.sending import Outgoing, edit_reopening, unless_refused
from bot.services.context import Context
from bot.services.dinners import lifecycle, outings
from bot.services.dinners.plans import diners_to_remind
from core.dinner.change import Change, MessageKind, QueuedMessage
from core.dinner.model import Dinner, Stage
from core.dinner.reminders import is_timely
from core.dinner.rules import TIMING
from core.ranking.picks import Pick

log = logging.getLogger(__name__)
TOO_LATE_TO_ASK = timedelta(days=3)
MOST_MESSAGES_SEARCHED = 500


@dataclass(frozen=True)
class MessageSender:
    """Renders and sends the messages of one dinner, as it now stands."""

    client: discord.Client
    context: Context
    dinner: Dinner
    interaction: discord.Interaction[Any] | None
    """The one that caused the change. A reply to it is allowed even where the bot may not post."""

    async def deliver(self, message: QueuedMessage) -> int | None:
        """Return the ID of the card, decision or event that was made. A message that is out of date is dropped."""
        dinner, winner = self.dinner, self._winner
        match message.kind:
            case MessageKind.CARD if self._is_open and not dinner.message:
                posted = await self._post(message, view=dinner_card(dinner))
                return posted.id if posted else None
            case MessageKind.DECISION if winner:
                return dinner.announcement or await self._announce(message, winner)
            case MessageKind.EVENT if winner and dinner.event:
                return await self._update_event(message, winner, dinner.event)
            case MessageKind.EVENT if winner and self.context.now() < dinner.meal_at:
                return await self._create_event(message, winner)
            # These are out of date, but what an earlier try made must still be redrawn or taken back.
            case MessageKind.CARD | MessageKind.DECISION:
                posted = await self._outgoing(message).find(self._channel)
                return posted.id if posted else None
            case MessageKind.EVENT:
                return await self._find_event(message)
            case MessageKind.REDRAW:
                await self.redraw()
            case _:
                await self._notify(message)
        return None

    async def _notify(self, message: QueuedMessage) -> None:
        """Send one of the messages that are never edited afterwards."""
        dinner = self.dinner
        match message.kind:
            case MessageKind.CARD_REFUSED:
                log.warning("A weekly dinner in server %s could not be posted in its channel.", dinner.server)
                host = dinner.host or dinner.party.members[0]
                await self._direct(message, host, card(notices.card_refused(dinner)))
            case MessageKind.NO_DAY:
                await self._tell_diners(message, notices.no_day(dinner))
            case MessageKind.CALLED_OFF if self._is_ahead and dinner.message:
                await self._tell_diners(message, notices.called_off(dinner))
            case MessageKind.HOW_WAS_IT if self.context.now() - dinner.meal_at < TOO_LATE_TO_ASK:
                await self._post(message, view=rating_prompt(dinner), silent=True)
            case _:
                if self._is_open:
                    await self._notify_of_vote(message)
                if winner := self._winner:
                    await self._notify_of_plan(message, winner)

    async def _notify_of_vote(self, message: QueuedMessage) -> None:
        dinner, member = self.dinner, message.member
        is_awaited = member in dinner.party.members and member not in dinner.votes
        match message.kind:
            case MessageKind.INVITATION:
                await self._invite(message)
            case MessageKind.DAY_CHOSEN:
                await self._tell_diners(message, notices.day_chosen(dinner))
            case MessageKind.NEW_TIME:
                await self._tell_diners(message, notices.new_time(dinner))
            case MessageKind.VOTES_FELL:
                # Never as a reply, which would show whose veto it was.
                await self._post(message, content=f"{mentions(dinner)} {notices.votes_fell(dinner)}", **self._pinging)
            case MessageKind.VOTE_AGAIN if member and is_awaited:
                await self._tell_privately(message, member, notices.vote_again(dinner))
            case MessageKind.NUDGE if member and is_awaited and is_timely(dinner, self.context.now()):
                if dinner.message and member in await diners_to_remind(self.context, dinner):
                    await self._direct(message, member, plans.nudge(dinner))

    async def _notify_of_plan(self, message: QueuedMessage, winner: Pick) -> None:
        dinner, member = self.dinner, message.member
        match message.kind:
            case MessageKind.MOVED:
                await self._tell_diners(message, plans.moved(dinner, winner))
            case MessageKind.SWITCHED:
                await self._tell_diners(message, plans.switched(dinner, winner))
            case MessageKind.REMINDER if is_timely(dinner, self.context.now()):
                await self._remind(message, winner)
            case MessageKind.UNCONFIRMED_NEEDS if member and member in dinner.party.members:
                if needs := await outings.unconfirmed_needs(self.context, dinner, winner, member):
                    await self._tell_privately(message, member, notices.unconfirmed_needs(dinner, winner, needs))

    async def redraw(self) -> None:
        """Bring the card and the decision up to date. Once the dinner is called off, take back its event."""
        dinner, interaction = self.dinner, self.interaction
        pressed = public_message(interaction) if interaction else None
        if interaction and pressed and pressed != dinner.announcement:
            await unless_refused(show(interaction, dinner_card(dinner)))
        if dinner.message and dinner.message != pressed and not await self._edit(dinner.message):
            await self._replace_card()
        if dinner.announcement:
            await self._redraw_decision(dinner.announcement)
        if dinner.event and dinner.stage is Stage.CANCELLED:
            await unless_refused(self.client.http.delete_scheduled_event(dinner.server, dinner.event))

    async def _redraw_decision(self, message_id: int) -> None:
        dinner, winner = self.dinner, self.dinner.winner
        if dinner.stage is Stage.CANCELLED or not winner:
            await self._edit(message_id, attachments=[])
            return
        shown = self._channel.get_partial_message(message_id)
        edit: Callable[..., Awaitable[discord.Message]] = shown.edit
        if self.interaction and public_message(self.interaction) == message_id:
            edit = self.interaction.edit_original_response
        for files in ({CALENDAR_FILE: calendar_file(dinner, winner)}, {}):
            view = decision_card(dinner, winner, with_calendar=bool(files))
            if await unless_refused(send_card(edit, view=view, attachments=uploads(files))):
                return

    async def _edit(self, message_id: int, **more: Any) -> discord.Message | None:
        shown = self._channel.get_partial_message(message_id)
        return await unless_refused(edit_reopening(self.client, shown, view=dinner_card(self.dinner), **more))

    async def _replace_card(self) -> None:
        """It is gone or out of the bot's reach, but a reply is always allowed."""
        if self.interaction and not public_message(self.interaction) and not self.dinner.winner:
            shown = await send_card(self.interaction.followup.send, view=dinner_card(self.dinner), wait=True)
            server_id, dinner_id = self.dinner.server, self.dinner.id
            await lifecycle.apply(
                self.context, server_id, dinner_id, lambda old: Change(replace(old, message=shown.id))
            )

    async def _invite(self, message: QueuedMessage) -> None:
        """A mention that is edited into a message notifies nobody, so the ping is a message of its own."""
        if called := mentions(self.dinner, but=message.member):
            send = self._reply if self.interaction and not message.claimed_at else self._post
            await send(message, content=f"{called} {notices.invitation(self.dinner)}", **self._pinging)

    async def _announce(self, message: QueuedMessage, winner: Pick) -> int | None:
        dinner, ways = self.dinner, [(self._post, True), (self._reply, True), (self._post, False)]
        for send, with_calendar in () if await self._began_by_dm(message) else ways:
            files = uploads({CALENDAR_FILE: calendar_file(dinner, winner)} if with_calendar else {})
            view = decision_card(dinner, winner, with_calendar)
            if sent := await send(message, view=view, files=files, **self._pinging):
                return sent.id
        await self._tell_each(message, decision_card(dinner, winner, with_calendar=False, with_buttons=False))
        return None

    async def _remind(self, message: QueuedMessage, winner: Pick) -> None:
        if wanting := await diners_to_remind(self.context, self.dinner):
            called, news = " ".join(f"<@{member}>" for member in wanting), plans.reminder(self.dinner, winner)
            ping = {"content": f"{called} {news}", "suppress_embeds": True, **self._pinging}
            if await self._began_by_dm(message) or not await self._post(message, **ping):
                await self._tell_each(message, card(f"In <#{self.dinner.channel}>, {news}"), wanting)

    async def _tell_diners(self, message: QueuedMessage, news: str) -> None:
        if called := mentions(self.dinner, but=message.member):
            ping = {"content": f"{called} {news}", **self._pinging}
            by_dm = await self._began_by_dm(message)
            if by_dm or not (await self._post(message, **ping) or await self._reply(message, **ping)):
                await self._tell_each(message, card(f"In <#{self.dinner.channel}>, {news}"))

    async def _tell_each(self, message: QueuedMessage, view: discord.ui.LayoutView, only: Sequence[int] = ()) -> None:
        """A failure is raised only when everyone has had their turn."""
        failures = []
        for member in only or self._audience:
            try:
                await self._direct(message, member, view)
            except discord.HTTPException as error:
                failures.append(error)
        if failures:
            raise failures[0]

    async def _began_by_dm(self, message: QueuedMessage) -> bool:
        """If an earlier try told some diners directly, a post in the channel would tell them twice."""
        for member in self._audience:
            if await self._outgoing(message).find_direct(member):
                return True
        return False

    async def _tell_privately(self, message: QueuedMessage, member: int, text: str) -> None:
        if not await self._direct(message, member, card(text)) and self._is_asking(member):
            await self._reply(message, view=card(text), ephemeral=True)

    async def _create_event(self, message: QueuedMessage, winner: Pick) -> int | None:
        dinner, guild = self.dinner, self.client.get_guild(self.dinner.server)
        if not (guild and guild.me and guild.me.guild_permissions.create_events):
            return None
        # The whole server sees an event, so a dinner for one, or in a private channel, gets none.
        if len(dinner.party.participants) == 1 or not await is_public(guild, dinner.channel):
            return None
        if made := await self._find_event(message):
            return made
        kind: dict[str, Any] = {
            "entity_type": discord.EntityType.external,
            "privacy_level": discord.PrivacyLevel.guild_only,
        }
        try:
            return (await guild.create_scheduled_event(**kind, **_event_details(dinner, winner))).id
        except discord.HTTPException as error:
            if error.status >= 500:
                raise
            return None  # A refusal, such as at the server's limit on events.

    async def _find_event(self, message: QueuedMessage) -> int | None:
        """Return the event that an earlier try made. An event has no nonce, but the bot may list them."""
        dinner, guild = self.dinner, self.client.get_guild(self.dinner.server)
        if not (message.claimed_at and dinner.winner and guild and guild.me):
            return None
        ours = guild.me.id, _event_details(dinner, dinner.winner)["name"], dinner.meal_at
        events = await unless_refused(guild.fetch_scheduled_events()) or ()
        return next((event.id for event in events if (event.creator_id, event.name, event.start_time) == ours), None)

    async def _update_event(self, message: QueuedMessage, winner: Pick, event_id: int) -> int | None:
        """One that has begun cannot be given a new start, so it is replaced. One that an admin deleted stays so."""
        guild = self.client.get_guild(self.dinner.server)
        if not (guild and (event := await unless_refused(guild.fetch_scheduled_event(event_id)))):
            return None
        details, is_ahead = _event_details(self.dinner, winner), self.context.now() < self.dinner.meal_at
        if event.status is not discord.EventStatus.scheduled and is_ahead:
            await unless_refused(event.delete())
            return await self._create_event(message, winner)
        if not is_ahead:
            del details["start_time"]
        await unless_refused(event.edit(**details))
        return None

    async def _post(self, message: QueuedMessage, **what: Any) -> discord.Message | None:
        return await self._outgoing(message).send(self._channel, **what)

    async def _reply(self, message: QueuedMessage, **what: Any) -> discord.Message | None:
        if not self.interaction:
            return None
        tagged = self._outgoing(message).tagged(what)
        return await unless_refused(send_card(self.interaction.followup.send, wait=True, **tagged))

    async def _direct(self, message: QueuedMessage, member: int, view: discord.ui.LayoutView) -> discord.Message | None:
        return await self._outgoing(message).send_direct(member, view)

    def _outgoing(self, message: QueuedMessage) -> Outgoing:
        tried_at = datetime.fromtimestamp(message.claimed_at, UTC) if message.claimed_at else None
        return Outgoing(self.client, f"outbox {message.id}", tried_at, follows=self.dinner.message or 0)

    def _is_asking(self, member: int) -> bool:
        return self.interaction is not None and self.interaction.user.id == member

    @property
    def _is_ahead(self) -> bool:
        """Whether the meal is still to come, or going on."""
        return self.context.now() < self.dinner.meal_at + TIMING.ask_after

    @property
    def _is_open(self) -> bool:
        return self._is_ahead and self.dinner.is_being_planned

    @property
    def _winner(self) -> Pick | None:
        """The chosen place, unless the dinner is over or called off."""
        return self.dinner.winner if self._is_ahead and self.dinner.stage is not Stage.CANCELLED else None

    @property
    def _channel(self) -> discord.PartialMessageable:
        return self.client.get_partial_messageable(self.dinner.channel, guild_id=self.dinner.server)

    @property
    def _audience(self) -> list[int]:
        return list(dict.fromkeys([*self.dinner.party.members, *self.dinner.left_out]))

    @property
    def _pinging(self) -> dict[str, Any]:
        diners = [discord.Object(member) for member in self._audience]
        return {"allowed_mentions": discord.AllowedMentions(everyone=False, roles=False, users=diners)}


async def find_card(client: discord.Client, dinner: Dinner) -> int | None:
    """Return the ID of the recent message in the dinner's channel whose controls are for it."""
    channel = client.get_partial_messageable(dinner.channel, guild_id=dinner.server)
    with suppress(discord.HTTPException):  # The first press on the card will also tell.
        async for message in channel.history(limit=MOST_MESSAGES_SEARCHED):
            parts = discord.ui.LayoutView.from_message(message).walk_children() if message.author == client.user else ()
            if any(str(dinner.id) in (getattr(part, "custom_id", None) or "") for part in parts):
                return message.id
    return None


def public_message(interaction: discord.Interaction[Any]) -> int | None:
    """The ID of the message whose control was used, unless that was a private panel."""
    pressed = interaction.message
    return pressed.id if pressed and not pressed.flags.ephemeral else None


def _event_details(dinner: Dinner, winner: Pick) -> dict[str, Any]:
    return {
        "name": unlinked(event_name(dinner, winner), 100),
        "start_time": dinner.meal_at,
        "end_time": dinner.meal_at + MEAL_LENGTH,
        "location": unlinked(winner.place.address or winner.place.name, 100),
    }
