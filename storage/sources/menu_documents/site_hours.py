"""Finding a week's opening hours among a page's lines, and telling them from any other times on it.

The lines become blocks of days and times. What a time such as "5-10" means is left to the reader of typed hours.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple

from anyascii import anyascii
from babel import Locale

from core.places.place import Place
from storage.sources.menu_documents.words import SITE_LISTS

DAY_KEYS = ("mo", "tu", "we", "th", "fr", "sa", "su")
Week = dict[int, str]
"""By weekday, such as "11:00-14:00, 18:00+", or nothing if it is closed. A day that is left out is unknown."""

# Any punctuation may stand for a space in a listed phrase.
_WORDS = {
    name: "|".join(sorted(re.split(r",\s+", listed.strip()), key=len, reverse=True)).replace(" ", r"\W+")
    for name, listed in SITE_LISTS["hours"].items()
}
_SIGNS = {language: set(listed.split(", ")) for language, listed in SITE_LISTS["language_signs"].items()}
_DAY_GROUPS = {"daily": range(7), "weekdays": range(5), "weekend": range(5, 7), "holidays": range(0)}
_TO = rf"(?:[-~]+|\b(?:{_WORDS['to']})\b)"
_CLOCK = (
    r"(?:(?:12 ?)?(?:noon|midday|midnight|minuit)"
    r"|[0-2]?\d(?:[:.h] ?[0-5]\d|,[03]0(?![:.]))?(?: ?[ap]\.? ?m\b\.?|[ap]\b)?)"
)
_UNIT = r"(?: ?(?:h|hs|hrs?|uhr|uur|u|horas|hod)\b\.?)"
_RANGE = (
    rf"(?<![\d$])(?<!\d[-.:])({_CLOCK}){_UNIT}? ?{_TO} ?({_CLOCK}|{_WORDS['late']})(?![\d%]|[-.:]\d){_UNIT}?"
    rf"|\b(?:{_WORDS['since']}) ((?>{_CLOCK}))(?:{_UNIT}|(?<=[m.])|(?<=\D\d\d)(?<! ..))(?!\.?{_UNIT}? ?{_TO} ?\w)"
    r"|\b24 ?(?:hours|hrs)"
)
_HAS_TIMES = re.compile(_RANGE)
_ASIDE = re.compile(rf"\b(?:{_WORDS['aside']}):?(?: at)? (?>{_CLOCK}){_UNIT}?(?! ?{_TO})")
_CLAUSE_END = re.compile(r"[|;()*\n]|(?<=[a-z]{4})[.!] |(?:(?<=[\dm])|(?<=uhr)|(?<=\dh)), ")
_MONTH = "(?:jan|feb|apr|may|aug|sept?|oct|nov|dec)"
_DATE = rf"\d\d?[./]\d\d?[./](?:\d|\B)|\d(?:th|st|nd|rd)? {_MONTH}\b|\b{_MONTH}\.? \d"
_NEARBY_LINES, _LONGEST_LINE = 9, 250
_FEWEST_DAYS = 3


class _Token(NamedTuple):
    """Days (D), hours (H) or "closed" (X), with the meal that they are given for."""

    kind: str
    text: str
    meal: str


class _Language:
    """The patterns for English together with one other language."""

    def __init__(self, code: str) -> None:
        self._days, months = {"m": 0, "w": 2, "f": 4}, {_DATE}
        for locale in (Locale("en"), Locale(code)):
            for context, width in product(("format", "stand-alone"), ("abbreviated", "short", "wide")):
                for day, name in locale.days[context][width].items():
                    name = anyascii(name).lower().strip(".").removesuffix("-feira")
                    self._days |= dict.fromkeys([name, name[:4], name[:5], f"{name}s" * (len(name) > 2) or name], day)
            months |= {anyascii(name).lower() for name in locale.months["format"]["wide"].values()} - {"may"}
        names = "|".join(sorted(self._days, key=len, reverse=True))
        known = "|".join([names, *_WORDS.values()])
        # "We" and "sun" are no days before an ordinary word.
        short = rf"(?:{names})(?!'|(?<=w)/| (?!(?:{known}|de|von|k?lo?)\b)[a-z])"
        day = rf"(?:(?=[a-z]{{4}})(?:{names})|{short})(?:\W?feiras?)?"
        day = rf"(?<![a-z'])(?:{day}|{'|'.join(_WORDS[group] for group in _DAY_GROUPS)})(?![a-z])\.?"
        self.tokens = re.compile(
            rf"(?P<H>(?:{_RANGE})(?:(?:[ ,/&+-]|\b(?:{_WORDS['also']}|de|von|dalle|das)\b)*(?:{_RANGE}))*)"
            rf"|\b(?:(?P<other>{_WORDS['other']}|{'|'.join(months)})|(?P<part>{_WORDS['part']})"
            rf"|(?P<bar>{_WORDS['bar']})|(?P<meal>{_WORDS['meal']})"
            rf"|(?P<X>{_WORDS['off']})|(?P<heading>{_WORDS['heading']}))(?![a-z])"
            rf"|(?P<D>{day}(?:(?:[ ,/&+]|{_TO}|\b(?:{_WORDS['also']})\b)*{day})*)|(?P<word>[a-z]+|\d+)"
        )

    def weekdays(self, text: str) -> set[int]:
        """The days in "tue-thu, sat". Beside those, "daily" adds none."""
        days, last, is_range = set[int](), None, False
        for word in re.findall(r"[a-z']+|-", re.sub(rf" {_TO} |~", "-", re.sub(r"\W?feiras?", "", text))):
            if word in self._days:
                day = self._days[word]
                first = last if is_range and last is not None else day
                days |= {(first + step) % 7 for step in range((day - first) % 7 + 1)}
                last = day
            is_range = word == "-"
        groups = [group for name, group in _DAY_GROUPS.items() if re.search(_WORDS[name], text)]
        return days.union(*(group for group in groups if len(group) < 7 or not days))


_language = lru_cache(_Language)


class SeveralTimetablesError(Exception):
    """The page gives different hours for one day, as it does for branches or seasons."""


def read_week(lines: Sequence[str], declared_language: str = "") -> Week:
    """Return the hours that the lines give, which may be none."""
    texts = [" ".join(anyascii(line).lower().split()) if len(line) < _LONGEST_LINE else "..." for line in lines]
    texts = "\n".join(texts).replace("\n-\n", "-").split("\n")  # A range's dash may be in a box of its own.
    timed = [at for at, text in enumerate(texts) if re.search(r"\d", text) and _HAS_TIMES.search(text)]
    if not timed:
        return {}
    near = {at + step for at in timed for step in range(-_NEARBY_LINES, _NEARBY_LINES)}
    words = set(re.findall("[a-z]+", " ".join(texts)))
    language = _language(max(_SIGNS, key=lambda code: len(_SIGNS[code] & words) + 0.5 * (code == declared_language)))
    nearby = "\n".join(text for at, text in enumerate(texts) if at in near)
    blocks = _blocks(_CLAUSE_END.split(_ASIDE.sub("", nearby)), language)
    mentioned = {
        day for block in blocks.values() for one in block if one.kind == "D" for day in language.weekdays(one.text)
    }

    # The restaurant's own hours come first, then those of its meals, then those of its kitchen or bar.
    for role in ("", "meal", "part", "bar"):
        week: Week = {}
        for found in (_week_of(block, language) for (kind, _), block in blocks.items() if kind == role):
            if any(week.get(day, hours) != hours for day, hours in found.items()):
                raise SeveralTimetablesError
            week |= found
        # Lunch alone says nothing of the evening.
        if week and (
            role != "meal" or len({one.meal for one in blocks["meal", 0]}) > 1 or re.search(r"-2|\+", str(week))
        ):
            return dict.fromkeys({*range(7)} - mentioned, "") | week
    return {}


def _blocks(clauses: Sequence[str], language: _Language) -> dict[tuple[str, int], list[_Token]]:
    """Group the tokens by what their heading says that they are for, and by where they stand."""
    blocks = defaultdict[tuple[str, int], list[_Token]](list)
    role, meal, number, idle = "", "", 0, 0
    for clause in filter(str.strip, clauses):
        found = [(match.lastgroup or "", match[0]) for match in language.tokens.finditer(clause)]
        named, words = dict(found), sum(kind == "word" for kind, _ in found)
        kinds = "".join(kind for kind, _ in found if kind in "DHX")
        is_timed = "H" in kinds or "X" in kinds
        own_role = next((kind for kind in ("other", "part", "bar") if kind in named), "")
        if not is_timed and re.fullmatch(_WORDS["holidays"], named.get("D", "")):
            own_role, kinds = "other", ""
        if not kinds or words > (12 if found[0][0] == "D" or (is_timed and "D" in kinds) else 3):
            kinds, idle = "", idle + 1
            if idle > 2 or re.search(r"\d{3}", clause):
                role, meal, number = "", "", number + 1
        if not is_timed and words <= 3 and (own_role or {"meal", "heading"} & named.keys()):
            number += own_role != role
            role, meal, idle = own_role, named.get("meal", ""), 0
        if not kinds:
            continue
        if "XH" in kinds:  # "Closed 3-5pm" is a pause.
            found = [(kind, "?" if kind == "H" else text) for kind, text in found]
        tokens, idle = [_Token(kind, text, named.get("meal", meal)) for kind, text in found if kind in "DHX"], 0
        if kinds[0] != "D" and kinds[-1] == "D":
            tokens.reverse()
        elif kinds.endswith("HXD"):
            tokens[-2:] = tokens[-1], tokens[-2]
        blocks[own_role or role, number] += tokens
    # Lunch and dinner may stand far apart.
    for key, tokens in list(blocks.items()):
        if not key[0] and all(one.meal for one in tokens if one.kind == "H"):
            blocks["meal", 0] += blocks.pop(key)
    return blocks


def _entries(tokens: list[_Token], language: _Language) -> Iterator[tuple[set[int], list[_Token]]]:
    """Pair each run of days with the hours that belong to it."""
    kinds = "".join(token.kind for token in tokens)
    half = len(tokens) // 2
    if re.fullmatch(rf"D{{{half}}}[HX]{{{half}}}", kinds):  # A column of days, and then one of hours.
        tokens = [*chain(*zip(tokens[:half], tokens[half:], strict=True))]
    elif kinds[0] == "H" and kinds[-1] == "D":
        tokens = tokens[::-1]
    elif re.fullmatch("H+(DX)+", kinds):  # "11-22, closed on Mondays"
        tokens = [_Token("D", "daily", ""), *tokens]
    for run in re.finditer("D[HX]+", "".join(token.kind for token in tokens)):
        days, *values = tokens[run.start() : run.end()]
        yield language.weekdays(days.text), [one for one in values if one.kind == "H"] or values


def _week_of(tokens: list[_Token], language: _Language) -> Week:
    """Return a block's hours, or none if they are too few or too brief to be a restaurant's."""
    entries = sorted(_entries(tokens, language), key=lambda entry: -len(entry[0]))
    if len({day for days, values in entries if values[0].kind == "H" for day in days}) < _FEWEST_DAYS:
        return {}
    by_meal = defaultdict[int, dict[str, str]](dict)
    for days, values in entries:
        for day in days:
            for kind, text, meal in values:
                hours, before = _times(text) if kind == "H" else "", by_meal[day].get(meal, "")
                is_exception = len(days) < 5 and len(entries[0][0]) == 7
                if kind == "X" and not meal:
                    by_meal[day].clear()
                elif kind == "X" and "" in by_meal[day]:  # "Closed on Sunday evening" does not say from when.
                    hours = "?"
                elif before and hours:
                    if hours in before or not _overlap(before, hours):
                        hours = f"{before}, {hours}"
                    elif not is_exception:
                        raise SeveralTimetablesError
                by_meal[day][meal] = hours
    week = {day: ", ".join(filter(None, meals.values())) for day, meals in by_meal.items()}
    week = {day: hours and _times(hours) for day, hours in week.items() if "?" not in hours}
    week = {day: hours for day, hours in week.items() if hours != "?"}
    is_happy_hour = all(re.fullmatch(r"1[4-7]:..-1[5-9]:..|", hours) for hours in week.values())
    return {} if is_happy_hour else week


def _overlap(one: str, other: str) -> bool:
    both = f"{one}, {other}"
    return "?" not in both and _times(both).count(",") < both.count(",")


@lru_cache(1024)
def _times(text: str) -> str:
    """Return ranges such as "11h a 14h et 6pm-late" as "11:00-14:00, 18:00+", or "?" if they are in any doubt."""
    # Most documents have no hours, and are read sooner without these.
    from core.places.hours.rules import A_MONDAY
    from core.places.hours.timetable import hours_on
    from core.places.hours.writing import read_hours

    ranges = []
    for start, end, since in _HAS_TIMES.findall(text.replace("+", "-late")):
        ranges.append(
            f"{start or since}-{re.sub(_WORDS['late'], 'late', end) or 'late'}" if start or since else "24 hours"
        )
    written = re.sub(
        r"(?<=[:.h]) |(?<=[ap])\.? ?(?=m)|(?<=m)\.", "", "; ".join(ranges).replace(",", ":").replace(";", ",")
    ).replace("minuit", "midnight")
    hours = hours_on(Place("", "", hours=read_hours(f"daily {written}") or ""), A_MONDAY)
    # "12am-9pm" is a slip for noon, and "11am-12pm" for midnight.
    return "?" if not hours or re.search(r"(^| )0[0-4]:..-(?!24|23:59)|11:..-12:00", hours) else hours
