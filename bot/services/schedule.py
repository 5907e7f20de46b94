"""Reading the operator's retraining schedule."""

import re
from datetime import UTC, datetime

from apscheduler.triggers.cron import CronTrigger

from core.errors import UserError

_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun")


def cron_trigger(crontab: str) -> CronTrigger:
    """In UTC, where no clock change skips or repeats a run."""
    try:
        *fields, weekdays = crontab.split()
        trigger = CronTrigger.from_crontab(" ".join([*fields, re.sub(r"[^,]+", _named, weekdays)]), timezone=UTC)
        if trigger.get_next_fire_time(None, datetime.now(UTC)):
            return trigger
    except (IndexError, ValueError):
        pass
    raise UserError("FAIRFORK_RETRAIN_CRON takes five cron fields, such as `0 4 * * *` for 04:00 UTC every day.")


def _named(weekdays: re.Match[str]) -> str:
    """Cron counts weekdays from Sunday and APScheduler from Monday. Names mean the same to both."""
    numbers = re.fullmatch(r"(\d)(?:-(\d))?", weekdays[0])
    if numbers is None:
        return weekdays[0]
    return ",".join(_DAYS[day] for day in range(int(numbers[1]), int(numbers[2] or numbers[1]) + 1))
