"""A request typed in parts: a command's named options, or the fields of the Edit form."""

import dataclasses
import re
from datetime import datetime
from typing import NamedTuple

from core.area import Area
from core.errors import UserError
from core.places.cuisines import find_cuisine
from core.places.regions import country_of
from core.requests.amounts import read_distance
from core.requests.reader import understand
from core.requests.reading import ParsedRequest, Setting
from core.requests.request import FOODS, Topic, Wish, merged
from core.requests.sentence import TAKEN, Sentence
from core.requests.where import find_towns
from core.text import clip

_ANY_TIME = Setting(datetime.fromisoformat("2000-01-01T12:00Z"))


class RequestText(NamedTuple):
    """A request as it was typed. Where the sentence and another part both give something, the part holds."""

    sentence: str = ""
    when: str = ""
    budget: str = ""
    near: str = ""
    within: str = ""
    cuisine: str = ""
    craving: str = ""
    wanted: str = ""
    unwanted: str = ""
    title: str = ""


def setting_for(area: Area, now: datetime, miles: bool = False) -> Setting:
    return Setting(now.replace(second=0, microsecond=0), country_of(area.facts.timezone or str(now.tzinfo)), miles)


def read_text(area: Area, text: RequestText, setting: Setting) -> ParsedRequest:
    """Read the sentence, and lay the other parts over it. A part that cannot be read is a problem."""
    found = understand(text.sentence, setting, area)
    wishes: list[Wish] = []

    def take(part: ParsedRequest, problem: str, *topics: Topic) -> None:
        if _says_only(part, *(topics or Topic)):
            wishes.extend(part.wishes)
            found.corrections |= part.corrections
            found.doubts += part.doubts
        else:
            found.problem = problem

    for item in split_items(text.cuisine):
        take(_read_cuisine(item) or understand(item, setting, area), f"I don't know a cuisine called “{item}”.")
    if text.craving:
        part = _read_craving(area, text.craving, setting)
        if wishes and part.has(Topic.DISH):
            part.add(Wish(Topic.EVERY_FOOD))
        take(part, f"I don't know a dish called “{text.craving}”. Try another name for it.")
    for item in split_items(text.wanted):
        part = understand(item, setting, area)
        if title := re.fullmatch(r'["“](.{2,60})["”]', item) if not part.has(Topic.PLACE) else None:
            part = ParsedRequest(wishes=[Wish(Topic.TITLE, title[1])])
        advice = "Try a cuisine, a dish, a diet or a place."
        take(part if _says_only(part, *Topic) else _read_cuisine(item) or part, f"I can't ask for “{item}”. {advice}")
    for item in split_items(text.unwanted):
        part = understand(f"no {re.sub('(?i)^not? ', '', item)}", setting, area)
        take(part, f"I can't rule out “{item}”. Try a cuisine, an ingredient or a place.")
    if text.budget:
        part = understand(re.sub(r"^(?=\d)", "under ", text.budget), setting)
        problem = f"I can't read “{text.budget}” as a budget. Try 25, cheap or moderate."
        take(part, problem, Topic.PRICE, Topic.BUDGET, Topic.NO_LIMIT)
    if text.within:
        part = understand(re.sub(r"^(?=[\d.,]+$)", "within ", text.within), setting)
        problem = f"I can't use “{text.within}” as a distance. Try 3, 2.5 km, 800 m, 2 mi or 10 min walk."
        take(part, problem, Topic.DISTANCE, Topic.WALK)
    if text.title:
        wishes.append(Wish(Topic.TITLE, text.title))
    if text.near:
        wishes.append(Wish(Topic.SPOT, text.near))
    if text.when:
        when = _read_when(text.when, dataclasses.replace(setting, instead_of=found.times or setting.instead_of))
        found.times = when.times
        wishes += when.wishes
        if when.is_regular:
            found.every_weeks, found.week_of_month = when.every_weeks, when.week_of_month
        found.doubts += when.doubts
        found.problem = when.problem or found.problem
    dropped = [wish for wish in (*found.wishes, *wishes) if wish.topic is Topic.NO_LIMIT]
    found.wishes = [*dropped, *adding_foods(found.wishes, wishes)]
    return found


def adding_foods(earlier: list[Wish], later: list[Wish]) -> list[Wish]:
    """Merge two parts of one request, in which foods add up and do not replace each other."""
    return list(merged(earlier, [*(wish for wish in earlier if wish.topic in (*FOODS, Topic.EVERY_FOOD)), *later]))


