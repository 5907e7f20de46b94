"""Meal times, as people type them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple

from core.requests.days import MONTH, TOMORROW, WEEKDAY, Day, in_step, monthly, read_named_days, week_of, weeks_later
from core.requests.people import ON_A_DIET
from core.requests.reading import ParsedRequest, Setting
from core.requests.request import Meal, Topic, Wish, meal_at
from core.requests.sentence import TAKEN, Sentence, compiled

FARTHEST_AHEAD = timedelta(days=366)
_UNLIKELY_AHEAD = timedelta(days=330)
"""Such a date may be one that has just gone."""
DINNER_TIME = time(19)
_MEAL_LASTS = timedelta(hours=2)
"""For so long after its usual time, a meal that is named is the present one, and starts in half an hour."""
_LUNCH_TIME = time(12, 30)
_BRUNCH_TIME = time(11)
_AFTER_WORK = time(17, 30)
_MEAL_HOURS = {_LUNCH_TIME: range(11, 16), DINNER_TIME: range(16, 23)}
MIDNIGHT = time(0)
NOON = time(12)
_TONIGHT = r"toni(?:gh?t|te|ht)|2ni(?:ght|te)|tn"
_PARTS_OF_DAY = {
    "after work": _AFTER_WORK,
    "late(?: at)?[ -]night|late tonight": time(22),
    "early (?:dinner|evening)": time(18),
    "late lunch": time(14),
    "late (?:dinner|supper|evening)": time(21),
    "breakfast|brekk?(?:ie|y)|bfast|morning": time(8, 30),
    "brunch": _BRUNCH_TIME,
    "noon|mid-?day": NOON,
    "lunch(?: ?time|es)?": _LUNCH_TIME,
    "afternoon|arvo": time(15),
    f"dinner(?: ?time|s)?|din(?:[ -]?din)?s|dindin|supper|evening|eve|night|nite|{_TONIGHT}": DINNER_TIME,
    "midnight": MIDNIGHT,
}
_OTHER_WORDS = r"today|now|rn|asap|week(?:end)?|half|quarter|five|six|seven|eight|nine|ten|twenty|thirty|\d\S*"
TIME_WORD = "|".join([WEEKDAY, TOMORROW, MONTH, *_PARTS_OF_DAY, _OTHER_WORDS])
_ISO = r"20\d\d-\d\d-\d\dt\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:\d\d)?"
_LENGTH = (
    r"(?:\d{1,3}(?:\.\d)?|half an?|an?|a couple(?: of)?) ?(?:h|hrs?|hours?|m|mins?|minutes?|seconds?)(?: and a half)?"
)
_DELAY = rf"{_LENGTH}(?:,? ?(?:and )?{_LENGTH}){{0,2}}"
_FROM_NOW = (
    rf"in (?:about |around |like |~)?{_DELAY}(?: from now)?(?! (?:walk|driv))|{_DELAY} from now"
    r"|in (?:5|10|15|20|30|40|45)(?= ?(?:$|[,;?!]))"
)
_CLOCK = (
    r"(?P<between>between )?(?<![\d:])(?<!\d[.,])"
    r"(?:(?P<offset>half(?: past)?|(?:a )?quarter (?:past|after|to)|(?:5|10|20|25) past|(?:20|25) to) )?"
    r"(?P<hour>\d\d?)(?:(?:[:.h]?| (?=00|15|30|45|\d\d ?[ap]m))(?P<minute>[0-5]\d)(?::\d\d)?)?"
    r"(?: ?(?P<half>[ap])(?:\.?\s?m\b\.?)|(?P<letter>[aph])| ?o'? ?clock)?(?: ?-?ish)?"
    r"(?: ?(?(between)and|(?:-|to|till?|until)) ?(?P<until>\d\d?)(?:[:.](?P<until_minute>\d\d))?"
    r"(?: ?(?P<until_half>[ap])m)?)?"
    r"(?![:.,]\d)"
)
_AT = r"(?:not|no) (?:before|earlier than)|at|@|around|about|from|after|by|say|klo|~"
_NOT = r"(?:not|except|instead of|any day but|can'?t do)(?: on| at| for)?"
_AFTER_HOUR = r"$|[,.;!?)/]|or|on|at|in|for|near|with|and|but|not|some\w+|any\w+|please|pls|then|if|maybe|works|sharp"
_OTHER_EVENT = r"(?:meeting|call|class|film|movie|gig|train|flight|back|home|leave)(?: is| starts)? (?:at|by|before)"
_SUM_OR_PARTY = rf"[1-4](?!15|30|45)\d\d|[2-5] for dinner|[3-9] for lunch|{ON_A_DIET}"
"""Without an "at", "150", "4 for lunch" and "2 veggie" may well be no time."""
_BEFOREHAND = (
    r"(?:drinks?|pints?|pub|meet) (?:at|from) [\d:.]+ ?(?:[ap]m)?,?"
    r" (?:and )?(?:then )?(?=(?:dinner|eat|food|lunch) at \d)"
)
_MORNING_FOOD = r"(?:bagel|coffee|pancake|waffle|do(?:ugh)?nut|croissant|egg|fry[ -]up)s?"
_STARTING = r"from|(?:starting|beginning)(?: on| from)?|as of"


class _Part(NamedTuple):
    """Words for a part of the day, with its usual meal time."""

    start: int
    end: int
    usual: time
    today: bool
    is_dinner: bool
    """Dinner at one is in the afternoon, unlike one at night."""


class _Clock(NamedTuple):
    """A time of day as it is written. Of a range, only the start counts."""

    start: int
    end: int
    written: re.Match[str]


_Piece = Day | _Part | _Clock


@dataclass
class _Option:
    """One of the alternatives in "fri 7 or sat lunch"."""

    day: Day | None = None
    part: _Part | None = None
    clock: _Clock | None = None


def read_moments(sentence: Sentence, setting: Setting, found: ParsedRequest) -> None:
    """Read the times that need no day: Discord's timestamps, ISO times and delays such as "in 20 min"."""
    now = setting.now
    sentence.take_all(_BEFOREHAND)
    moments = [datetime.fromtimestamp(int(match[1]), UTC) for match in sentence.take_all(r"<t:(\d{1,10})(?::[a-z])?>")]
    for match in sentence.find(_ISO):
        with suppress(ValueError):
            moment = datetime.fromisoformat(match[0].upper())
            moments.append(_after(moment.replace(tzinfo=moment.tzinfo or now.tzinfo), timedelta()))
            sentence.take_match(match)
    moments += [_after(now, _delay(match[0])) for match in sentence.take_all(_FROM_NOW)]
    for match in (
        sentence.take_all(rf"({_DELAY}|(?:\d\d?|a) (?:day|week)s?) (later|earlier|sooner)")
        if setting.instead_of
        else ()
    ):
        shift = _delay(match[1]) if match[2] == "later" else -_delay(match[1])
        moments += [(at + shift).replace(tzinfo=now.tzinfo) for at in setting.instead_of]
    for moment in moments:
        _keep(moment.astimezone(now.tzinfo).replace(second=0, microsecond=0), sentence.text, now, found)


