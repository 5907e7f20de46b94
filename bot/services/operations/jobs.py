"""Doing an admin's slow work: setting a server up, or retraining its area."""

import asyncio
import logging
from datetime import timedelta

from bot.clients.map_servers import BusyError
from bot.services.context import Context
from bot.services.operations import setup
from bot.services.operations.retraining import Retrainer
from bot.services.operations.status import area_status
from core.errors import UserError
from storage.state.jobs import Job, Kind, save_job

log = logging.getLogger(__name__)
RETRY_AFTER = [timedelta(minutes=minutes) for minutes in (5, 15, 60, 180, 360, 720)]


async def attempt(context: Context, retrainer: Retrainer, job: Job) -> None:
    """Save how the job ended or, if the map's servers are busy, when to try it again."""
    job.tries += 1
    if not await save(context, job):  # On a full disk this fails before any work is done.
        return
    delay = timedelta()
    try:
        if job.kind is Kind.RETRAIN:
            run = await retrainer.retrain(job.area)
            job.succeeded, job.outcome = run.succeeded, run.outcome
        else:
            await (_adopt_town if job.town else _adopt_area)(context, retrainer, job)
    except UserError as error:
        job.outcome = context.settings.folder.without_root(str(error))
        if isinstance(error, BusyError) and job.tries <= len(RETRY_AFTER):
            delay = RETRY_AFTER[job.tries - 1]
        else:
            job.succeeded = False
    except Exception:
        log.exception("A job of server %s failed.", job.server)
        job.succeeded, job.outcome = False, "Something went wrong on my side. The bot's log has the details."
    await save(context, job, delay)


async def save(context: Context, job: Job, delay: timedelta | None = timedelta()) -> bool:
    """Have it come due after `delay`, or never. Return whether it is still wanted."""
    async with context.db.transaction() as writing:
        return await save_job(writing, job, None if delay is None else context.now() + delay)


async def _adopt_town(context: Context, retrainer: Retrainer, job: Job) -> None:
    async with context.lock("towns"):  # Until the server uses the town, another download could evict it.
        town, warnings = await setup.fetch_town(context, job.town)
        job.area, job.centre = town.area, f"{town.centre.lat:f},{town.centre.lon:f}"
        await _adopt_area(context, retrainer, job, " ".join(warnings))


async def _adopt_area(context: Context, retrainer: Retrainer, job: Job, note: str = "") -> None:
    status = await asyncio.to_thread(area_status, context.settings.folder, job.area, verify=True)
    if not status.up_to_date and not (run := await retrainer.retrain(job.area)).succeeded:
        raise UserError(f"That area could not be trained. {run.outcome}")
    changes = await setup.read_choices(context, job.server, setup.Choices(job.area, job.centre, job.timezone))
    job.succeeded, job.outcome = True, note
    async with context.db.transaction() as writing:
        if await save_job(writing, job, context.now()):  # An admin may have chosen otherwise meanwhile.
            await setup.apply_changes(writing, job.server, changes)
