"""Opening hours as people type them, such as "Mon-Fri 11am-10pm, Sat 12-23"."""

import re
from itertools import groupby

from core.hours.rules import DAY, MAX_LENGTH, clock, parse

Times = list[tuple[int, int]]

_NOON = DAY // 2
_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_REWORDINGS = {
    r"[–—−~]|\b(?:to|through|thru|until|till?)\b": "-",
    r"\b(?:daily|every ?day|all week|7 days(?: a week)?)\b": "mo-su",
    r"\bweekdays?\b": "mo-fr",
    r"\bweekends?\b": "sa-su",
    r"\bweds\b": "we",
    r"\bm ?- ?f\b": "mo-fr",
    r"\b24/7\b|\balways\b": "mo-su 00:00-24:00",
    r"\b24 ?(?:hours|hrs)\b|\ball day\b": "00:00-24:00",
    r"(?:12 )?\b(?:noon|midday)\b": "12pm",
    r"(?:12 )?\bmidnight\b": "12am",
    r"\b([ap])\.m\b": r"\1m",
    r"\b(?:open|from|on|and|lunch|dinner)\b": " ",
}
_DAY_NAME = r"(?:mo|tu|we|th|fr|sa|su)[a-z]*"
_TIME = r"(\d\d?)(?:[:.h]?([0-5]\d))? ?(?:([ap])m?\b|h\b)?"
_TOKEN = re.compile(
    rf"(?P<times>{_TIME}\.? ?- ?{_TIME})|(?P<days>{_DAY_NAME}(?:\.? ?- ?{_DAY_NAME})?)"
    r"|(?P<closed>closed|off)|(?P<other>\w)"
)


def read_hours(text: str) -> str | None:
    """The hours in OpenStreetMap's syntax, or None if any part is not understood."""
    text = " ".join(text.split())
    if len(text) > MAX_LENGTH:
        return None
    as_it_stands = text if re.search(r"\d:\d\d|24/7", text) and parse(text) else None
    if as_it_stands and not _on_a_twelve_hour_clock(text):
        return text
    words = text.lower()
    for pattern, replacement in _REWORDINGS.items():
        words = re.sub(pattern, replacement, words)
    try:
        return _written(_week(" ".join(words.split()))) or None
    except ValueError:
        return as_it_stands


def _on_a_twelve_hour_clock(text: str) -> bool:
    """Both "11:30-9:30" and "11:00-10:00" are valid as they stand, but end in the evening."""
    ranges = re.findall(r"(1[0-2]:\d\d) ?- ?(1[0-2]:\d\d)", text)
    return bool(re.search(r"\b\d:", text)) or any(closing <= opening for opening, closing in ranges)


def _week(words: str) -> list[Times]:
    week: list[Times] = [[] for _ in _WEEK]
    for days, times in _rules(words):
        for day in days:
            # "Daily 9-22, Sun 12-20" corrects Sunday, while "daily 17-22, Sun 11-14" adds a lunch.
            clash = any(start < old_end and old_start < end for start, end in times for old_start, old_end in week[day])
            week[day] = times if clash or not times else sorted(week[day] + times)
    return week


def _rules(words: str) -> list[tuple[list[int], Times]]:
    """Pair each run of days with the run of times, or the "closed", that stands beside it."""
    runs = [(kind, list(tokens)) for kind, tokens in groupby(_TOKEN.finditer(words), lambda token: token.lastgroup)]
    rules: list[tuple[list[int], Times]] = []
    while runs:
        pair = dict(runs[:2])
        if "other" in pair:
            raise ValueError(words)
        if "days" in pair and len(pair) == 2:
            rules.append(([day for token in pair["days"] for day in _days(token[0])], _times(pair.get("times", []))))
            del runs[:2]
        elif runs[0][0] == "times" and not rules:
            rules.append((list(range(7)), _times(runs.pop(0)[1])))
        else:
            raise ValueError(words)
    return rules


def _days(text: str) -> list[int]:
    ends = [
        [name.startswith(word.removesuffix("s")) for name in _WEEK].index(True) for word in re.findall(r"\w+", text)
    ]
    return [(ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1)]


def _times(tokens: list[re.Match[str]]) -> Times:
    times: Times = []
    for token in tokens:
        opening, closing = token.group(2, 3, 4), token.group(5, 6, 7)
        # Nobody opens at "5" in the morning, and a second sitting follows the first.
        earliest = times[-1][1] if times else 6 * 60
        start = min(_readings(*opening), key=lambda minute: (minute < earliest, minute))
        if closing[2] == "p" and not opening[2] and start + _NOON + 120 < _readings(*closing)[0]:  # "6-10pm"
            start += _NOON
        end = min(start + (minute - start - 1) % DAY + 1 for minute in _readings(*closing))
        if end < _NOON and len(_readings(*closing)) == 2:  # "9-10" is a long day.
            if start < 8 * 60 and len(_readings(*opening)) == 2:  # "6-10" may be breakfast, dinner or both.
                raise ValueError(token[0])
            end += _NOON
        times.append((start, end))
    return times


def _readings(hour: str, minute: str | None, half: str | None) -> list[int]:
    """The minutes after midnight that a time may mean: two for a bare "7", one for "07", "19" or "7pm"."""
    if int(hour) > 24:
        raise ValueError(hour)
    minutes = int(hour) * 60 + int(minute or 0)
    if (hour.startswith("0") and not half) or int(hour) > 12:
        return [minutes % DAY]
    return [minutes % _NOON + shift for shift, mark in ((0, "a"), (_NOON, "p")) if half in (None, mark)]


def _written(week: list[Times]) -> str:
    rules = []
    for times, run in groupby(range(7), week.__getitem__):
        first, *rest = (_WEEK[day][:2].title() for day in run)
        if times:
            ranges = ",".join(f"{clock(start)}-{clock(end)}" for start, end in times)
            rules.append(f"{'-'.join([first, *rest[-1:]])} {ranges}")
    # After ";" a day's rule would cut off the night before at midnight.
    overnight = any(end > DAY for times in week for _, end in times)
    return (", " if overnight else "; ").join(rules)