def read_times(sentence: Sentence, setting: Setting, dates: list[Day], found: ParsedRequest) -> None:
    """Read the days and hours. It runs after the other readers, so that a number that stands alone is an hour."""
    now = setting.now
    named = [weeks_later(sentence, day) for day in read_named_days(sentence, now.date())]
    for at, day in enumerate(named):  # In "this Friday or next Friday" they are two days.
        if day.lead == "next" and any(one.dates == day.dates and one.lead != "next" for one in named):
            named[at] = day._replace(dates=[one + timedelta(weeks=1) for one in day.dates])
    days = _from_start(sentence, [*dates, *named])
    if (found.every_weeks or 0) > 1 and setting.instead_of and days == named:
        days = [in_step(day, setting.instead_of[0].date(), found.every_weeks or 0, now.date()) for day in days]
    if found.week_of_month:
        days = [monthly(day, found.week_of_month, now.date()) for day in days]
    parts = [
        _Part(*match.span(), usual, bool(re.search(f"this|{_TONIGHT}", match[0])), match[0].startswith("dinner"))
        for words, usual in _PARTS_OF_DAY.items()
        for match in sentence.take_all(rf"(?:this |in the )?(?:{words})")
    ]
    clocks = list(_clocks(sentence))
    either_half = (
        r"(?:[6-9]|10)(?:[:.]\d\d)?" if compiled(_MORNING_FOOD).search(sentence.text.lower()) else r"10[:.]\d\d"
    )
    if not (parts or setting.instead_of) and any(
        re.fullmatch(f"{either_half}(?:.?ish|.?-.*\\d)?", one.written[0]) for one in clocks
    ):
        found.doubts.append("Is that in the morning or in the evening?")
    pieces: list[_Piece] = sorted([*days, *parts, *clocks], key=lambda piece: piece.start)
    for match in sentence.take_all(r"(?:around|about) (1[1-9]|2[0-3])"):
        found.doubts.append(f"Does “{match[1]}” mean {match[1]}:00 or {match[1]} a head? I left it out.")
    pieces = _without_refused(sentence, pieces, found)
    names_only_a_meal = all(isinstance(piece, _Part) for piece in pieces)
    if names_only_a_meal and not found.times and sentence.take_all(r"(?:right )?now|rn|asap|right away|straight away"):
        _keep(now, "now", now, found)
    if pieces and not (found.times and names_only_a_meal):
        typed = sentence.typed(pieces[0].start, pieces[-1].end)
        for option in _options(sentence, pieces, found):
            moments = list(_moments(option, setting))
            if moments and option.clock and (written := option.clock.written)["until"]:
                end = int(written["until"]) * 60 + int(written["until_minute"] or 0)
                found.leeway_minutes = (end - moments[0].hour * 60 - moments[0].minute) % (12 * 60)
            for moment in [moment for moment in moments if moment >= now] or moments:
                _keep(moment, typed, now, found)
                if option.part and option.part.usual == _BRUNCH_TIME and meal_at(moment) is not Meal.BRUNCH:
                    found.add(Wish(Topic.BRUNCH, "brunch"))


