"""Meal times, as people type them."""

import re
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum

from dateutil import parser as date_parser

from core.errors import UserError

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
FARTHEST_AHEAD = timedelta(days=366)
DINNER_TIME = time(19)
LAST_DINNER_TIME = time(21)
MIDNIGHT = time(0)
NAMED_TIMES = {
    "breakfast": time(8, 30),
    "morning": time(8, 30),
    "brunch": time(11),
    "noon": time(12),
    "midday": time(12),
    "lunch": time(12, 30),
    "lunchtime": time(12, 30),
    "afternoon": time(15),
    "dinner": DINNER_TIME,
    "evening": DINNER_TIME,
    "night": DINNER_TIME,
    "tonight": DINNER_TIME,
    "midnight": MIDNIGHT,
}
_FILLER = {"at", "on", "this", "for", "around", "about", "the", "@", "every", "each"}
_SOON = re.compile(r"in (an?|\d{1,3}) ?(m|mins?|minutes?|h|hrs?|hours?)")
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h]?([0-5]\d)(?::\d\d)?)?(am?|pm?|h)?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = re.compile(rf"\b(?:\d{{4}}-\d\d-\d\d(?:t|\b)|(?:{_MONTH} {_DAY}|{_DAY} {_MONTH})\b(?![:.]\d)(?: 20\d\d\b)?)")


class Meal(StrEnum):
    """The meals of a day, as a card names them."""

    BREAKFAST = "Breakfast"
    LUNCH = "Lunch"
    DINNER = "Dinner"
    LATE = "A late bite"


def meal_at(clock: time) -> Meal:
    if not 5 <= clock.hour < 23:
        return Meal.LATE
    return Meal.BREAKFAST if clock.hour < 11 else Meal.LUNCH if clock.hour < 16 else Meal.DINNER


def parse_when(text: str, now: datetime, instead_of: datetime | None = None) -> datetime:
    """The next such time in the zone of `now`. `instead_of` gives what is not named, or else it is the next dinner."""
    now = now.replace(second=0, microsecond=0)
    phrase = " ".join(text.lower().replace(",", " ").split())
    if phrase in ("now", "right now", "asap"):
        return now
    default_day = max(instead_of.date(), now.date()) if instead_of else now.date()
    this_evening = phrase in ("today", "tonight") or (phrase in ("", "dinner") and default_day == now.date())
    if this_evening and DINNER_TIME <= now.time() < LAST_DINNER_TIME:
        return _after(now, timedelta(minutes=30 + -now.minute % 15))
    if soon := _SOON.fullmatch(phrase):
        count = int(soon[1]) if soon[1].isdigit() else 1
        return _after(now, timedelta(minutes=count * (60 if soon[2].startswith("h") else 1)))
    try:
        days, clock = _split(phrase, now.date(), default_day, instead_of.time() if instead_of else DINNER_TIME)
    except (ValueError, OverflowError):
        raise UserError(
            f"I can't read “{text}” as a time. Try 7, 19:30, tomorrow, fri 8pm, lunch, now or 14 Mar 7pm."
        ) from None
    meal = next((moment for day in days if (moment := datetime.combine(day, clock, now.tzinfo)) >= now), None)
    if meal is None and phrase in ("today", "tonight"):
        return now
    if meal is None or meal - now > FARTHEST_AHEAD:
        raise UserError(f"“{text}” has passed or is over a year away. Give a time that is still to come.")
    return _after(meal, timedelta())


def _after(moment: datetime, delay: timedelta) -> datetime:
    """Count in UTC, which also moves a time that a clock change skips to one that exists."""
    return (moment.astimezone(UTC) + delay).astimezone(moment.tzinfo)


def _split(phrase: str, today: date, default_day: date, default_clock: time) -> tuple[list[date], time]:
    """The days that the phrase could mean, soonest first, and its time of day."""
    days = None
    if written := _DATE.search(phrase):
        day = date_parser.parse(written[0].removesuffix("t") if "-" in written[0] else written[0], default=today)
        days = [day] if re.search(r"\d{4}", written[0]) or day >= today else [day.replace(year=day.year + 1)]
        phrase = phrase.replace(written[0], " ")
    phrase = re.sub(r"(\d) ?([ap])\.?m\b\.?", r"\1\2m", re.sub(r" ?(o'?clock|ish)\b", "", phrase))
    words = [word for word in phrase.split() if word not in _FILLER]
    if "next" in words:
        words.remove("next")
        today += timedelta(days=1)
    named = [NAMED_TIMES[word] for word in words if word in NAMED_TIMES]
    clocks = list(filter(None, map(_CLOCK.fullmatch, words)))
    relative = [_days(word, today) for word in words if word not in NAMED_TIMES and not _CLOCK.fullmatch(word)]
    if len(clocks) > 1 or len(relative) > 1:
        raise ValueError(phrase)
    meal = min(named, default=None)
    unnamed = [today] if "tonight" in words else [default_day, default_day + timedelta(days=1)]
    days = days or (relative[0] if relative else unnamed)
    clock = _clock(clocks[0], meal) if clocks else default_clock if meal is None else meal
    # The small hours of "Friday night" fall on Saturday.
    overnight = clock.hour < 5 and meal in (DINNER_TIME, MIDNIGHT)
    return [day + timedelta(days=overnight) for day in days], clock


def _days(word: str, today: date) -> list[date]:
    if word == "today":
        return [today]
    if word in ("tomorrow", "tmrw", "tmr"):
        return [today + timedelta(days=1)]
    for weekday, name in enumerate(WEEKDAYS):
        if len(word) >= 3 and f"{name}s".startswith(word):
            first = today + timedelta(days=(weekday - today.weekday()) % 7)
            return [first, first + timedelta(weeks=1)]
    raise ValueError(word)


def _clock(written: re.Match[str], meal: time | None) -> time:
    hour, minute, half = int(written[1]), int(written[2] or 0), (written[3] or "")[:1]
    if half in ("a", "p") and hour <= 12:
        return time(hour % 12 + 12 * (half == "p"), minute)
    if half or written[1].startswith("0") or not 1 <= hour <= 12 or (meal is not None and meal.hour < 12):
        return time(hour, minute)
    # A bare 1 to 10 is after noon. So is 11 "tonight", when 12 is midnight.
    return time((hour + 12) % 24 if hour <= 10 or meal == DINNER_TIME else hour, minute)
