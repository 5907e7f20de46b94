"""The named options, in Discord or the terminal. They go through the request reader and join the sentence."""

import re
from contextlib import suppress
from dataclasses import fields, replace
from datetime import datetime

import msgspec

from core.area import Area
from core.dishes.vocabulary import shipped_vocabulary
from core.errors import UserError
from core.places.cuisines import find_cuisine
from core.places.regions import country_of
from core.requests.amounts import FARTHEST_KM
from core.requests.reader import understand
from core.requests.request import RequestOptions, UnknownCravingError
from core.requests.sentence import Sentence, key_of
from core.requests.times import DINNER_TIME, usual_time
from core.requests.understood import Question, Setting, Understood
from core.text import clip

_ANY_TIME = Setting(datetime.fromisoformat("2000-01-01T12:00Z"))
_FOODS = ("cuisines", "dishes", "kinds", "every_food")


def setting_for(area: Area, now: datetime, miles: bool = False) -> Setting:
    return Setting(now, country_of(area.facts.timezone or str(now.tzinfo)), miles)


def understand_options(area: Area, options: RequestOptions, setting: Setting, allow_past: bool = False) -> Understood:
    """The sentence, with the named options on top. An option that cannot be read is refused."""
    cuisines, more = _read_cuisine(options.cuisine)
    dish, also = _read_craving(area, options.craving)
    if cuisine := find_cuisine(also):
        cuisines, also = (*cuisines, cuisine.name), ""
    found = understand(", ".join(filter(None, [options.text, more, also])), setting, area)
    found.cuisines = list(dict.fromkeys([*cuisines, *found.cuisines]))
    found.dishes += [dish] * bool(dish)
    found.every_food |= bool(found.dishes) and (bool(dish) or bool(cuisines))
    found.price, found.near = options.price or found.price, options.near or found.near
    if options.when.strip():
        stated = replace(setting, instead_of=found.times[0]) if found.times else setting
        when = _understand_time(options.when, stated, allow_past)
        found.times, found.questions = when.times, when.questions + found.questions
        found.every_weeks = when.every_weeks or found.every_weeks
    if options.within:
        within = _understand_distance(options.within, setting.miles)
        found.within_km, found.walk_minutes = within.within_km, within.walk_minutes
    return found


def answered(options: RequestOptions, question: Question, answer: str) -> RequestOptions:
    """The options with the answer in place of the words that the question was about."""
    about, changed = re.compile(re.escape(question.about), re.IGNORECASE), {}
    for name in ("text", "when", "cuisine", "craving"):
        changed[name] = about.sub(lambda _: answer, Sentence(getattr(options, name)).text, 1)
    return msgspec.structs.replace(options, **changed)


def read_people(text: str) -> Understood:
    """Read a text that should only say who is coming."""
    return understand(text, _ANY_TIME)


def read_time(
    text: str, now: datetime, instead_of: datetime | None = None, allow_past: bool = False, country: str = ""
) -> datetime:
    """The one time that the text names, on the wall clock of `now`."""
    setting = Setting(now, country or country_of(str(now.tzinfo)), instead_of=instead_of)
    if not text.strip():
        return usual_time(setting)
    found = _understand_time(text, setting, allow_past)
    if found.questions:
        raise UserError(found.questions[0].text)
    if len(found.times) > 1:
        raise UserError(f"“{text}” could be {' or '.join(f'{at:%a %H:%M}' for at in found.times)}. Which one?")
    return found.times[0]