def _from_start(sentence: Sentence, days: list[Day]) -> list[Day]:
    """The days, with weekdays counted from a starting date if there is one, as in "mon-fri from 18 Jan"."""
    dated, weekdays = [day for day in days if not day.weekly], [day for day in days if day.weekly]
    if not (weekdays and len(dated) == 1 and dated[0].dates and sentence.take_before(dated[0].start, _STARTING)):
        return days
    week = {day.weekday(): day for day in (dated[0].dates[0] + timedelta(days=ahead) for ahead in range(7))}
    return [day._replace(dates=sorted(week[one.weekday()] for one in day.dates)) for day in weekdays]


def _without_refused(sentence: Sentence, pieces: list[_Piece], found: ParsedRequest) -> list[_Piece]:
    """The pieces less those refused, as in "this weekend, not sunday". A refusal that narrows nothing is unread."""
    refused: list[_Piece] = []
    for piece in pieces:
        link = sentence.left[refused[-1].end : piece.start].strip() if refused else ""
        narrows = isinstance(piece, Day) and piece.weekly and pieces[0] not in refused
        if sentence.take_before(piece.start, _NOT) or link in ("or", "nor", "/") or (link == "and" and narrows):
            refused.append(piece)
        elif link == "," and narrows:
            found.doubts.append(f"Is “{sentence.typed(piece.start, piece.end)}” ruled out too?")
    wanted = [piece for piece in pieces if piece not in refused]
    for piece in refused:
        is_read = False
        # A regular can lose a weekday, but not one date.
        if isinstance(piece, Day) and (not found.is_regular or (piece.weekly and not piece.lead)):
            for at, day in enumerate(wanted):
                if isinstance(day, Day) and (left := day.without(piece)):
                    wanted[at], is_read = day._replace(dates=left), True
        if not is_read:
            found.unread.append(f"not {sentence.typed(piece.start, piece.end)}")
    return wanted


def usual_time(setting: Setting) -> datetime:
    """The time of a meal for which none is named."""
    return next(_moments(_Option(), setting)).replace(tzinfo=None)


def _keep(moment: datetime, typed: str, now: datetime, found: ParsedRequest) -> None:
    found.times = sorted({*found.times, moment.replace(tzinfo=None)})
    if not now <= moment <= now + FARTHEST_AHEAD:
        found.problem = f"“{typed}” has passed or is over a year away. Give a time that is still to come."
    elif moment > now + _UNLIKELY_AHEAD and str(moment.year) not in typed:
        found.doubts.append(f"Is “{typed}” in {moment.year}?")


def _after(moment: datetime, delay: timedelta) -> datetime:
    """Count in UTC, which also moves a time that a clock change skips to one that exists."""
    return (moment.astimezone(UTC) + delay).astimezone(moment.tzinfo)


