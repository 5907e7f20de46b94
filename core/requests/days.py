"""Days, as people type them: dates, weekdays and words such as "tomorrow"."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta
from dateutil.rrule import MONTHLY, rrule
from dateutil.rrule import weekday as dateutil_weekday

from core.requests.reading import ParsedRequest, Setting
from core.requests.sentence import Sentence

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_FIRST = frozenset({"US", "CA", "PH", "PR", "GU", "CN", "JP", "KR", "TW", "HU"})
WEEKDAY = r"(?:mon|tues?|wed(?:s|n?e?n?s)?|th(?:u|ur|urs)|fri|sat(?:[eu]r?)?|sun)(?:day'?s?|dya|dy|da?)?"
TOMORROW = r"(?:to?m+[oa]r+ow?|tom+or+w|tmrw?|tmw|tmro|tomo[zr]?|2mor+ow?)'?s?"
MONTH = (
    r"jan(?:uary)?|feb(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?"
)
_THROUGH = r" ?(?:-|to|thru|through|till?|until) ?"
_TH = "(?:st|nd|rd|th)"
_NO_CLOCK = r"(?![:.]\d| ?[ap]\.?m\b)"
_NO_STREET = r"(?! (?:st|street|ave|avenue|floor|district|arr\w*)\b)"
_YEAR = r"(?:,? (?P<year>20[1-9]\d))?"
_DATES = (
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    rf"(?<![:.\d])(?P<day>\d\d?)(?:{_TH}|\.)? ?(?:of )?(?P<month>{MONTH})(?!\.? (?:the )?\d\d?{_TH}){_YEAR}",
    rf"(?P<month>{MONTH})\.? ?(?:the )?(?P<day>\d\d?){_TH}?{_NO_CLOCK}{_YEAR}",
)
_NUMERIC = rf"(?<![\d.:])(?!24/7)(\d\d?)(?:/(\d\d?)(?:/(\d{{4}}|\d\d))?|\.(\d\d?)\.(\d{{4}}|\d\d)?){_NO_CLOCK}"
_NAMED_WEEKDAYS = rf"(?:(next|this coming|this) )?({WEEKDAY})(?:{_THROUGH}({WEEKDAY}))?( week(?! after)| after next)?"
_WEEKS = r"(?:this |next |the )?(?:week-?end|wknd)(?: after next)?|(?P<whole>(?:this|next) week|week after next)"
_WEEKS_ON = r"(?<!for\s)(?:(\d\d?) |a |^)(?:week|(fortnight))s?(?: on| from)?"
"""But not "for two weeks from Monday", or "pizza week on Friday"."""
_HABITUAL = rf"(?:mon|tues|wednes|thurs|fri|satur|sun|week|work|working )days|mon(?:day)?{_THROUGH}fri(?:day)?"
_DAILY = "every ?day|daily"
_MONTHLY = r"(?:of|in) (?:the|every|each) month|(?:every|each|once a) month|monthly"
_ONE_OFF = r"(?:next|this) week|any\w* ?(?:day|time)|some ?time|(?:not|can'?t do|is|are) \w+days|\w+days (?:is|are|or)"
"""Words beside which "mon-fri" or "fridays" may only say when somebody is free."""
_PERIODS = {"day": relativedelta(days=1), "week": relativedelta(weeks=1), "fortnight": relativedelta(weeks=2)}
_PERIODS |= {"month": relativedelta(months=1), "year": relativedelta(years=1)}
_PERIOD = rf"(\d{{1,3}}|an?) ({'|'.join(_PERIODS)})s?"
_DAY_OF_MONTH = rf"(?:the |(?<=(?:day|mon|tue|wed|thu|fri|sat|sun)\s))(0?[1-9]|[12]\d|3[01]){_TH}{_NO_STREET}"


class Day(NamedTuple):
    """Words that name a day, or several to choose from."""

    start: int
    end: int
    dates: list[date]
    weekly: bool = False
    """Whether it is a weekday, which means next week's once its time has passed."""
    lead: str = ""
    """A weekday's "this" or "next"."""

    def without(self, other: "Day") -> list[date]:
        """Return its dates less the other's. In "next week, not friday" the Friday is that week's."""
        if other.weekly and self.dates[1:] and self.start < other.start:
            return [day for day in self.dates if day.weekday() not in map(date.weekday, other.dates)]
        return [day for day in self.dates if day not in other.dates]


