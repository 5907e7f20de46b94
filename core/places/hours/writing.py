"""Writes hours in OpenStreetMap's syntax, from typed text such as "Mon-Fri 11am-10pm" or from periods."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from itertools import groupby

from core.places.hours.reading import DAY_NAMES, MAX_LENGTH, read_rules, rules_of
from core.places.hours.rules import (
    A_MONDAY,
    CLOSED,
    OPEN,
    SHUT_ALL_DAY,
    UNKNOWN,
    UNKNOWN_ALL_DAY,
    WEEK,
    Days,
    Period,
    Rule,
    periods_on,
)
from core.places.place import Place

_STATUS_WORDS = {OPEN: "", UNKNOWN: "unknown", CLOSED: "off"}


def read_hours(text: str) -> str | None:
    """A place's whole hours, or None if any part is not understood."""
    return _written(read_rules(text, typed=True)) or None


def tidy_hours(hours: str) -> str:
    """Stored hours as they are understood, or as they stand if they are not."""
    return _written(read_rules(hours)) or hours


def edit_hours(place: Place, text: str) -> dict[str, str]:
    """The place's hours and kitchen hours with only the days that `text` names changed. Empty if not understood."""
    changes = read_rules(text, typed=True)
    if not changes:
        return {}
    if _weekdays_set_by([rule for rule in changes if not rule.closes]) == WEEK:
        return {"hours": _written(changes), "kitchen_hours": ""}
    unknown = [Rule(rule.days, UNKNOWN_ALL_DAY) for rule in changes if not rule.closes]
    return {
        "hours": _written(_merged(rules_of(place.hours), changes)),
        "kitchen_hours": place.kitchen_hours and _written([*rules_of(place.kitchen_hours), *unknown]),
    }


def _weekdays_set_by(rules: Sequence[Rule]) -> set[int]:
    whole_days = [rule for rule in rules if not rule.closes or rule.periods == SHUT_ALL_DAY]
    return {day for rule in whole_days if not rule.days.dates for day in rule.days.weekdays}


def _merged(old: Sequence[Rule], changes: Sequence[Rule]) -> list[Rule]:
    """New weekly hours go first, so that old exceptions such as "PH off" still apply to them."""
    changed = _weekdays_set_by(changes)
    kept = [
        rule if _is_exception(rule) else rule._replace(days=rule.days._replace(weekdays=rule.days.weekdays - changed))
        for rule in old
    ]
    usual = [rule for rule in changes if rule.days.weekly and not rule.closes]
    return [*usual, *kept, *(rule for rule in changes if rule not in usual)]


def _is_exception(rule: Rule) -> bool:
    """A closure between dates or the hours of one date, rather than those of a season."""
    return rule.days.one_date or (rule.closes and rule.days.dates != "")


def write_week(week: Sequence[Sequence[Period]]) -> str:
    """Each day's periods, from Monday, as one rule for each run of like days. Empty if there are none."""
    rules = []
    for periods, run in groupby(range(7), week.__getitem__):
        days, by_status = Days(frozenset(run)), groupby(periods, lambda period: period.status)
        rules += [Rule(days, tuple(alike), adds=number > 0) for number, (_, alike) in enumerate(by_status)]
    return _text(rules)


def _written(rules: Sequence[Rule]) -> str:
    if all(rule.days.weekly for rule in rules) and not all(rule.closes for rule in rules):
        week = [periods_on(rules, A_MONDAY + timedelta(day)) for day in range(7)]
        return write_week(week) if any(week) else "Mo-Su off"
    return _text([rule for rule in rules if not rule.days.empty])


def _text(rules: Sequence[Rule]) -> str:
    text = "".join(f"{', ' if rule.adds else '; '}{_days(rule.days)} {_periods(rule.periods)}" for rule in rules)
    return text[2:] if len(text) <= MAX_LENGTH else ""


def _days(days: Days) -> str:
    if days.dates and days.weekdays == WEEK:
        return days.dates
    holidays = [f"PH {after:+} day{'s' * (abs(after) > 1)}" if after else "PH" for after in days.holidays]
    return f"{days.dates} {','.join([*_weekday_ranges(days.weekdays), *days.monthly, *holidays])}".strip()


def _weekday_ranges(weekdays: Collection[int]) -> list[str]:
    runs = [list(run) for named, run in groupby(range(7), weekdays.__contains__) if named]
    return ["-".join(DAY_NAMES[day][:2].title() for day in sorted({run[0], run[-1]})) for run in runs]


def _periods(periods: tuple[Period, ...]) -> str:
    times = "" if periods in (SHUT_ALL_DAY, UNKNOWN_ALL_DAY) else ",".join(period.times for period in periods)
    return f"{times} {_STATUS_WORDS[periods[0].status]}".strip()