def _delay(text: str) -> timedelta:
    """Add up lengths of time such as "an hour and a half". A number with no unit is in minutes."""
    seconds = 0.0
    for count, unit, half in re.findall(
        r"([\d.]+|half|couple|\ban?\b)(?:\s+(?:an?|of)\b)?\s*(w|d|h|m|s|$)[a-z]*(\s+and a half)?", text
    ):
        amount = {"half": 0.5, "couple": 2, "a": 1, "an": 1}.get(count) or float(count)
        seconds += (amount + 0.5 if half else amount) * {"w": 604800, "d": 86400, "h": 3600, "s": 1}.get(unit, 60)
    return timedelta(seconds=seconds)


def _clocks(sentence: Sentence) -> Iterator[_Clock]:
    for match in sentence.find(_CLOCK):
        if (int(match["hour"]) < 24 or match[0] == "24:00") and _is_meal_time(sentence, match):
            sentence.take_match(match)
            sentence.take_before(match.start(), _AT)
            yield _Clock(*match.span(), match)


def _is_meal_time(sentence: Sentence, clock: re.Match[str]) -> bool:
    """Whether a number is surely the meal's time, as those in "2 vegans", "around 20" and "meeting at 2" are not."""
    if sentence.before(clock.start(), _OTHER_EVENT):
        return False
    if not re.fullmatch(r"[\d-]+", clock[0]):
        return True
    if compiled(_SUM_OR_PARTY).match(f"{clock[0]} {sentence.text[clock.end() :].lower()}"):
        return bool(sentence.before(clock.start(), "at|@"))
    if re.search(rf"(?i)\b(?:(?:{MONTH}) \d\d?|\d+(?:st|nd|rd|th)) or $", sentence.text[: clock.start()]):
        return False  # "Feb 15 or 16" names two days.
    around = f"{sentence.text[: clock.start()]}#{sentence.text[clock.end() :]}".lower()
    is_before_wish = int(clock["hour"]) > 5 and sentence.left[clock.end() :].lstrip().startswith(TAKEN)
    no_count = "" if is_before_wish else r"(?! \w\w\w+s\b)"  # In "fri 7 burgers", the 7 is the hour.
    hints = rf"(?:at|@|klo) ?#|(?:or|{TIME_WORD})[,.]? ?#{no_count}|# (?:on )?(?!\d)(?:{TIME_WORD})"
    if int(clock["hour"]) <= 10 and sentence.before(clock.start(), rf"^|[{TAKEN},;]|{_AT}"):
        hints += rf"|# ?(?:{_AFTER_HOUR})"
    return bool(compiled(hints).search(around))


def _options(sentence: Sentence, pieces: list[_Piece], found: ParsedRequest) -> list[_Option]:
    options, end = [_Option()], 0
    for piece in pieces:
        last, slot = options[-1], {Day: "day", _Part: "part", _Clock: "clock"}[type(piece)]
        either = end and re.search(r"\bor\b|/", sentence.left[end : piece.start])
        end, earlier = piece.end, getattr(last, slot)
        if not either and isinstance(piece, Day) and earlier in pieces and earlier.weekly != piece.weekly:
            last.day = _agreed(sentence, earlier, piece, found)
        elif not either and isinstance(piece, _Part) and last.part:
            last.part = min(last.part, piece, key=lambda part: (part.usual == DINNER_TIME, part.usual))
            last.part = last.part._replace(today=piece.today or earlier.today)
            if DINNER_TIME in (piece.usual, earlier.usual) and MIDNIGHT < last.part.usual <= _LUNCH_TIME:
                found.doubts.append(f"Which meal is “{sentence.typed(earlier.start, piece.end)}”?")
        elif either or earlier:
            options.append(_Option(**{slot: piece}))  # type: ignore[arg-type]
            if not either and slot == "clock":
                found.doubts.append(f"Is “{sentence.typed(earlier.start, piece.end)}” a choice of times?")
        else:
            setattr(last, slot, piece)
    _share_week(pieces, options, found)
    # "Fri or sat at 7" shares its hour, and "fri 7 or 8" its day.
    for option, other in [*zip(options[1:], options, strict=False), *zip(options[-2::-1], options[::-1], strict=False)]:
        if not (option.part and option.part.today):
            option.day = option.day or other.day
        if not option.part and not option.clock:
            option.part, option.clock = other.part, other.clock
    return options


