"""One place's `opening_hours`, evaluated by the opening-hours library."""

import re
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from opening_hours import OpeningHours, ParserError, State, UnknownCountryError  # type: ignore[attr-defined]

from core.places import Place

CLOSED, UNKNOWN, OPEN = -1, 0, 1
DAY = 24 * 60
MAX_LENGTH = 1000

_MINUTE = timedelta(minutes=1)
_SUN_EVENT = re.compile("sunrise|sunset|dawn|dusk")


class Span(NamedTuple):
    """Minutes after some midnight during which the status is at least `status`."""

    start: int
    end: int
    status: int


def spans_of(hours: str, country: str | None, first_day: date, days: int) -> list[Span]:
    """The longest stretches that are open, and those that are open or unknown."""
    rules = parse(hours, country)
    if rules is None:
        return [Span(0, days * DAY, UNKNOWN)]
    midnight = datetime.combine(first_day, time())
    pieces = []
    for start, end, state, comment in rules.intervals(midnight, midnight + timedelta(days)):
        if state != State.CLOSED:
            # By the specification a comment with no "open" before it, such as "by appointment", means unknown.
            certain = state == State.OPEN and (not comment or f'open "{comment}"' in hours)
            pieces.append(
                Span((start - midnight) // _MINUTE, (end - midnight) // _MINUTE, OPEN if certain else UNKNOWN)
            )
    certain_pieces = [piece for piece in pieces if piece.status == OPEN]
    return _joined(certain_pieces, OPEN) + (_joined(pieces, UNKNOWN) if certain_pieces != pieces else [])


def _joined(pieces: list[Span], status: int) -> list[Span]:
    joined: list[Span] = []
    for start, end, _ in pieces:
        touches = joined and joined[-1].end == start
        joined.append(Span(joined.pop().start if touches else start, end, status))
    return joined


def parse(hours: str, country: str | None = None) -> OpeningHours | None:
    # Without a time zone the library would put the sun's events at fixed, made-up hours.
    if not 0 < len(hours) <= MAX_LENGTH or _SUN_EVENT.search(hours):
        return None
    try:
        return OpeningHours(hours, country=country)
    except UnknownCountryError:
        return parse(hours)
    except (ParserError, UnicodeError):
        return None


def holiday_country(place: Place) -> str | None:
    """Whose public holidays the place's hours refer to, if they do."""
    if "PH" not in place.hours or place.lat is None or place.lon is None:
        return None
    return _country_at(place.lat, place.lon)


@lru_cache(maxsize=4096)
def _country_at(lat: float, lon: float) -> str | None:
    # The library can find the country itself, but its borders take three times the memory of the zone outlines.
    from tzfpy import get_tz

    return _zone_countries().get(get_tz(lon, lat))


@cache
def _zone_countries() -> dict[str, str]:
    lines = (files("tzdata") / "zoneinfo/zone.tab").read_text(encoding="utf-8").splitlines()
    return {zone: country for country, _, zone, *_ in (line.split("\t") for line in lines if line[0] != "#")}


def minute_of_day(at: datetime) -> int:
    return at.hour * 60 + at.minute


def stay(at: datetime, minutes: int) -> tuple[int, int]:
    """A visit as minutes after its day's midnight. It lasts at least a minute and at most a day."""
    return minute_of_day(at), minute_of_day(at) + min(max(minutes, 1), DAY)


_recent_spans = lru_cache(maxsize=1024)(spans_of)  # Many places have the same hours.


def _spans_from(place: Place, day: date, days: int) -> list[Span]:
    return _recent_spans(place.hours, holiday_country(place), day, days)


def status_of(place: Place, at: datetime, minutes: int) -> int:
    """OPEN only if the place is open from `at` for all of `minutes`."""
    arrive, leave = stay(at, minutes)
    spans = _spans_from(place, at.date(), 2)
    return max((span.status for span in spans if span.start <= arrive and leave <= span.end), default=CLOSED)


def closes_at(place: Place, at: datetime) -> datetime | None:
    """None unless the place is open at `at` and has a stated closing time within a day."""
    now = minute_of_day(at)
    for start, end, status in _spans_from(place, at.date(), 2):
        if status == OPEN and start <= now < end <= now + DAY and not _is_open_end(place, end):
            return datetime.combine(at.date(), time()) + end * _MINUTE
    return None


def _is_open_end(place: Place, end: int) -> bool:
    """The library ends "18:00+" at midnight, which the place never said."""
    return end % DAY == 0 and re.search(r"(?<![-\d])\d?\d:\d\d\+", place.hours) is not None


def hours_on(place: Place, day: date) -> str:
    """Such as "11:00-14:00, 17:00-02:00", or "closed"; empty if unknown. A night belongs to the day it began."""
    spans = _spans_from(place, day - timedelta(1), 3)
    shown = []
    for start, end, status in spans:
        if start >= 2 * DAY or end <= DAY or (start < DAY and end < 1.5 * DAY):
            continue
        if status == UNKNOWN:
            return ""
        closing = end if end - max(start, DAY) < DAY else 2 * DAY
        shown.append(clock(max(start - DAY, 0)) + ("+" if _is_open_end(place, end) else f"-{clock(closing - DAY)}"))
    return ", ".join(shown) or "closed"


def clock(minutes: int) -> str:
    return "24:00" if minutes == DAY else f"{minutes % DAY // 60:02}:{minutes % 60:02}"
