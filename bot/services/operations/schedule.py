"""Reading the operator's retraining schedule as cron would, where APScheduler's own reading differs."""

import re
from datetime import UTC, datetime

from apscheduler.triggers.base import BaseTrigger
from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger

from core.errors import UserError

_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun")
_SPAN = re.compile(r"(?:\*|(?P<first>\w+)(?:-(?P<last>\w+))?)(?:/(?P<step>\d+))?")


def cron_trigger(crontab: str) -> BaseTrigger:
    """In UTC, where no clock change skips or repeats a run."""
    try:
        minute, hour, day, month, weekday = crontab.lower().split()
        names = ",".join(name for span in weekday.split(",") for name in _day_names(span))
        # Given both a day of the month and a weekday, cron fires on either and APScheduler only on both.
        days = [(day, names)] if "*" in (day[0], weekday[0]) else [(day, "*"), ("*", names)]
        trigger = OrTrigger(
            [CronTrigger(minute=minute, hour=hour, day=d, month=month, day_of_week=w, timezone=UTC) for d, w in days]
        )
        if trigger.get_next_fire_time(None, datetime.now(UTC)):
            return trigger
    except (IndexError, ValueError):
        pass
    raise UserError("FAIRFORK_RETRAIN_CRON takes five cron fields, such as `0 4 * * *` for 04:00 UTC every day.")


def _day_names(text: str) -> list[str]:
    """Cron counts weekdays from Sunday and APScheduler from Monday. Single names mean the same to both."""
    span = _SPAN.fullmatch(text)
    if span is None:
        raise ValueError(text)
    first = last = _day_number(span["first"] or "0")
    if span["last"]:
        last = 7 if span["last"] == "sun" and first else _day_number(span["last"])
    elif span["step"] or not span["first"]:
        last = 7
    if last < first:
        raise ValueError(text)
    return [_DAYS[day] for day in range(first, last + 1, int(span["step"] or 1))]


def _day_number(text: str) -> int:
    return int(text) if text.isdigit() else _DAYS.index(text)
