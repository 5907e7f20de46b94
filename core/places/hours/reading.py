"""Reads hours as rules: OpenStreetMap's `opening_hours` syntax, common mistakes in it, and plain English."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from opening_hours import validate

from core.places.hours.rules import (
    CLOSED,
    DAY,
    NOTHING_KNOWN,
    OPEN,
    SHUT_ALL_DAY,
    UNKNOWN,
    UNKNOWN_ALL_DAY,
    WEEK,
    Days,
    Period,
    Rule,
    Rules,
)

MAX_LENGTH = 1000
DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_NOON = DAY // 2
_TIME = r"(\d\d?)(?:[:.h]?([0-5]\d))?(?!\d)(?: ?([ap])m?\b| ?h\b)?"
_RANGE = rf"{_TIME}(?:\.? ?- ?{_TIME}(\+)?| ?\+| ?-(?= ?(?:[,;]|$)))"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_REWORDINGS = {
    r'\bopen ?"[^"]*"': " ",
    r'"[^"]*"': ' " ',  # What a comment says cannot be used, only that there is one.
    r"\b(?:closed|shut|off) (?:until|till?|through|thru|to)\b": "unreadable",  # It names the first day that is open.
    r"[‐-―−~〜]|\b(?:to|through|thru|until|till?)\b": "-",
    r"、": ",",
    r"\b(?:daily|every ?day|all week|7 days(?: a week)?)\b": "mo-su",
    r"\bweekdays?\b": "mo-fr",
    r"\bweekends?\b": "sa-su",
    r"\bweds\b": "we",
    r"\bm ?- ?f\b": "mo-fr",
    r"\b(?:public |bank )?holidays?\b": "ph",
    r"\b24/7\b|\balways\b|\b24 ?(?:hours|hrs)\b|\ball day\b": "00:00-24:00",
    r"(?:12 )?\b(?:noon|midday)\b": "12pm",
    r"(?:12 )?\bmidnight\b": "12am",
    r"(?<![a-z])([ap])\.m\b\.?": r"\1m",
    r"- ?(?:late|close|closing|open end)\b": "+",
    r"\b(?:closed|shut)\b": "off",
    r"\b(?:open|from|on|and|lunch|dinner)\b|&": " ",
    rf"\b({_MONTH})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)\b": r"\1",
    rf"(^|[,;] ?|off )(\d\d?)(?:st|nd|rd|th)? ({_MONTH})\b": r"\1\3 \2",
    r" +": " ",
}
_WEEKDAY = r"(?:mo|tu|we|th|fr|sa|su)[a-z]*"
_OFFSET = r"(?: [-+]\d\d? days?)?"
_DAY_OF_MONTH = r"\d\d?(?![\d]|[:.]\d| ?[ap]m)"
_DATE = rf"(?:20\d\d ?)?(?:{_MONTH}|easter)(?: ?{_DAY_OF_MONTH}| {_WEEKDAY}\[-?\d\])?{_OFFSET}"
_TOKEN = re.compile(
    rf"(?P<dates>{_DATE}(?: ?- ?(?:{_DATE}|{_DAY_OF_MONTH})|\+)?(?:,{_DAY_OF_MONTH}(?!-))*"
    rf"|week ?\d[-\d/]*(?:,\d[-\d/]*)*|20\d\d(?:-20\d\d|\+)?(?= (?:{_WEEKDAY}|\d\d:)))"
    rf"|(?P<monthly>{_WEEKDAY}\[[-\d,]+\]{_OFFSET})"
    rf"|(?P<weekdays>{_WEEKDAY}(?:\.? ?- ?{_WEEKDAY})?)"
    r"|(?P<holiday>[ps]h(?![a-z]))"
    rf'|(?P<hours>{_RANGE}(?:[ ,/.]*{_RANGE})*(?: (?:off|unknown)\b(?! [a-z]))?(?: ")?|(?:off|unknown)\b(?: ")?|")'
    r"|(?P<other>\w)"
)
Token = re.Match[str]


class Time(NamedTuple):
    """A time as it is written. A part that is left out is empty."""

    hour: str
    minutes: str
    half: str
    """The "a" of am, or the "p" of pm."""


@lru_cache(maxsize=4096)
def rules_of(hours: str) -> Rules:
    """The rules of a place's stored hours. What they leave unsaid, or cannot be read, is unknown."""
    rules = read_rules(hours)
    opening = [rule.days for rule in rules if not rule.closes]
    has_usual_hours = any((days.weekdays or days.monthly) and not days.one_date for days in opening)
    return rules if has_usual_hours else (NOTHING_KNOWN, *rules)


