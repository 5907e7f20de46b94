"""From the named options, in Discord or the terminal, to a `DinnerRequest`. Each goes through the request reader."""

import re
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import datetime
from typing import NamedTuple

from core.area import Area
from core.dishes.vocabulary import shipped_vocabulary
from core.errors import UserError
from core.geo import Point
from core.places.cuisines import all_cuisines, find_cuisine
from core.places.regions import country_of
from core.requests.amounts import FARTHEST_KM
from core.requests.reader import understand
from core.requests.request import DinnerRequest, UnknownCravingError
from core.requests.sentence import key_of
from core.requests.times import DINNER_TIME, usual_time
from core.requests.understood import Setting, Understood
from core.text import clip, visible

NEAR_KM = 5.0
_ANY_TIME = Setting(datetime.fromisoformat("2000-01-01T12:00Z"))


@dataclass(frozen=True)
class RequestOptions:
    """A request as it was typed."""

    when: str = ""
    near: str = ""
    within: str = ""
    price: int | None = None
    cuisine: str = ""
    craving: str = ""


def setting_for(area: Area, now: datetime, miles: bool = False) -> Setting:
    return Setting(now, country_of(area.facts.timezone or str(now.tzinfo)), miles)


def read_request(
    area: Area,
    options: RequestOptions,
    now: datetime,
    origin: Point | None = None,
    miles: bool = False,
    allow_past: bool = False,
) -> DinnerRequest:
    """`origin` is where `options.near` was found to be, or else the server's centre."""
    cuisine, craving = _read_cuisine(area, options.cuisine), _read_craving(area, options.craving)
    if cuisine.craving and craving.craving:
        raise UserError(f"A craving is one dish. Is it {cuisine.craving} or {craving.craving}?")
    within = read_distance(options.within, miles) if options.within else NEAR_KM if options.near else None
    if within and area.centre is None:
        raise UserError(
            "The places here have no coordinates, so I can't tell how far they are. Leave the distance out."
        )
    chosen = area.finder.chosen(options.near) if options.near else []
    return DinnerRequest(
        at=read_time(options.when, now, allow_past=allow_past, country=setting_for(area, now).country),
        origin=origin or area.default_origin(within),
        within_km=within,
        max_price=options.price or cuisine.price or craving.price,
        cuisines=tuple(dict.fromkeys(cuisine.cuisines + craving.cuisines)),
        craving=craving.craving or cuisine.craving,
        near=visible(area.places[chosen[0]].name if chosen else options.near),
    )


def read_time(
    text: str, now: datetime, instead_of: datetime | None = None, allow_past: bool = False, country: str = ""
) -> datetime:
    """On the wall clock of `now`. With `allow_past` an ISO time may have passed, so that a result can be reproduced."""
    if allow_past:
        with suppress(ValueError):
            at = datetime.fromisoformat(text)
            if ":" not in text and "T" not in text and " " not in text:
                return datetime.combine(at.date(), DINNER_TIME)
            return (at.astimezone(now.tzinfo) if at.tzinfo else at).replace(tzinfo=None)
    setting = Setting(now, country or country_of(str(now.tzinfo)), instead_of=instead_of)
    if not text.strip():
        return usual_time(setting)
    found = understand(re.sub(r"\bfor\b", "at", text.lower()), setting)  # Here "for 7" is no party of seven.
    if found.questions:
        raise UserError(found.questions[0].text)
    if not found.times or _says_more(found, "times", "leeway_minutes"):
        raise UserError(f"I can't read “{text}” as a time. Try 7, 19:30, tomorrow, fri 8pm, lunch, now or 14 Mar 7pm.")
    if len(found.times) > 1:
        raise UserError(f"“{text}” could be {' or '.join(f'{at:%a %H:%M}' for at in found.times)}. Which one?")
    return found.times[0]


def read_price(text: str) -> int | None:
    if text in ("1", "2", "3", "4"):
        return int(text)
    found = understand(text, _ANY_TIME)
    if text and (not found.price or _says_more(found, "price", "min_price")):
        raise UserError("--price takes 1 to 4, '$' to '$$$$', or a word such as cheap.")
    return found.price


