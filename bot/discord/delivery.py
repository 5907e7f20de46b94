"""How each kind of message about a dinner reaches Discord, and where it goes if the channel refuses it."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import product
from typing import Any

import discord
from msgspec.structs import replace

from bot.discord.cards import notices
from bot.discord.cards.bills import shares_card
from bot.discord.cards.controls import Action, AnyInteraction, custom_id
from bot.discord.cards.dinner import dinner_card, title, when
from bot.discord.cards.layout import MessageParts
from bot.discord.cards.my_order import order_list
from bot.discord.cards.outing import (
    CALENDAR_FILE,
    calendar_file,
    decision_buttons,
    decision_embed,
    decision_text,
    rating_prompt,
)
from bot.discord.cards.text import mentions, unlinked
from bot.discord.replies import follow_up, respond, show, uploads
from bot.discord.sending import Outgoing, control_ids, edit_reopening, pinging, unless_refused
from bot.discord.server_events import sync_event
from bot.services.context import Context
from bot.services.dinners import lifecycle, outings
from core.dinner.change import Change, MessageKind, QueuedMessage
from core.dinner.model import Dinner, Stage
from core.dinner.reminders import is_timely
from core.places.place import Place
from core.ranking.picks import Pick

log = logging.getLogger(__name__)
TOO_LATE_TO_ASK = timedelta(days=3)
_CALLS_TO_VOTE = (MessageKind.INVITATION, MessageKind.NUDGE, MessageKind.VOTE_AGAIN)
"""These are worth no DM. As a reply, the last would also show whose veto caused it."""


@dataclass(frozen=True)
class MessageSender:
    """Renders and sends one message, from its dinner as that now stands."""

    client: discord.Client
    context: Context
    interaction: AnyInteraction | None
    """The one that caused the change. A reply to it is allowed even where the bot may not post."""
    dinner: Dinner
    message: QueuedMessage

    async def deliver(self) -> int | None:
        """Return the ID of the card, decision or event that was made.

        A message that is out of date is dropped, but what an earlier try made must still be redrawn or taken back.
        """
        dinner, member, now = self.dinner, self.message.member, self.context.now()
        is_ahead, sent = now < dinner.ends_at, None
        winner = dinner.winner if is_ahead and dinner.is_decided else None
        match self.message.kind:
            case MessageKind.CARD if is_ahead and dinner.due_at and not dinner.message:
                # The invitation follows, and has words for a phone.
                sent = await self._post(mark=card_mark(dinner), silent=True, **first_message(dinner))
            case MessageKind.CARD:
                sent = await self._outgoing.find(self._channel, card_mark(dinner))
            case MessageKind.DECISION if winner and not dinner.announcement:
                versions = _decisions(dinner, "files", allowed_mentions=pinging(dinner.audience))
                text, embed = decision_text(dinner, winner), decision_embed(dinner, winner)
                sent = await self._reach(dinner.audience, versions, content=text, embed=embed)
            case MessageKind.DECISION:
                sent = await self._outgoing.find(self._channel, custom_id(Action.ORDER, dinner.id))
            case MessageKind.EVENT if dinner.winner and (guild := self.client.get_guild(dinner.server)) and guild.me:
                return await sync_event(guild, dinner, dinner.winner, now, bool(self.message.claimed_at))
            case MessageKind.REDRAW:
                await self._redraw()
            case MessageKind.ORDER_LIST | MessageKind.BILL if dinner.winner:
                return await self._show(self.message.kind, dinner.winner, may_post=True)
            case MessageKind.THREAD if is_ahead and dinner.message:
                await self._start_thread(dinner.message)
            case MessageKind.CARD_REFUSED:
                log.warning("A regular meal in server %s could not be posted in its channel.", dinner.server)
                await self._tell_each([dinner.host or dinner.party.members[0]], content=notices.card_refused(dinner))
            case MessageKind.HOW_WAS_IT if now - dinner.meal_at < TOO_LATE_TO_ASK:
                await self._post(view=rating_prompt(dinner), silent=True)
            case MessageKind.UNCONFIRMED_NEEDS if winner and member:
                await self._warn_of_needs(winner.place, member)
            case kind if (
                (is_ahead or kind is MessageKind.PAUSED) and dinner.message and (news := notices.news(dinner, kind))
            ):
                if members := await self._audience():
                    await self._tell(members, news)
        return sent.id if sent else None

    async def _audience(self) -> list[int]:
        dinner, kind, cause = self.dinner, self.message.kind, self.message.member
        members = [member for member in dinner.audience if member != cause]
        match kind:
            case MessageKind.SEATED:
                return [cause] if cause in dinner.party.coming.members else []
            case MessageKind.TIME_TO_BOOK | MessageKind.PAUSED:
                return [dinner.host] if dinner.host else []
            case MessageKind.NUDGE | MessageKind.REMINDER if not is_timely(dinner, self.context.now()):
                return []
            case MessageKind.REMINDER if dinner.request.is_night_in:
                members = [one.member for one in dinner.party.coming.participants if not one.order]
            case MessageKind.REMINDER | MessageKind.HEAD_COUNT:
                members = dinner.party.coming.members
            case MessageKind.CALLED_OFF:
                members += dinner.party.waiting.members
            case MessageKind.INVITATION if dinner.weekly:
                members = dinner.party.members
        if kind in (MessageKind.NUDGE, MessageKind.REMINDER) or (kind is MessageKind.INVITATION and dinner.weekly):
            members = await outings.wanting_reminders(self.context, dinner.server, members)
        if kind in _CALLS_TO_VOTE:
            # To leave out someone whose vote is secret would tell that they had cast it.
            return [member for member in members if member not in dinner.votes or dinner.votes[member].is_secret]
        return members

    async def _start_thread(self, card: int) -> None:
        """Discord refuses one in a thread, and a second on the same message."""
        name = unlinked(f"{title(self.dinner)}, {when(self.dinner)}", 100)
        await unless_refused(
            self.client.http.start_thread_with_message(
                self.dinner.channel, card, name=name, auto_archive_duration=10080
            ),
            optional=True,
        )

    async def _tell(self, members: Sequence[int], news: str) -> None:
        kind, allowed = self.message.kind, pinging([*members, *self.dinner.left_out])
        ping = {"content": f"{mentions(members)} {news}", "suppress_embeds": True, "allowed_mentions": allowed}
        if kind not in _CALLS_TO_VOTE:
            await self._reach(members, [ping], content=f"In <#{self.dinner.channel}>, {news}")
        # An invitation follows its card as a reply. A mention that is edited into the card would notify nobody.
        elif kind is not MessageKind.INVITATION or self.message.claimed_at or not await self._reply(**ping):
            await self._post(**ping)

    async def _reach(
        self, members: Sequence[int], versions: Sequence[MessageParts], **direct: Any
    ) -> discord.Message | None:
        """Post the first version that the channel takes. If it takes none, tell each member by DM."""
        # If an earlier try told some of them directly, a post would tell them twice.
        if not any([await self._outgoing.find_direct(member, direct["content"]) for member in members]):
            for what, send in product(versions, (self._post, self._reply)):
                if sent := await send(**what):
                    return sent
        await self._tell_each(members, **direct)
        return None

    async def _tell_each(self, members: Sequence[int], **what: Any) -> None:
        """Send a DM to each member. A failure is raised only when everyone has had their turn."""
        failures = []
        for member in members:
            try:
                await self._outgoing.send_direct(member, **what)
            except discord.HTTPException as error:
                failures.append(error)
        if failures:
            raise failures[0]

    async def _warn_of_needs(self, place: Place, member: int) -> None:
        needs = await outings.unconfirmed_needs(self.context, self.dinner, place, member)
        objections = await outings.objections(self.context, self.dinner, member)
        if needs or objections:
            text = notices.may_not_suit(self.dinner, place, needs, objections)
            is_sent = await self._outgoing.send_direct(member, content=text, suppress_embeds=True)
            if not is_sent and self.interaction and self.interaction.user.id == member:
                await self._reply(content=text, ephemeral=True, suppress_embeds=True)

    async def _redraw(self) -> None:
        """Bring the card and the decision up to date. Once the dinner is called off, take back its event."""
        dinner, interaction = self.dinner, self.interaction
        pressed = public_message(interaction) if interaction else None
        if interaction and pressed and pressed != dinner.announcement:
            await unless_refused(show(interaction, dinner_card(dinner)))
        if dinner.message and dinner.message not in (pressed, dinner.announcement):
            is_edited = await self._edit(dinner.message, view=dinner_card(dinner))
            # A vote's card that is gone, or out of the bot's reach, is posted anew as a reply to a private panel.
            if not (is_edited or pressed or dinner.winner) and (shown := await self._reply(view=dinner_card(dinner))):
                await lifecycle.apply(
                    self.context, dinner.server, dinner.id, lambda old: Change(replace(old, message=shown.id))
                )
        if dinner.announcement:
            for what in _decisions(dinner, "attachments"):
                if await self._edit(dinner.announcement, **what):
                    break
        if dinner.winner:
            for kind in (MessageKind.ORDER_LIST, MessageKind.BILL):
                await self._show(kind, dinner.winner, may_post=False)
        if dinner.event and dinner.stage is Stage.CANCELLED:
            await unless_refused(self.client.http.delete_scheduled_event(dinner.server, dinner.event))

    async def _show(self, kind: MessageKind, winner: Pick, may_post: bool) -> int | None:
        """Bring the list of orders or the shares up to date, and return the ID of their message."""
        is_bill = kind is MessageKind.BILL
        posted = self.dinner.bill_message if is_bill else self.dinner.order_list
        if not (posted or may_post):
            return None
        what, files = ({"view": shares_card(self.dinner, winner)}, {}) if is_bill else order_list(self.dinner, winner)
        # Another try may have posted it, or a restore lost its ID, so even a first try looks in the channel.
        outgoing = Outgoing(
            self.client, f"{kind} {self.dinner.id} {posted}", self._outgoing.tried_at or self.context.now()
        )
        if not posted and (found := await outgoing.find(self._channel, control_ids(what["view"])[0])):
            posted = found.id
        if (posted and await self._edit(posted, **what, attachments=uploads(files))) or not may_post:
            return posted
        what |= {"files": uploads(files), "silent": True}
        sent = await outgoing.send(self._channel, **what) or await self._reply(**what)
        return sent.id if sent else None

    async def _edit(self, message_id: int, **what: Any) -> bool:
        """Return whether Discord took the edit."""
        if self.interaction and public_message(self.interaction) == message_id:
            return bool(await unless_refused(respond(self.interaction, **what)))
        return bool(
            await unless_refused(edit_reopening(self.client, self._channel.get_partial_message(message_id), **what))
        )

    async def _post(self, **what: Any) -> discord.Message | None:
        return await self._outgoing.send(self._channel, **what)

    async def _reply(self, **what: Any) -> discord.Message | None:
        if not self.interaction:
            return None
        return await unless_refused(follow_up(self.interaction, **what))

    @property
    def _outgoing(self) -> Outgoing:
        tried_at = datetime.fromtimestamp(self.message.claimed_at, UTC) if self.message.claimed_at else None
        return Outgoing(self.client, f"outbox {self.message.id}", tried_at, follows=self.dinner.message or 0)

    @property
    def _channel(self) -> discord.PartialMessageable:
        return self.client.get_partial_messageable(self.dinner.channel, guild_id=self.dinner.server)


def first_message(dinner: Dinner) -> MessageParts:
    """Return a new dinner's card or, for a plan, its decision. The calendar file comes with a redraw."""
    if winner := dinner.winner:
        content = f"{decision_text(dinner, winner)} {mentions(dinner.audience)}"
        return {"content": content, "embed": decision_embed(dinner, winner), "view": decision_buttons(dinner, winner)}
    return {"view": dinner_card(dinner)}


def _decisions(dinner: Dinner, files_as: str, **more: Any) -> list[MessageParts]:
    """Return the decision with its calendar file and, for where uploads are refused, without."""
    if not dinner.winner or dinner.stage is Stage.CANCELLED:
        return [{"content": notices.ended(dinner), "embed": None, "view": None, files_as: []}]
    calendar = uploads({CALENDAR_FILE: calendar_file(dinner, dinner.winner)})
    return [first_message(dinner) | more | {files_as: files} for files in (calendar, [])]


def card_mark(dinner: Dinner) -> str:
    """Return the ID of a control that the card has until the decision, and so can be found by."""
    return custom_id(Action.JOIN, dinner.id)


def public_message(interaction: AnyInteraction) -> int | None:
    """Return the ID of the message whose control was used, unless that was a private panel or got a new reply."""
    pressed = interaction.message
    return pressed.id if pressed and not pressed.flags.ephemeral and "public" not in interaction.extras else None