def read_rules(text: str, typed: bool = False) -> Rules:
    """The rules in the text, or none if any part is not understood."""
    if len(text) > MAX_LENGTH:
        return ()
    words = " ".join(unicodedata.normalize("NFKC", text).lower().split())
    for pattern, replacement in _REWORDINGS.items():
        words = re.sub(pattern, replacement, words)
    rules: list[Rule] = []
    try:
        usual, *fallbacks = words.split("||")
        for clause in usual.split(";"):
            for number, (days, periods) in enumerate(_clause(clause, typed)):
                rule = Rule(days, periods, adds=number > 0)
                rules.append(rule._replace(adds=_adds(rule, rules, typed)))
        for clause in ";".join(fallbacks).split(";"):
            # A fallback with no times, such as "by appointment", would make every night a maybe.
            timed = [pair for pair in _clause(clause, typed) if pair[1] not in (SHUT_ALL_DAY, UNKNOWN_ALL_DAY)]
            rules += [Rule(days, periods, adds=True) for days, periods in timed]
    except ValueError:
        return ()
    return tuple(rule for rule in rules if not rule.days.empty)


def _adds(rule: Rule, earlier: list[Rule], typed: bool) -> bool:
    """Whether a rule adds to earlier ones. By the syntax "," adds and ";" replaces, but people use either for both."""
    if typed and not rule.days.weekdays:  # "Daily 9-22, holidays 12-16"
        return any(one.days == rule.days for one in earlier)
    same_days = [one for one in earlier if one.days.weekdays & rule.days.weekdays and not one.closes]
    if any(new.overlaps(old) for one in same_days for old in one.periods for new in rule.periods):
        return rule.adds and not typed  # "Daily 9-22, Sun 12-20" corrects Sunday.
    if all(period.ends_a_night for period in rule.periods):  # "Mo-Sa 11:00-24:00; Sa-Su 00:00-02:00"
        return True
    # Nobody writes "Mo-Fr 11:00-14:00; Mo-Sa 17:00-22:00" to have the lunch struck out.
    return rule.adds or any(
        one.days.weekdays <= rule.days.weekdays and one.days.dates == rule.days.dates for one in same_days
    )


def _clause(clause: str, typed: bool) -> Iterator[tuple[Days, tuple[Period, ...]]]:
    """Pair each run of days with the hours that stand beside it."""
    runs: list[list[Token]] = []
    for token in _TOKEN.finditer(clause):
        if not runs or "hours" in (token.lastgroup, runs[-1][0].lastgroup):
            runs.append([])
        runs[-1].append(token)
    first = True
    while runs:
        run = runs.pop(0)
        next_is_hours = bool(runs) and runs[0][0].lastgroup == "hours"
        if run[0].lastgroup != "hours":
            if typed and not runs:
                raise ValueError(clause)
            days, hours = run, runs.pop(0)[0][0] if runs else "unknown"
        elif runs and not next_is_hours and (len(runs) == 1 or not _comma_between(run[0], runs[0][0])):
            days, hours = runs.pop(0), run[0][0]
        elif first or re.fullmatch(r"\d.* off", run[0][0]):
            days, hours = [], run[0][0]
        else:
            raise ValueError(clause)
        first = False
        # By the syntax a comment with no "open" before it, such as "by appointment", means unknown.
        status = CLOSED if "off" in hours else UNKNOWN if "unknown" in hours or '"' in hours else OPEN
        periods = tuple(_read_times(hours, typed, status)) or (SHUT_ALL_DAY if status == CLOSED else UNKNOWN_ALL_DAY)
        # Dates narrow the weekdays beside them ("Jul Su"), but not across a comma ("Dec 25, Su").
        selectors = [days[:1]]
        for before, token in pairwise(days):
            if (before.lastgroup == "dates") != (token.lastgroup == "dates") and _comma_between(before, token):
                selectors.append([])
            selectors[-1].append(token)
        yield from ((_days(selector), periods) for selector in selectors)


def _comma_between(one: Token, other: Token) -> bool:
    return "," in one.string[one.end() : other.start()]


