"""Reading ranges of clock times, such as "11:30-14:00, 5-10pm" or "18:00+"."""

import re

from core.places.hours.rules import DAY, Period

_NOON = DAY // 2
_TIME = r"(\d\d?)(?:[:.h]?([0-5]\d))?(?!\d)(?: ?([ap])m?\b| ?h\b)?"
RANGE = rf"{_TIME}(?:\.? ?- ?{_TIME}(\+)?| ?\+| ?-(?= ?(?:[,;]|$)))"
_RANGE = re.compile(RANGE)
Time = tuple[str, str | None, str | None]
"""The hour, the minutes, and "a" or "p"."""


def read_times(text: str, typed: bool) -> list[Period]:
    """Mappers write "5:00" for the morning, whereas people who type it mean the afternoon. Raises ValueError."""
    periods: list[Period] = []
    for found in _RANGE.finditer(text):
        opening, closing = (found[1], found[2], found[3]), (found[4], found[5], found[6])
        # Nobody opens at "5" in the morning, and a second sitting follows the first.
        earliest = periods[-1].end if periods else 6 * 60
        if not found[4]:
            start = _as_written(opening) if opening[1] and not (typed or opening[2]) else _start(opening, earliest)
            periods.append(Period(start % DAY, DAY, open_ended=True))
            continue
        if _on_a_24_hour_clock(opening, closing, typed):
            start = _as_written(opening, last_hour=24)
            end = _next(_as_written(closing), start)
        else:
            start, end = _likeliest(opening, closing, earliest)
        periods.append(Period(start, end, open_ended=bool(found[7])))
    return periods


def _on_a_24_hour_clock(opening: Time, closing: Time, typed: bool) -> bool:
    if opening[2] or closing[2] or not (opening[1] and closing[1]):
        return False
    if typed and 1 in (len(opening[0]), len(closing[0])):
        return False
    # Both "11:30-9:30" and "11:00-10:00" are valid as they stand, but end in the evening.
    return closing[0].startswith("0") or not 7 * 60 <= _as_written(closing) <= _as_written(opening) < 13 * 60


def _likeliest(opening: Time, closing: Time, earliest: int) -> tuple[int, int]:
    start, ends = _start(opening, earliest), _readings(closing)
    if closing[2] == "p" and not opening[2] and start + _NOON + 120 < ends[0]:  # "6-10pm"
        start += _NOON
    end = min(_next(minute, start) for minute in ends)
    if end < _NOON and len(ends) == 2:  # "9-10" is a long day.
        if start < 8 * 60 and len(_readings(opening)) == 2:
            raise ValueError("Such as 6-10, which may be breakfast, dinner or both.")
        end += _NOON
    return start, end


def _start(opening: Time, earliest: int) -> int:
    return min(_readings(opening), key=lambda minute: (minute < earliest, minute))


def _next(minute: int, after: int) -> int:
    """When the clock next shows `minute`."""
    return after + (minute - after - 1) % DAY + 1


def _as_written(time: Time, last_hour: int = 48) -> int:
    if int(time[0]) > last_hour:
        raise ValueError(time[0])
    return int(time[0]) * 60 + int(time[1] or 0)


def _readings(time: Time) -> list[int]:
    """The minutes after midnight that a time may mean: two for a bare "7", one for "07", "19" or "7pm"."""
    (hour, _, half), minutes = time, _as_written(time, last_hour=24)
    if (hour.startswith("0") and not half) or int(hour) > 12:
        return [minutes % DAY]
    return [minutes % _NOON + shift for shift, mark in ((0, "a"), (_NOON, "p")) if half in (None, mark)]
