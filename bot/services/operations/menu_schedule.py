"""When the live bot fetches menus: at its start, soon after a set-up, and on the retraining schedule."""

import logging
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta

from bot.services.context import Context
from bot.services.operations.menu_downloads import NEVER, Progress, fetch_menus
from core.errors import UserError
from storage.state.servers import areas_in_use

log = logging.getLogger(__name__)
_RETRY_AFTER = timedelta(hours=1)
_BATCH = 24
"""After this many sites, another area may have its turn."""


class MenuDownloader:
    """Fetches the menus of the areas in use, in the background. The areas take turns, a new one first."""

    def __init__(self, context: Context, next_run: Callable[[], datetime]) -> None:
        self._context, self._next_run = context, next_run
        self._due: dict[str, datetime] = {}
        self._progress = defaultdict[str | None, Progress](Progress)

    def progress_of(self, area: str | None) -> Progress | None:
        """Return None if downloads are off."""
        return self._progress[area] if self._context.websites else None

    async def tick(self) -> None:
        if self._context.websites:
            self._context.background.start("menus", self._run)

    async def _run(self) -> None:
        while areas := await areas_in_use(self._context.db):
            due, area = min((self._due.get(area, NEVER), area) for area in areas)
            if due > (now := self._context.now()):
                return
            progress, self._due[area] = self._progress[area], now + _RETRY_AFTER
            try:
                await fetch_menus(self._context, area, progress, most=_BATCH)
                self._due[area] = self._context.now() if progress.checked < progress.sites else self._next_run()
            except Exception as error:
                log.warning(
                    "The menus of %s will be tried again: %s", area, error, exc_info=not isinstance(error, UserError)
                )