def _share_week(pieces: list[_Piece], options: list[_Option], found: ParsedRequest) -> None:
    """Move each weekday to the week that was named with another, as in "tue or thu next week"."""
    days = [option.day for option in options]
    weeks = [one for one in pieces if isinstance(one, Day) and one.dates[1:] and not one.weekly and one not in days]
    if len(weeks) != 1:
        return
    week = week_of(weeks[0].dates[0])
    for option in options:
        if (day := option.day) and day.weekly and day.lead != "this":
            option.day = day._replace(dates=[max(one, week[one.weekday()]) for one in day.dates])
    if (dates := [option.day.dates for option in options if option.day]) != sorted(dates):
        found.doubts.append("Which of those days are in that week?")
        for option, day in zip(options, days, strict=True):
            option.day = day


def _agreed(sentence: Sentence, one: Day, other: Day, found: ParsedRequest) -> Day:
    """The day that a weekday and a date name together. If they differ, the date stands, with a doubt."""
    named, dated = (one, other) if one.weekly else (other, one)
    weekdays = {day.weekday() for day in named.dates}
    agreed = [day for day in dated.dates if day.weekday() in weekdays]
    if dated.dates and not agreed:
        typed = sentence.typed(one.start, other.end)
        found.doubts.append(f"“{typed}” names two days, since that date is a {dated.dates[0]:%A}. I took the date.")
    return Day(one.start, other.end, agreed or dated.dates)


def _moments(option: _Option, setting: Setting) -> Iterator[datetime]:
    now, today, usual = setting.now, setting.now.date(), option.part.usual if option.part else None
    clock = _unstated_clock(usual, setting)
    if option.clock:  # Where a morning meal is being moved, "10:30" is in the morning too.
        is_morning = clock < NOON and option.clock.written["minute"]
        nearest_to = _AFTER_WORK if option.part and option.part.is_dinner and not option.part.today else usual
        clock = _time_of(option.clock.written, clock if is_morning else nearest_to)
    said_today = bool(option.part and option.part.today)
    unnamed = [today] if said_today else [max(at.date(), today) for at in setting.instead_of] or [today]
    # The small hours of "Friday night" fall on Saturday.
    overnight = timedelta(days=clock.hour < 5 and usual in (DINNER_TIME, MIDNIGHT))
    for day in option.day.dates if option.day else unnamed:
        moment, weekly = datetime.combine(day + overnight, clock, now.tzinfo), bool(option.day and option.day.weekly)
        if moment < now and day == today and not weekly:
            vague = not option.clock and DINNER_TIME in (clock, usual)
            if not option.clock and usual not in (NOON, MIDNIGHT) and now - moment < _MEAL_LASTS:
                moment = _after(now, timedelta(minutes=30 + -now.minute % 15))
            elif vague and (said_today or option.day):
                moment = now
        if moment < now and (weekly or not (option.day or said_today)):
            moment += timedelta(days=7 if weekly else 1)
        yield _after(moment, timedelta())


def _unstated_clock(usual: time | None, setting: Setting) -> time:
    """The time of day when no hour is given. `usual` is that of the part of the day which was named."""
    own = setting.usual_time
    if usual is None:
        return setting.instead_of[0].time() if setting.instead_of else own or DINNER_TIME
    return own if own and own.hour in _MEAL_HOURS.get(usual, ()) else usual


def _time_of(written: re.Match[str], usual: time | None) -> time:
    hour, half, offset = int(written["hour"]), written["half"] or written["letter"], (written["offset"] or "").split()
    if not half and hour <= int(written["until"] or 0) < 12:  # "8-9am"
        half = written["until_half"]
    if half in ("a", "p") and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    elif not half and 1 <= hour <= 12 and not written["hour"].startswith("0"):
        # The nearer to the meal that is named. With none, 1 to 10 are after noon.
        middle = 16.5 if usual is None else 21 if usual == DINNER_TIME else usual.hour
        hour = min(hour + 12, hour, key=lambda at: min((at - middle) % 24, (middle - at) % 24))
    minutes = int(written["minute"] or 0)
    if offset:
        size = 30 if "half" in offset else 15 if "quarter" in offset else int(offset[0])
        minutes += -size if "to" in offset else size
    return time(*divmod((hour * 60 + minutes) % (24 * 60), 60))