def split_items(text: str) -> list[str]:
    return [item.strip() for item in re.split(r"[,;\n]", text) if item.strip()]


def split_where(text: str) -> RequestText:
    """Return the distance, the spot and any town beside it, as in "10 min walk from the office, in Leeds"."""
    sentence = Sentence(text)
    read_distance(sentence, _ANY_TIME, ParsedRequest())
    start, end = max(sentence.left.find(TAKEN), 0), sentence.left.rfind(TAKEN) + 1
    near, town = f"{sentence.text[:start]} {sentence.text[end:]}".strip(" ,"), ""
    if beside := re.search(r"(?i), in [^,]+|^in [^,]+, (?=near )", near):
        near, town = near.replace(beside[0], ""), beside[0].title()
    return RequestText(town, near=re.sub(r"(?i)^(near|of|from|in|by) ", "", near), within=sentence.text[start:end])


def _says_only(part: ParsedRequest, *topics: Topic) -> bool:
    """Whether it has wishes, all on these topics, and nothing that would be dropped in silence."""
    rest = dataclasses.replace(part, wishes=[], corrections={}, doubts=[])
    return rest == ParsedRequest() and bool(part.wishes) and all(wish.topic in topics for wish in part.wishes)


def _read_cuisine(text: str) -> ParsedRequest | None:
    """Read a cuisine's name, even one that a sentence takes for something else, such as "brunch" or "vegan"."""
    cuisine = find_cuisine(text)
    return ParsedRequest(wishes=[Wish(Topic.CUISINE, cuisine.name)]) if cuisine else None


def _read_craving(area: Area, text: str, setting: Setting) -> ParsedRequest:
    """Read one dish, which may be one that only this area's reviews name, or else words such as "sushi or thai"."""
    part = _read_cuisine(text) or understand(text, setting)
    is_one_name = len(part.wishes) <= 1 and all(one.wanted and one.topic in FOODS for one in part.wishes)
    if is_one_name and (dish := area.craving_named(text)):
        return ParsedRequest(wishes=[Wish(Topic.DISH, dish)])
    return part


def _read_when(text: str, setting: Setting) -> ParsedRequest:
    # Here "for 7" is no party of seven, and "20" no budget.
    found = understand(re.sub(r"\bfor\b|^(?=\d+$)", "at ", text.lower()), setting)
    if not found.problem and (not found.times or found.unread or found.has(*{*Topic} - {Topic.BRUNCH})):
        found.problem = f"I can't read “{text}” as a time. Try 7, 19:30, tomorrow, fri 8pm, lunch, now or 14 Mar 7pm."
    return found


def read_time(text: str, now: datetime, instead_of: datetime) -> datetime:
    """Return the one time that the text names, on the wall clock of `now`."""
    now = now.replace(second=0, microsecond=0)
    text = re.sub(r"^\+(.+)", r"\1 later", re.sub(r"^-(.+)", r"\1 earlier", text))
    found = _read_when(text, Setting(now, country_of(str(now.tzinfo)), instead_of=[instead_of]))
    if found.problem or found.doubts or len(found.times) > 1:
        raise UserError(found.problem or f"“{text}” could be several times. Give one, such as fri 8pm.")
    return found.times[0]


def read_people(text: str) -> ParsedRequest:
    """Read a text that should only say who is coming."""
    return understand(text, _ANY_TIME)


def towns_named(text: str, area: Area) -> dict[str, str]:
    """Return the words of a sentence that may name a town, each with the sentence that is left without them."""
    found = understand(text, _ANY_TIME, area)
    spots = [one.value for one in found.wishes if one.topic is Topic.SPOT]
    return find_towns(Sentence(text), area, found.unread + spots)


def read_cuisines(text: str) -> tuple[str, ...]:
    """Return the cuisines in a list such as "thai, sushi or mexcian"."""
    names = []
    for item in [text] if find_cuisine(text) else split_items(re.sub(r"/| or ", ",", text)):
        wishes = (_read_cuisine(item) or understand(item, _ANY_TIME)).wishes
        known = [find_cuisine(wish.value) for wish in wishes if wish.value and wish.wanted]
        if not known or not all(known):
            raise UserError(f"I don't know the cuisine “{clip(item, 100)}”. Try one such as Thai, pizza or sushi.")
        names += [cuisine.name for cuisine in known if cuisine]
    return tuple(dict.fromkeys(names))