def read_distance(text: str, miles: bool) -> float:
    found = understand(f"within {text.lower().removeprefix('within')}", Setting(_ANY_TIME.now, miles=miles))
    found.unread = [words for words in found.unread if words != "within"]
    if found.within_km and not _says_more(found, "within_km", "walk_minutes"):
        return found.within_km
    raise UserError(
        f"I can't use “{text}” as a distance. Try 3, 2.5 km, 800 m, 2 mi or 10 min walk, up to {FARTHEST_KM:.0f} km."
    )


def read_cuisines(text: str) -> tuple[str, ...]:
    """Such as "thai, sushi or mexcian"."""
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
    if not named or not all(named) or _says_more(found, "needs", "cuisines", "dishes"):
        raise UserError(f"I don't know the cuisine “{clip(words, 100)}”. Try one such as Thai, pizza or sushi.")
    return [cuisine.name for cuisine in named if cuisine]


class _Food(NamedTuple):
    """What the `cuisine` or the `craving` option asks for."""

    cuisines: tuple[str, ...] = ()
    craving: str = ""
    price: int | None = None


def _read_cuisine(area: Area, text: str) -> _Food:
    if not text.strip() or find_cuisine(text):
        return _Food(read_cuisines(text))
    found = _understand_food(text)
    is_list = re.search(r"[,;/&]|\b(?:or|and)\b", text.lower())
    return (None if is_list else _with_conditions(area, text, found)) or _Food(read_cuisines(text))


def _read_craving(area: Area, text: str) -> _Food:
    if not text.strip():
        return _Food()
    if find_cuisine(text):
        return _Food(craving=dish) if (dish := area.craving_named(text)) else _Food(read_cuisines(text))
    found = _understand_food(text)
    if len(found.cuisines + found.dishes) > 1 and re.search(r"[,;/]|\bor\b", text.lower()):
        if found.dishes:
            raise UserError(f"A craving is one dish, and “{text}” names several. Which one?")
        return _Food(read_cuisines(text))
    if food := _with_conditions(area, text, found):
        return food
    # "Quick" is no typo of "quiche".
    is_occasion = found.wants and not _says_more(found, "wants") and not shipped_vocabulary().get(key_of(text))
    if not is_occasion and (dish := area.craving_named(text)):
        return _Food(craving=dish)
    if found.cuisines and not _says_more(found, "cuisines"):
        return _Food(tuple(found.cuisines))
    raise UnknownCravingError(text)


def _understand_food(text: str) -> Understood:
    found = understand(text, _ANY_TIME)
    if found.not_cuisines or found.not_dishes or found.not_kinds or found.avoids:
        raise UserError(f"This option can't leave food out, as “{text}” asks. Name what you would like instead.")
    return found


def _with_conditions(area: Area, text: str, found: Understood) -> _Food | None:
    """Such as "vegan burger" or "cheap thai". Cuisines are alternatives, so beside a diet the food is the craving."""
    diets = tuple(diet.name for diet in map(find_cuisine, found.needs) if diet)
    foods = [*(all_cuisines()[name].label for name in found.cuisines), *found.dishes]
    if not (diets or found.price) or _says_more(found, "cuisines", "dishes", "needs", "price", "min_price"):
        return None
    if not foods or not (diets or found.dishes):
        return _Food(diets or tuple(found.cuisines), price=found.price)
    is_dish = found.dishes or shipped_vocabulary().get(key_of(foods[0]))
    if is_dish and len(foods) == 1 and (dish := area.craving_named(foods[0])):
        return _Food(diets, dish, found.price)
    raise UserError(f"I can't look for all of “{text}” at once. Name one food, and set a diet in /taste.")


def _says_more(found: Understood, *used: str) -> bool:
    """Whether something was said that the option has no use for, and would drop in silence."""
    return any(getattr(found, field.name) for field in fields(found) if field.name not in (*used, "corrections"))