def _understand_time(text: str, setting: Setting, allow_past: bool) -> Understood:
    """Read a time. With `allow_past` an ISO time may have passed, so that a result can be reproduced."""
    if allow_past:
        with suppress(ValueError):
            at = datetime.fromisoformat(text)
            if ":" not in text and "T" not in text and " " not in text:
                at = datetime.combine(at.date(), DINNER_TIME)
            return Understood(times=[(at.astimezone(setting.now.tzinfo) if at.tzinfo else at).replace(tzinfo=None)])
    found = understand(re.sub(r"\bfor\b", "at", text.lower()), setting)  # Here "for 7" is no party of seven.
    if not found.questions and (not found.times or _says_more(found, "times", "leeway_minutes", "every_weeks")):
        raise UserError(f"I can't read “{text}” as a time. Try 7, 19:30, tomorrow, fri 8pm, lunch, now or 14 Mar 7pm.")
    return found


def read_price(text: str) -> int | None:
    if text in ("1", "2", "3", "4"):
        return int(text)
    found = understand(text, _ANY_TIME)
    if text and (not found.price or _says_more(found, "price", "min_price")):
        raise UserError("--price takes 1 to 4, '$' to '$$$$', or a word such as cheap.")
    return found.price


def _understand_distance(text: str, miles: bool) -> Understood:
    found = understand(f"within {text.lower().removeprefix('within')}", Setting(_ANY_TIME.now, miles=miles))
    found.unread = [words for words in found.unread if words != "within"]
    if found.within_km and not _says_more(found, "within_km", "walk_minutes"):
        return found
    raise UserError(
        f"I can't use “{text}” as a distance. Try 3, 2.5 km, 800 m, 2 mi or 10 min walk, up to {FARTHEST_KM:.0f} km."
    )


def read_cuisines(text: str) -> tuple[str, ...]:
    """The cuisines in a list such as "thai, sushi or mexcian"."""
    words = [text] if find_cuisine(text) else re.split(r"[,;/]|\bor\b", text)
    return tuple(dict.fromkeys(name for word in words if word.strip() for name in _cuisines(word.strip())))


def _cuisines(words: str) -> list[str]:
    if cuisine := find_cuisine(words) or find_cuisine(words.removesuffix(" food")):
        return [cuisine.name]
    parts = [find_cuisine(word) for word in words.split() if word.lower() not in ("and", "&", "food")]
    if parts and all(parts):
        return [part.name for part in parts if part]
    found = understand(words, _ANY_TIME)
    named = [find_cuisine(name) for name in (*found.needs, *found.cuisines, *found.dishes)]
    if not named or not all(named) or _says_more(found, "needs", *_FOODS):
        raise UserError(f"I don't know the cuisine “{clip(words, 100)}”. Try one such as Thai, pizza or sushi.")
    return [cuisine.name for cuisine in named if cuisine]


def _read_cuisine(text: str) -> tuple[tuple[str, ...], str]:
    """A plain list of cuisines, or else words such as "not pizza" to add to the sentence."""
    if not text.strip():
        return (), ""
    found = understand(text, _ANY_TIME)
    is_plain = find_cuisine(text) or all(map(find_cuisine, re.split(r"[,;/]|\bor\b", text)))
    if not is_plain and not found.unread and _says_more(found, "cuisines", "every_food", "times"):
        return (), text
    return read_cuisines(text), ""


def _read_craving(area: Area, text: str) -> tuple[str, str]:
    """One dish, or else words such as "sushi or thai" to add to the sentence."""
    if not text.strip():
        return "", ""
    found = understand(text, _ANY_TIME)
    is_name = find_cuisine(text) or shipped_vocabulary().get(key_of(text))
    is_list = len(found.cuisines + found.dishes) > 1 and not found.every_food
    # "Quick" is no typo of "quiche".
    has_conditions = is_list or _says_more(found, *_FOODS, "unread", "times")
    if (is_name or not has_conditions) and (dish := area.craving_named(text)):
        return dish, ""
    if not has_conditions and not find_cuisine(text) and _says_more(found, *_FOODS):
        raise UnknownCravingError(text)
    return "", text


def _says_more(found: Understood, *used: str) -> bool:
    """Whether something was said that the option has no use for, and would drop in silence."""
    return any(getattr(found, field.name) for field in fields(found) if field.name not in (*used, "corrections"))