def read_rhythm(sentence: Sentence, found: ParsedRequest) -> None:
    """Read how a meal repeats: in one week of each month, or after so many weeks."""
    if any(sentence.find(_MONTHLY)):
        ordinals = sentence.take_all(rf"(?:every |each )?(?:the )?(?:([1-4]){_TH}|last)(?= (?:{WEEKDAY})\b)")
        sentence.take_all(_MONTHLY)
        found.week_of_month = int(ordinals[0][1] or -1) if ordinals else 1
        if len(ordinals) != 1 or len([*sentence.find(WEEKDAY)]) != 1:
            found.problem = "Say which day of the month, such as “first friday of the month”."
        return
    for match in sentence.take_all(r"every ([1-9]\d?)(?:nd|rd|th)? weeks?"):
        found.every_weeks = int(match[1])
    alternate = rf"(?:every (?:other|2{_TH})|alternat(?:e|ing))(?: weeks?|(?= (?:{WEEKDAY})\b))"
    if sentence.take_all(rf"{alternate}|fortnightly|every fortnight|bi-?weekly"):
        found.every_weeks = 2
    if sentence.take_all(rf"weekly|(?:every|each|once a) week|(?:every|each)(?= (?:{WEEKDAY}|(?:week|work)day)\b)"):
        found.every_weeks = found.every_weeks or 1
    if not found.every_weeks and any(sentence.find(f"{_HABITUAL}|{_DAILY}")):
        found.every_weeks = 1
        if any(sentence.find(f"{_ONE_OFF}|{_DAILY}")):
            found.doubts.append("Is this a regular meal, on all of these days?")


def read_dates(sentence: Sentence, setting: Setting, found: ParsedRequest) -> list[Day]:
    """The days that are written with numbers, which no other reader may then take for its own."""
    today, days = setting.now.date(), []
    for match in sentence.take_all(rf"(?:the )?(?:([1-5]){_TH}|last) ({WEEKDAY}) (?:in|of) ({MONTH})"):
        month, weekday = _MONTHS.index(match[3][:3]) + 1, dateutil_weekday(_weekday(match[2]), int(match[1] or -1))
        days.append(Day(*match.span(), [_first_from(today, bymonth=month, byweekday=weekday)]))
    for pattern in _DATES:
        for match in sentence.take_all(pattern):
            month = int(match["month"]) if match["month"].isdigit() else _MONTHS.index(match["month"][:3]) + 1
            days.append(Day(*match.span(), _on(today, month, int(match["day"]), match["year"])))
    for match in sentence.find(_NUMERIC):
        one, other, year = int(match[1]), int(match[2] or match[4]), match[3] or match[5]
        readings = [*_on(today, other, one, year), *_on(today, one, other, year)]
        if match[4] and not year and (other > 12 or sentence.before(match.start(), "at|@")):
            continue  # "at 7.10." ends a sentence.
        sentence.take_match(match)
        if match[2] and len(set(readings)) > 1 and (setting.is_abroad or not setting.country):
            found.doubts.append(f"In “{match[0]}”, which is the day and which the month?")
        days.append(Day(*match.span(), readings[-1:] if match[2] and setting.country in _MONTH_FIRST else readings[:1]))
    for match in sentence.take_all(rf"(?:in |(?=\w+ \w+ from (?:now|today))){_PERIOD}(?:'? time| from (?:now|today))?"):
        then = today + _PERIODS[match[2]] * (int(match[1]) if match[1].isdigit() else 1)
        # "Friday in two weeks" is the Friday of that week.
        is_whole_week = match[2] in ("week", "fortnight") and any(sentence.find(WEEKDAY))
        days.append(Day(*match.span(), week_of(then) if is_whole_week else [then]))
    days += [Day(*day.span(), [_first_from(today, bymonthday=int(day[1]))]) for day in sentence.take_all(_DAY_OF_MONTH)]
    for day in days:
        if not day.dates:
            found.problem = f"Which day? There is no “{sentence.typed(day.start, day.end)}”."
    return days


