"""Retraining from the live bot: in a child process, one area at a time, on a schedule or on request."""

import asyncio
import logging
import os
import sys
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from apscheduler.job import Job
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.services.context import Context
from bot.services.schedule import cron_trigger
from bot.services.status import AreaStatus, all_statuses
from core.errors import UserError
from storage.catalogue import Catalogue
from storage.state.runs import Run, load_run, save_run

log = logging.getLogger(__name__)
LONGEST_RUN = timedelta(hours=6)


class Retrainer:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._trigger = cron_trigger(context.settings.retrain_cron)
        self._scheduler = AsyncIOScheduler(timezone=UTC)
        self._job: Job | None = None
        self._one_at_a_time = asyncio.Lock()
        self.training: str | None = None

    async def start(self) -> None:
        """Begin the schedule, at once if a run was missed or a model is lacking."""
        self._scheduler.start()
        # By default APScheduler drops a job that the event loop starts over a second late.
        job = self._job = self._scheduler.add_job(self._scheduled_run, self._trigger, misfire_grace_time=None)
        statuses = await asyncio.to_thread(all_statuses, self._context.settings.folder, verify=True)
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
        for area in self._context.settings.folder.areas():
            await self.retrain(area)

    async def retrain(self, area: str) -> Run:
        async with self._one_at_a_time:
            self.training = area
            try:
                trouble = await self._refresh_map(area)
                succeeded, outcome = await self._train_in_child(area)
            finally:
                self.training = None
            said = self._context.settings.folder.without_root(f"{trouble} {outcome}".strip())
            run = Run(self._context.now(), succeeded and not trouble, said)
            log.log(logging.INFO if run.succeeded else logging.ERROR, "Retraining %s: %s", area, run.outcome)
            async with self._context.db.transaction() as writing:
                await save_run(writing, area, run)
            return run

    async def _scheduled_run(self) -> None:
        with suppress(asyncio.CancelledError):  # APScheduler would log its own shutdown as the job's failure.
            await self.retrain_all()

    async def _is_behind(self, status: AreaStatus) -> bool:
        run = await load_run(self._context.db, status.name)
        last = max(filter(None, (status.trained_at, run.finished if run else None)), default=None)
        return not status.up_to_date or self._trigger.get_next_fire_time(None, last) <= self._context.now()

    async def _refresh_map(self, area: str) -> str:
        """Return what went wrong, if anything."""
        context, path = self._context, self._context.settings.folder.catalogue(area)
        try:
            with Catalogue(path) as catalogue:
                downloaded = bool(catalogue.info.origin)
            # By date: the download ended a little after its run began, so a week later it is not quite a week old.
            age = context.now().date() - datetime.fromtimestamp(path.stat().st_mtime, UTC).date()
            if downloaded and context.settings.town_downloads and age.days >= context.settings.map_refresh_days:
                await context.maps.refresh(area)
                os.utime(path, (context.now().timestamp(),) * 2)  # An unchanged town leaves the file as it was.
        except UserError as error:
            return str(error)
        return ""

    async def _train_in_child(self, area: str) -> tuple[bool, str]:
        environment = {name: value for name, value in os.environ.items() if name.upper() != "DISCORD_TOKEN"}
        environment |= {"FAIRFORK_DATA_DIR": str(self._context.settings.data_dir), "PYTHONUTF8": "1"}
        try:
            child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", "bot.cli.tethered", "train", f"--area={area}", "--background"),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.PIPE,
                env=environment,
                start_new_session=True,  # Ctrl-C is for the bot, which then ends the child itself.
            )
        except OSError as error:
            return False, f"Training could not start ({error.strerror})."
        try:
            async with asyncio.timeout(LONGEST_RUN.total_seconds()):
                output, errors = [stream.decode(errors="replace").strip() for stream in await child.communicate()]
        except TimeoutError:
            return False, f"Training was stopped after {LONGEST_RUN}."
        finally:
            with suppress(ProcessLookupError):
                child.kill()
            status = await child.wait()
        return status == 0, _outcome(status, output, errors)


def _outcome(status: int, output: str, errors: str) -> str:
    """One sentence, fit for a server's admins. What only the operator should see goes to the log."""
    if status not in (0, 1):
        return f"Training was cut short with status {status}. The machine may have run out of memory."
    if status and "Traceback" in errors:
        log.error("Training crashed:\n%s", errors)
        return "Training crashed. The bot's log has the details."
    return (errors if status else output).rpartition("\n")[2]
