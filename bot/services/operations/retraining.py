"""Retraining from the live bot: in a child process, one area at a time, on a schedule or on request."""

import asyncio
import logging
import os
import re
from asyncio.subprocess import PIPE
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from apscheduler.job import Job
from apscheduler.schedulers.asyncio import AsyncIOScheduler
from apscheduler.triggers.base import BaseTrigger
from cronsim import CronSim, CronSimError

from bot.clients.nominatim import town_key
from bot.services.context import Context
from bot.services.servers import load_busiest_area
from bot.services.status import AreaStatus
from core.errors import UserError
from storage.areas.models import UnusableModelError
from storage.children import child_process
from storage.state.dinners import revisit_dinners_in
from storage.state.jobs import Run, load_run, save_run

log = logging.getLogger(__name__)
LONGEST_RUN = timedelta(hours=6)
REPAIR_AGAIN_AFTER = timedelta(minutes=30)


class CronSchedule(BaseTrigger):  # type: ignore[misc]  # APScheduler has no type hints.
    """A crontab line, in UTC. APScheduler's own trigger counts weekdays from Monday and combines days unlike cron."""

    def __init__(self, crontab: str) -> None:
        self._crontab = re.sub(r"(?<=[a-z1-6])(?<!sun)-sun", "-7", crontab.lower())  # Lets `fri-sun` end the week.
        with suppress(CronSimError, StopIteration):
            if len(crontab.split()) == 5 and self.get_next_fire_time(None, datetime.now(UTC)):
                return
        raise UserError("FAIRFORK_RETRAIN_CRON takes five cron fields, such as `0 4 * * *` for 04:00 UTC every day.")

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return next(CronSim(self._crontab, (previous_fire_time or now).astimezone(UTC)))


class Retrainer:
    """Runs the schedule, admins' requests and repairs of unusable models, one area at a time."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._trigger = CronSchedule(context.settings.retrain_cron)
        self._scheduler = AsyncIOScheduler(timezone=UTC)
        self._job: Job | None = None
        self._one_at_a_time = asyncio.Lock()
        self.training: str | None = None

    async def start(self) -> None:
        """Begin the schedule, at once if a run was missed or a model is lacking."""
        self._scheduler.start()
        # By default APScheduler drops a job that the event loop starts over a second late.
        job = self._job = self._scheduler.add_job(self.retrain_all, self._trigger, misfire_grace_time=None)
        statuses = await self._context.area_statuses(verify=True)
        if any([await self._is_behind(status) for status in statuses]):
            job.modify(next_run_time=datetime.now(UTC))

    def stop(self) -> None:
        # APScheduler shuts down on the loop's next turn and says that it is running until then.
        if self._job:
            self._job = None
            self._scheduler.shutdown()

    def next_run(self) -> datetime:
        return self._trigger.get_next_fire_time(None, self._context.now())

    async def retrain_all(self) -> None:
        """Retrain every area, beginning with those that have no usable model."""
        with suppress(asyncio.CancelledError):  # APScheduler would log its own shutdown as the job's failure.
            for status in sorted(await self._context.area_statuses(), key=lambda status: status.trained):
                await self.retrain(status.name)

    async def repair(self, error: Exception) -> bool:
        """If an unusable model caused the error, rebuild it and return True, unless rebuilding has only just failed."""
        if not isinstance(error, UnusableModelError):
            return False
        area = error.area
        run = await load_run(self._context.db, area)
        if run and not run.succeeded and self._context.now() - run.finished < REPAIR_AGAIN_AFTER:
            return self.training == area
        if self.training != area:
            self._context.background.start(("repair", area), self.retrain, area)
        return True

    async def retrain(self, area: str) -> Run:
        trouble = await self._refresh_map(area)  # Outside the lock, so that a slow download holds up no other area.
        async with self._one_at_a_time:
            self.training, was_unusable = area, not (await self._context.area_status(area)).trained
            try:
                succeeded, outcome = await self._train_in_child(area)
            finally:
                self.training = None
            sentences = dict.fromkeys(map(self._context.settings.folder.without_root, (trouble, outcome)))
            run = Run(self._context.now(), succeeded and not trouble, " ".join(sentences).strip())
            log.log(logging.INFO if run.succeeded else logging.ERROR, "Retraining %s: %s", area, run.outcome)
            async with self._context.db.transaction() as writing:
                await save_run(writing, area, run)
                if succeeded and was_unusable:
                    await revisit_dinners_in(writing, area)
            await load_busiest_area(self._context)
            return run

    async def _is_behind(self, status: AreaStatus) -> bool:
        run = await load_run(self._context.db, status.name)
        last = max(filter(None, (status.trained_at, run.finished if run else None)), default=None)
        now = self._context.now()
        return not status.up_to_date or self._trigger.get_next_fire_time(last, now) <= now

    async def _refresh_map(self, area: str) -> str:
        """Fetch a downloaded town again if it is old or damaged. Return what is wrong, if anything."""
        context, folder = self._context, self._context.settings.folder
        status = await context.area_status(area)
        town, _ = await asyncio.to_thread(context.maps.downloaded, area)
        due: object = status.problem and (town or town_key(area))
        # An area without a model is of no use until it is trained, so it does not wait for Overpass.
        if town and status.trained:
            written = datetime.fromtimestamp(folder.catalogue(area).stat().st_mtime, UTC)
            # It counts dates, since a download ends after its run began.
            due = (context.now().date() - written.date()).days >= context.settings.map_refresh_days
        if not (due and context.settings.town_downloads):
            return status.problem or ""
        try:
            await context.maps.refresh(area)
        except UserError as error:
            return str(error)
        os.utime(folder.catalogue(area), (context.now().timestamp(),) * 2)  # By the bot's own clock.
        return ""

    async def _train_in_child(self, area: str) -> tuple[bool, str]:
        """Return whether it succeeded, and a sentence for a server's admins. A traceback goes only to the log."""
        command = "bot.cli.train_worker", "train", f"--area={area}", "--background"
        folder = str(self._context.settings.data_dir)
        try:
            async with (
                child_process(*command, stderr=PIPE, FAIRFORK_DATA_DIR=folder, PYTHONUTF8="1") as child,
                asyncio.timeout(LONGEST_RUN.total_seconds()),
            ):
                output, errors = [stream.decode(errors="replace").strip() for stream in await child.communicate()]
        except TimeoutError:
            return False, f"Training was stopped after {LONGEST_RUN}."
        except OSError as error:
            return False, f"Training could not start ({error.strerror})."
        if (status := child.returncode) not in (0, 1):
            return False, f"Training was cut short with status {status}. The machine may have run out of memory."
        if status and "Traceback" in errors:
            log.error("Training crashed:\n%s", errors)
            return False, "Training crashed. The bot's log has the details."
        return not status, (errors if status else output).rpartition("\n")[2]