def read_named_days(sentence: Sentence, today: date) -> Iterator[Day]:
    for pattern, ahead in ((rf"(?:the )?day after {TOMORROW}", 2), (TOMORROW, 1), ("today|2day", 0)):
        yield from (Day(*match.span(), [today + timedelta(days=ahead)]) for match in sentence.take_all(pattern))
    for match in sentence.take_all(_NAMED_WEEKDAYS):
        start = today + timedelta(days=7 if match[4] else match[1] == "next")  # "Friday week" counts from today.
        first, last = _weekday(match[2]), _weekday(match[3] or match[2])
        dates = _next_of(range(first, first + (last - first) % 7 + 1), start)
        yield Day(*match.span(), dates, weekly=True, lead=(match[1] or "")[:4])
    for pattern, count in (("(?:week|work|working )days?", 5), (_DAILY, 7)):
        yield from (Day(*match.span(), _next_of(range(count), today), True) for match in sentence.take_all(pattern))
    for match in sentence.take_all(_WEEKS):
        weeks = 2 if "after" in match[0] else "next" in match[0]
        dates = week_of(today + timedelta(weeks=weeks))[0 if match["whole"] else 5 :]
        yield Day(*match.span(), [day for day in dates if day >= today])


def weeks_later(sentence: Sentence, day: Day) -> Day:
    """Return the day, moved on by any words before it such as "two weeks on" or "a fortnight from"."""
    if not (match := sentence.before(day.start, _WEEKS_ON)):
        return day
    sentence.take_match(match)
    later = timedelta(weeks=int(match[1] or 1) * (2 if match[2] else 1))
    return Day(match.start(), day.end, [one + later for one in day.dates])


def monthly(day: Day, week_of_month: int, today: date) -> Day:
    """Return the day as the next date on which its weekday falls in that week of a month."""
    if not day.dates:
        return day
    weekday = dateutil_weekday(day.dates[0].weekday(), week_of_month)
    start = max(day.dates[0], today + timedelta(days=1))
    return day._replace(dates=[_first_from(start, byweekday=weekday)])


def in_step(day: Day, earlier: date, every_weeks: int, today: date) -> Day:
    """Return a bare weekday in the weeks of the `earlier` meal, so that a new time does not swap a regular's weeks."""
    if day.lead or not day.weekly:
        return day
    dates = (week_of(earlier)[one.weekday()] for one in day.dates)
    return day._replace(dates=sorted(one + timedelta(weeks=every_weeks * (one < today)) for one in dates))


def week_of(day: date) -> list[date]:
    return _next_of(range(7), day - timedelta(days=day.weekday()))


def _next_of(weekdays: range, start: date) -> list[date]:
    return sorted(start + timedelta(days=(weekday - start.weekday()) % 7) for weekday in weekdays)


def _first_from(start: date, **rule: Any) -> date:
    """The first date from `start` on that meets a monthly `rrule`."""
    return rrule(MONTHLY, start, **rule)[0].date()


def _weekday(word: str) -> int:
    return _WEEKDAYS.index(word[:3])


def _on(today: date, month: int, day: int, year: str | None = None) -> list[date]:
    """That date, or without a year the next such; nothing if there is none."""
    if year and len(year) == 2:
        year = f"20{year}"
    for candidate in [int(year)] if year else [today.year, today.year + 1]:
        with suppress(ValueError):
            if 1900 < candidate < 9000 and (year or date(candidate, month, day) >= today):
                return [date(candidate, month, day)]
    return []
