"""The nudge before a vote closes, the reminder to book, and the reminder before the meal."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from core.dinner.change import Change, MessageKind
from core.dinner.model import Dinner, Stage
from core.dinner.rules import TRAVEL
from core.requests.occasions import BRIEF
from core.requests.request import BIG_TABLE, Topic

_NUDGE_BEFORE, _LATEST_REMINDER = timedelta(minutes=30), timedelta(minutes=10)
_FRESH_NEWS = timedelta(minutes=30)
"""Nobody is reminded of what they were told less than this long before."""
_DAYS_AHEAD_TO_BOOK = (7, 4, 2, 1)
"""The host is reminded at the first of these that is still to come."""


def schedule(dinner: Dinner, now: datetime) -> Change:
    """Set the next reminder, after any transition. Diners who have only just heard the news get none."""
    ahead = (at for at in _reminders(dinner) if at == dinner.remind_at or at >= now + _FRESH_NEWS)
    return Change(replace(dinner, remind_at=min(ahead, default=None)))


def remind(dinner: Dinner, now: datetime) -> Change:
    """Send the nudge or the reminder, if it is due."""
    if dinner.remind_at is None or now < dinner.remind_at:
        return Change(dinner)
    kind, done = _reminders(dinner).get(dinner.remind_at), replace(dinner, remind_at=None)
    if kind is MessageKind.TIME_TO_BOOK:
        return Change(replace(done, was_asked_to_book=True)).sending(kind)
    return Change(done).sending(kind) if kind and is_timely(dinner, now) else Change(done)


def is_timely(dinner: Dinner, now: datetime) -> bool:
    """Whether a reminder is due about now. One that an outage has held up is dropped."""
    return any(at <= now <= at + _LATEST_REMINDER for at in _reminders(dinner))


def _reminders(dinner: Dinner) -> dict[datetime, MessageKind]:
    if dinner.stage is Stage.VOTING and dinner.picks and len(dinner.party.expected.members) > 1 and not dinner.weekly:
        return {dinner.deadline.astimezone(UTC) - _NUDGE_BEFORE: MessageKind.NUDGE}
    if not dinner.is_decided:
        return {}
    meal_at = dinner.meal_at.astimezone(UTC)
    reminders = {meal_at - TRAVEL: MessageKind.REMINDER}
    needs_table = dinner.head_count >= BIG_TABLE and BRIEF.isdisjoint(dinner.request.wanted(Topic.OCCASION))
    if needs_table and not (dinner.booked_for or dinner.was_asked_to_book):
        reminders |= {meal_at - timedelta(days): MessageKind.TIME_TO_BOOK for days in _DAYS_AHEAD_TO_BOOK}
    return reminders
