"""A request said back in a few words, for Discord and the terminal. All of it is plain text."""

from calendar import day_abbr
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

from babel.lists import format_list
from babel.units import format_unit

from bot.wording import LOCALE, PRICE_LEVELS, calendar_day, day_and_time, listed, town_title
from core.geo import parse_point
from core.places.cuisines import all_cuisines
from core.requests.amounts import KM_PER_MILE
from core.requests.occasions import OCCASIONS
from core.requests.reading import ParsedRequest
from core.requests.request import FOODS, WALKING_MINUTES_A_KM, WHERE, DinnerRequest, Topic, Wish, dish_of

LONGEST_WALK_KM = 1.5
_format_unit = lru_cache(1000)(format_unit)
_ORDINALS = {1: "First", 2: "Second", 3: "Third", 4: "Fourth", -1: "Last"}


def distance(km: float, miles: bool = False) -> str:
    amount, unit = (km / KM_PER_MILE, "length-mile") if miles else (km, "length-kilometer")
    return _format_unit(round(max(amount, 0.1), 1), unit, "short", "0.#", LOCALE)


def journey(km: float, miles: bool = False) -> str:
    return f"{max(round(km * WALKING_MINUTES_A_KM), 1)} min walk" if km <= LONGEST_WALK_KM else distance(km, miles)


def label(wish: Wish, miles: bool = False) -> str:
    """Name what a wish is about, whether it asks for that or rules it out."""
    match wish.topic:
        case Topic.CUISINE:
            name = all_cuisines()[wish.value].label
            return name.lower() if dish_of(wish.value) and not wish.wanted else name
        case Topic.OCCASION if wish.wanted:
            return OCCASIONS[wish.value].label
        case Topic.PRICE:  # In words, since a request is also shown where its town's money is not known.
            return " to ".join(PRICE_LEVELS[level] for level in dict.fromkeys(wish.value.split("-")))
        case Topic.BUDGET:
            return f"up to {wish.value}{wish.amount:g}" if wish.value else f"up to {wish.amount:g} a head"
        case Topic.SPOT:  # Coordinates may be someone's home, and a posted card outlives their being forgotten.
            return "near the chosen spot" if parse_point(wish.value) else f"near {wish.value}"
        case Topic.TOWN:
            return f"in {town_title(wish.value)}"
        case Topic.DISTANCE:
            return f"within {distance(wish.amount, miles)}"
        case Topic.WALK:
            return f"within {wish.amount:g} min walk"
        case Topic.SEATS:
            return f"{wish.amount:g} seats"
        case Topic.TITLE:
            return f"“{wish.value}”"
        case Topic.PLACE if wish.wanted:
            return f"maybe {wish.value}"
    return wish.value


def fields(wishes: Sequence[Wish], miles: bool = False) -> dict[str, dict[str, list[Wish]]]:
    """Return each field's items: a label without commas, and the wishes that it stands for."""
    items: dict[str, dict[str, list[Wish]]] = {"budget": {}, "where": {}, "wanted": {}, "unwanted": {}}
    foods = [wish for wish in wishes if wish.wanted and wish.topic in (*FOODS, Topic.EVERY_FOOD)]
    cuisines = {wish.value for wish in foods}
    # A diet that is asked for as a cuisine is a need too, and is named once.
    foods += [wish for wish in wishes if wish.topic is Topic.NEED and wish.value.title() in cuisines]
    if foods:
        joiner = " and " if Wish(Topic.EVERY_FOOD) in foods else " or "
        items["wanted"][joiner.join(label(wish) for wish in foods if wish.topic in FOODS)] = foods
    named = [wish for wish in wishes if wish.wanted and wish.topic in (Topic.PLACE, Topic.ONLY_NAMED)]
    if Wish(Topic.ONLY_NAMED) in named:
        items["wanted"][" or ".join(wish.value.replace(",", "") for wish in named if wish.value)] = named
        foods = foods + named
    others = (wish for wish in wishes if wish not in foods)
    for wish in sorted(others, key=lambda wish: (wish.topic is Topic.TOWN, wish.topic is Topic.SPOT)):
        field = "wanted" if wish.wanted else "unwanted"
        if wish.topic in (Topic.PRICE, Topic.BUDGET):
            field = "budget"
        elif wish.topic in (*WHERE, Topic.TOWN):
            field = "where"
        items[field].setdefault(label(wish, miles).replace(",", ""), []).append(wish)
    return items


def summary(wishes: Sequence[Wish], miles: bool = False) -> list[str]:
    refused = [wish for wish in wishes if wish.topic is Topic.OCCASION and not wish.wanted]
    opposites = [OCCASIONS[wish.value].opposite for wish in refused]
    items = fields([wish for wish in wishes if wish not in refused], miles)
    where = " ".join(items["where"]).replace(" near ", " of ", len(items["where"]) - 1)
    unwanted = items["unwanted"] and f"no {format_list(list(items['unwanted']), 'or', LOCALE)}"
    return [part for part in (*items["budget"], where, *items["wanted"], *opposites, unwanted) if part]


def recurrence(times: Sequence[datetime], every_weeks: int | None, week_of_month: int | None) -> str:
    """Say how a meal repeats, in words that can be read back: "Every other Thu at 19:00"."""
    days = sorted({at.weekday() for at in times})
    is_run = len(days) > 2 and days[-1] - days[0] == len(days) - 1
    named = f"{day_abbr[days[0]]}-{day_abbr[days[-1]]}" if is_run else listed([day_abbr[day] for day in days])
    if week_of_month:
        return f"{_ORDINALS[week_of_month]} {named} of the month at {times[0]:%H:%M}"
    lead = {1: "Every", 2: "Every other"}.get(every_weeks or 1, f"Every {every_weeks} weeks on")
    return f"{lead} {named} at {times[0]:%H:%M}"


def when(reading: ParsedRequest) -> str:
    if reading.is_regular:
        repeating = recurrence(reading.times, reading.every_weeks, reading.week_of_month)
        return f"{repeating}, from {calendar_day(reading.times[0].date())}"
    return " or ".join(map(day_and_time, reading.times))


def doubts(reading: ParsedRequest) -> list[str]:
    """List what stands in the way, what was not understood and what was guessed."""
    unread = listed([f"“{words}”" for words in reading.unread])
    corrected = listed([f"“{typed}” as {meant.lower()}" for typed, meant in reading.corrections.items()])
    remarks = reading.problem, unread and f"Not understood: {unread}.", corrected and f"I read {corrected}."
    return [*filter(None, remarks), *reading.doubts]


def loosening(request: DinnerRequest, loosened: DinnerRequest, miles: bool = False) -> str:
    added = [label(wish, miles) for wish in loosened.wishes if wish not in request.wishes]
    dropped = [
        wish
        for wish in request.wishes
        if wish not in loosened.wishes and wish.topic not in (Topic.DISTANCE, Topic.WALK)
    ]
    if loosened.at != request.at:
        added.insert(0, f"at {loosened.at:%a %H:%M}")
    return "Try " + ", ".join([*added, *(f"without “{part}”" for part in summary(dropped))])


def subject(wish: Wish) -> str:
    return "prices" if wish.topic in (Topic.PRICE, Topic.BUDGET) else label(wish)


def unknown(wishes: Sequence[Wish]) -> str:
    names = dict.fromkeys(map(subject, wishes))
    return f"I couldn't confirm: {', '.join(names)}." if names else ""
