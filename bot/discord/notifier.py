"""The bot's own part in dinners: moving them on as the clock says, and sending what is in the outbox."""

import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import discord

from bot.discord.cards.controls import AnyInteraction
from bot.discord.delivery import MessageSender, card_mark
from bot.discord.members import still_there
from bot.discord.sending import Outgoing
from bot.services.context import Context
from bot.services.dinners import lifecycle, weeklies
from bot.services.dinners.outbox import Outbox, dinners_without_a_card, due_work
from core.dinner.events import card_shown
from core.dinner.model import Participant
from core.dinner.rules import LONGEST_VOTE
from core.dinner.weekly import Weekly
from core.errors import UserError

log = logging.getLogger(__name__)
Job = Callable[[], Awaitable[None]]


class DinnerNotifier:
    """Does the timed work of every server's dinners, and tells Discord of each change."""

    def __init__(self, client: discord.Client, context: Context) -> None:
        self._client, self._context, self._outbox = client, context, Outbox(context)

    async def find_lost_cards(self) -> None:
        """Note the cards that were shown just before a kill. It runs before any command can be in mid-reply."""
        for dinner in await dinners_without_a_card(self._context):
            channel = self._client.get_partial_messageable(dinner.channel)
            earliest = dinner.deadline - LONGEST_VOTE
            if card := await Outgoing(self._client, "", earliest).find(channel, card_mark(dinner)):
                await lifecycle.apply(self._context, dinner.server, dinner.id, partial(card_shown, message_id=card.id))

    async def tick(self) -> None:
        """Each server has a task of its own, so that one that Discord is slow to answer for holds up no other."""
        dinners, regulars = await due_work(self._context)
        jobs: defaultdict[int, list[Job]] = defaultdict(list)
        for server_id, dinner_id in dinners:
            jobs[server_id].append(partial(lifecycle.advance, self._context, server_id, dinner_id))
            jobs[server_id].append(partial(self.send_due, server_id, dinner_id))
        for weekly in regulars:
            jobs[weekly.server].append(partial(self._open, weekly))
        for server_id, own in jobs.items():
            # During an outage, its work waits: Discord's refusals would say nothing about the bot's permissions.
            if not ((guild := self._client.get_guild(server_id)) and guild.unavailable):
                self._context.background.start(("dinners", server_id), run_in_turn, *own)

    async def send_due(
        self, server_id: int, dinner_id: int, interaction: AnyInteraction | None = None, redraw: bool = False
    ) -> None:
        """Send the messages that a saved change made due. With `redraw`, bring the card up to date first."""
        sender = partial(MessageSender, self._client, self._context, interaction)
        await self._outbox.send_due(server_id, dinner_id, lambda *due: sender(*due).deliver(), redraw)

    async def _open(self, weekly: Weekly) -> None:
        with suppress(UserError):  # It waits until the server has places.
            if dinner := await weeklies.open_if_due(self._context, weekly, self._still_there):
                await self.send_due(dinner.server, dinner.id)

    async def _still_there(self, weekly: Weekly) -> list[Participant]:
        """Discord is not asked about a server that the bot is not in."""
        guild, regulars = self._client.get_guild(weekly.server), weekly.party.participants
        return await still_there(guild, regulars, weekly.channel) if guild else regulars


async def run_in_turn(*jobs: Job) -> None:
    """Run timed work. An error is logged, since it would otherwise end the later jobs, or a loop for good."""
    for job in jobs:
        try:
            await job()
        except Exception:
            log.exception("Timed work failed, and will be tried again.")