def _days(tokens: list[Token]) -> Days:
    named = defaultdict(list)
    for token in tokens:
        named[token.lastgroup].append(token[0])
    if named["other"]:
        raise ValueError(named["other"])
    only_dates = len(named["dates"]) == len(tokens)
    return Days(
        weekdays=WEEK if only_dates else frozenset(day for text in named["weekdays"] for day in _weekdays(text)),
        dates=_date_selector(",".join(named["dates"]).replace(",week", " week", 1)) if named["dates"] else "",
        monthly=tuple(map(_date_selector, named["monthly"])),
        # School holidays are unknown, so the hours of term time stand.
        holidays="ph" in named["holiday"],
    )


def _date_selector(text: str) -> str:
    selector = re.sub(r"\b(?!easter|week|day)[a-z]", lambda letter: letter[0].upper(), text)
    if not validate(selector):
        raise ValueError(selector)
    return selector


def _weekdays(text: str) -> list[int]:
    ends = [
        [name.startswith(word.removesuffix("s")) for name in DAY_NAMES].index(True) for word in re.findall(r"\w+", text)
    ]
    return [(ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1)]


def _read_times(text: str, typed: bool, status: int) -> list[Period]:
    """The ranges in "11:30-14:00, 5-10pm", or ValueError. "5:00" is the morning on a map, but afternoon if typed."""
    periods: list[Period] = []
    for *parts, plus in re.findall(_RANGE, text):
        opening, closing = Time(*parts[:3]), Time(*parts[3:])
        # Nobody opens at "5" in the morning, and a second sitting follows the first.
        earliest = periods[-1].end if periods else 6 * 60
        if not closing.hour:
            is_literal = opening.minutes and not (typed or opening.half)
            start = _as_written(opening) if is_literal else _start(opening, earliest)
            if not is_literal:
                _refuse_if_breakfast_or_dinner(opening, start)
            periods.append(Period(start % DAY, DAY, status, open_ended=True))
            continue
        if _on_a_24_hour_clock(opening, closing, typed):
            start = _as_written(opening, last_hour=24)
            end = _next(_as_written(closing), start)
        else:
            start, end = _likeliest(opening, closing, earliest)
        periods.append(Period(start, end, status, open_ended=bool(plus)))
    return periods


def _on_a_24_hour_clock(opening: Time, closing: Time, typed: bool) -> bool:
    if opening.half or closing.half or not (opening.minutes and closing.minutes):
        return False
    if typed and 1 in (len(opening.hour), len(closing.hour)):
        return False
    # Both "11:30-9:30" and "11:00-10:00" are valid as they stand, but end in the evening.
    return closing.hour.startswith("0") or not 7 * 60 <= _as_written(closing) <= _as_written(opening) < 13 * 60


def _likeliest(opening: Time, closing: Time, earliest: int) -> tuple[int, int]:
    """The start and end of a range that leaves morning or afternoon open, such as "11-3" or "6-10pm"."""
    start, ends = _start(opening, earliest), _readings(closing)
    if closing.half == "p" and not opening.half and start + _NOON + 120 < ends[0]:  # "6-10pm"
        start += _NOON
    end = min(_next(minute, start) for minute in ends)
    if end < _NOON and len(ends) == 2:  # "9-10" is a long day.
        _refuse_if_breakfast_or_dinner(opening, start)
        end += _NOON
    return start, end


def _refuse_if_breakfast_or_dinner(opening: Time, start: int) -> None:
    if start < 8 * 60 and len(_readings(opening)) == 2:
        raise ValueError("Such as 6-10 or 6 till late, which may be either or both.")


def _start(opening: Time, earliest: int) -> int:
    return min(_readings(opening), key=lambda minute: (minute < earliest, minute))


def _next(minute: int, after: int) -> int:
    """When the clock next shows `minute`."""
    return after + (minute - after - 1) % DAY + 1


def _as_written(time: Time, last_hour: int = 48) -> int:
    if int(time.hour) > last_hour:
        raise ValueError(time.hour)
    return int(time.hour) * 60 + int(time.minutes or 0)


def _readings(time: Time) -> list[int]:
    """The minutes after midnight that a time may mean: two for a bare "7", one for "07", "19" or "7pm"."""
    minutes = _as_written(time, last_hour=24)
    if (time.hour.startswith("0") and not time.half) or int(time.hour) > 12:
        return [minutes % DAY]
    return [minutes % _NOON + shift for shift, half in ((0, "a"), (_NOON, "p")) if time.half in ("", half)]
