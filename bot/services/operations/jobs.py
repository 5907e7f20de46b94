"""Slow work: setting a server up, retraining its area or fetching a town. Jobs are stored, to outlive a restart."""

import logging
from datetime import timedelta

from bot.clients.map_servers import BusyError
from bot.clients.overpass import Progress
from bot.services.context import Context
from bot.services.operations import setup
from bot.services.operations.retraining import Retrainer
from core.errors import UserError
from storage.state.jobs import Job as Job
from storage.state.jobs import Kind as Kind
from storage.state.jobs import add_job, due_jobs, save_job, who_asked
from storage.state.servers import set_town

log = logging.getLogger(__name__)
RETRY_AFTER = [timedelta(minutes=minutes) for minutes in (5, 15, 60, 180, 360, 720)]
_TRIP_RETRIES = 2
"""A server's next trip has to wait for them."""


async def add(context: Context, job: Job, member: int) -> None:
    async with context.db.transaction() as writing:
        await add_job(writing, job, member, context.now())


async def due(context: Context) -> list[Job]:
    return await due_jobs(context.db, context.now())


async def requester(context: Context, job: Job) -> int | None:
    """Return the member to tell how the job went, unless they have been forgotten since."""
    return await who_asked(context.db, job)


async def attempt(context: Context, retrainer: Retrainer, job: Job, progress: Progress) -> None:
    """Run the job, and save how it ended or, if the map's servers are busy, when to try it again."""
    job.tries += 1
    if not await save(context, job):  # On a full disk this fails before any work is done.
        return
    delay = timedelta()
    try:
        if job.kind is Kind.RETRAIN:
            run = await retrainer.retrain(job.area)
            job.succeeded, job.outcome = run.succeeded, run.outcome
        elif job.town:
            await _set_up_town(context, retrainer, job, progress)
        else:
            await _set_up_area(context, retrainer, job)
    except UserError as error:
        job.outcome = context.settings.folder.without_root(str(error))
        if isinstance(error, BusyError) and job.tries <= (_TRIP_RETRIES if job.kind is Kind.TRIP else len(RETRY_AFTER)):
            delay = RETRY_AFTER[job.tries - 1]
        else:
            job.succeeded = False
    except Exception:
        log.exception("A job of server %s failed.", job.server)
        job.succeeded, job.outcome = False, "Something went wrong on my side. The bot's log has the details."
    job.tried_at = context.now()
    await save(context, job, delay)


async def save(context: Context, job: Job, delay: timedelta | None = timedelta()) -> bool:
    """Store the job as due after `delay`, or never if that is None. Return whether it is still wanted."""
    async with context.db.transaction() as writing:
        return await save_job(writing, job, None if delay is None else context.now() + delay)


async def _set_up_town(context: Context, retrainer: Retrainer, job: Job, progress: Progress) -> None:
    setup.check_downloads(context)
    town = await context.maps.nominatim.town(job.town)
    job.area, job.centre = town.area, f"{town.centre.lat:f},{town.centre.lon:f}"
    lock = context.lock("town", town.area)
    is_second = lock.locked()
    async with lock:
        if is_second and (await context.area_status(town.area)).problem:  # The admin has waited long enough.
            raise BusyError("Overpass is busy or out of reach.")
        context.maps.arriving.add(town.area)
        try:
            warnings = await setup.fetch_town(context, town, progress)
            await progress("The map is here. Getting its places ready.")
            await _set_up_area(context, retrainer, job, " ".join(warnings))
        finally:
            context.maps.arriving.remove(town.area)


async def _set_up_area(context: Context, retrainer: Retrainer, job: Job, note: str = "") -> None:
    status = await context.area_status(job.area)
    if not status.up_to_date and not (run := await retrainer.retrain(job.area)).succeeded:
        raise UserError(f"That area could not be trained. {run.outcome}")
    is_trip, choices = job.kind is Kind.TRIP, setup.Choices(job.area, job.centre, job.timezone)
    changes = {} if is_trip else await setup.read_choices(context, job.server, choices)
    job.succeeded, job.outcome = True, note
    async with context.db.transaction() as writing:
        if is_trip:
            await set_town(writing, job.server, job.area, context.now())
        elif await save_job(writing, job, context.now()):  # An admin may have chosen otherwise meanwhile.
            await setup.apply_changes(writing, job.server, changes)
