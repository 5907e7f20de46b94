"""Running admins' slow jobs, and getting each result to whoever asked, even after a restart."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta

import discord

from bot.discord.cards.admin import job_report, late_report, setup_card
from bot.discord.cards.controls import AnyInteraction
from bot.discord.cards.layout import small
from bot.discord.cards.saves import invitation_card
from bot.discord.cards.text import lines
from bot.discord.replies import confirm, show
from bot.discord.sending import Outgoing, pinging
from bot.services.context import Context
from bot.services.operations import jobs
from bot.services.operations.jobs import Job, Kind
from bot.services.operations.retraining import Retrainer
from bot.services.servers import open_server

log = logging.getLogger(__name__)
Then = Callable[[], Awaitable[None]]
STILL_WATCHING = timedelta(minutes=5)
"""An edit notifies nobody, and Discord refuses one after 15 minutes."""


class JobRunner:
    """Starts the jobs that are due, and reports each result to the admin who asked."""

    def __init__(self, client: discord.Client, context: Context, retrainer: Retrainer) -> None:
        self._client, self._context, self._retrainer = client, context, retrainer
        self._then: dict[int, Then] = {}

    async def start(self, interaction: AnyInteraction, job: Job, promise: str, then: Then | None = None) -> None:
        """Store and start a job. The reply shows `promise`, and then the result if that comes soon enough.

        If the job succeeds, `then` takes the place of its result. It does not outlive a restart.
        """
        async with self._context.lock("jobs"):
            await jobs.add(self._context, job, interaction.user.id)
            if then:
                self._then[job.id] = then
            self._context.background.start(("job", job.id), self._run, job, interaction, promise)

    async def tick(self) -> None:
        async with self._context.lock("jobs"):
            running = set(self._context.background)  # One that ends during the query must not be started again.
            for job in await jobs.due(self._context):
                if (key := ("job", job.id)) not in running:
                    self._context.background.start(key, self._run, job, None, "")

    async def _run(self, job: Job, interaction: AnyInteraction | None, promise: str) -> None:
        began, had_ended = self._context.now(), job.succeeded is not None

        async def progress(step: str) -> None:
            if interaction:
                await confirm(interaction, lines(promise, small(step)))

        try:
            await progress("")
            if not had_ended:
                await jobs.attempt(self._context, self._retrainer, job, progress)
            # Saving first keeps a full disk from having the result sent again and again.
            if job.succeeded is not None and not await jobs.save(self._context, job):
                return
            then = None if job.succeeded is None else self._then.pop(job.id, None)
            shown = interaction and await self._show(interaction, job)
            if then and job.succeeded:
                with suppress(discord.HTTPException):
                    await then()
            if job.succeeded is not None:
                is_seen = bool(shown) and self._context.now() - began < STILL_WATCHING
                await self._announce(job, is_seen, job.tried_at if had_ended else None)
                await jobs.save(self._context, job, delay=None)
        except Exception:
            log.exception("A job of server %s will be tried again.", job.server)

    async def _show(self, interaction: AnyInteraction, job: Job) -> bool:
        with suppress(discord.HTTPException):
            if job.kind is Kind.SETUP and job.succeeded:
                await show(interaction, setup_card(await open_server(self._context, job.server), note=job.outcome))
            else:
                await show(interaction, job_report(job))
            return True
        return False

    async def _announce(self, job: Job, is_seen: bool, tried_at: datetime | None) -> None:
        """Send an unseen result by DM, or else in the channel. If both are refused, `/admin status` still shows it.

        A set-up ends by asking the channel for its favourites.
        """
        # The time is in the key because a restore frees a job's ID for another.
        result, invitation = (
            Outgoing(self._client, f"job {job.id} {job.tried_at} {what}", tried_at) for what in ("result", "invitation")
        )
        channel = self._client.get_partial_messageable(job.channel, guild_id=job.server)
        if not is_seen and (member := await jobs.requester(self._context, job)):
            report = late_report(job, member)
            if not await result.send_direct(member, content=report):
                await result.send(channel, content=report, allowed_mentions=pinging([member]))
        if job.kind is Kind.SETUP and job.succeeded:
            await invitation.send(channel, view=invitation_card())
