"""Rewrites Yelp's hours in OpenStreetMap's `opening_hours` syntax."""

import re
from functools import lru_cache
from itertools import groupby
from typing import Any

from storage.sources.yelp.values import as_mapping

_DAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
_MIDNIGHT = 24 * 60
_CLOCK = r"([01]?\d|2[0-4]):([0-5]?\d)"
_SPAN = re.compile(rf"{_CLOCK}\s*-\s*{_CLOCK}")

Span = tuple[int, int]
"""Minutes from the day's start. The end may lie in the next day."""
_CLOSED: Span = (0, 0)
_ALL_DAY: Span = (0, _MIDNIGHT)
_UNKNOWN: Span = (-1, -1)


def read_hours(raw: Any) -> str:
    listed = _by_day(raw)
    return _opening_hours(tuple(_span(listed.get(day)) for day in _DAYS))


@lru_cache(maxsize=4096)
def _opening_hours(week: tuple[Span, ...]) -> str:
    if all(span == _ALL_DAY for span in week):
        return "24/7"
    # Beside ordinary days, 0:0-0:0 is what Yelp writes when it does not know.
    week = tuple(_UNKNOWN if span == _ALL_DAY else span for span in week)
    if all(span == _CLOSED for span in week):
        return ""
    rules = [_rule(week[day], week[day - 1]) for day in range(7)]
    runs = groupby(range(7), key=rules.__getitem__)
    return "; ".join(rule.format(days=_day_range([_DAYS[day] for day in run])) for rule, run in runs if rule)


def _by_day(raw: Any) -> dict[str, Any]:
    """Early releases give each day an `open` and a `close`, which CSV flattens to `Monday.open`."""
    listed = as_mapping(raw, " ")
    days = {}
    for key, value in listed.items():
        day, _, edge = key.partition(".")
        days[day[:2].title()] = {end: listed.get(f"{day}.{end}") for end in ("open", "close")} if edge else value
    return days


def _span(value: Any) -> Span:
    if value is None:
        return _CLOSED
    if isinstance(value, dict) and isinstance(value.get("open"), str) and isinstance(value.get("close"), str):
        value = f"{value['open']}-{value['close']}"
    return _parse_span(value) if isinstance(value, str) else _UNKNOWN


@lru_cache(maxsize=4096)
def _parse_span(text: str) -> Span:
    if not (match := _SPAN.fullmatch(text)):
        return _UNKNOWN
    start, end = ((60 * int(match[group]) + int(match[group + 1])) % _MIDNIGHT for group in (1, 3))
    return start, end if end > start else end + _MIDNIGHT


def _rule(today: Span, yesterday: Span) -> str:
    """Each day states last night's spill itself, because a day's rule overrides whatever ran into it."""
    spill = max(yesterday[1] - _MIDNIGHT, 0)
    if today == _UNKNOWN:
        if not spill:
            return "{days} unknown"
        return f"{{days}} {_times(0, spill)}, {{days}} {_times(spill, _MIDNIGHT)} unknown"
    start, end = today[0], min(today[1], _MIDNIGHT)
    spans = [(0, max(spill, end))] if start <= spill else [(0, spill), (start, end)]
    times = ",".join(_times(*span) for span in spans if span != _CLOSED)
    return f"{{days}} {times}" if times else ""


def _times(*minutes: int) -> str:
    return "-".join(f"{minute // 60:02}:{minute % 60:02}" for minute in minutes)


def _day_range(days: list[str]) -> str:
    return days[0] if len(days) == 1 else f"{days[0]}-{days[-1]}"
