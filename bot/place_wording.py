"""Phrases about places and picks, which Discord and the terminal share. All of it is plain text."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime

from bot import menu_wording
from bot.request_wording import journey
from bot.wording import dotted, half_stars, listed, price_signs
from core.places.cuisines import all_cuisines, main_cuisines
from core.places.diets import Need, Support
from core.places.hours.timetable import closes_at, hours_on
from core.places.place import Kind, Place, Source
from core.places.table import DIETS
from core.ranking.limits import Limit
from core.ranking.no_results import NoResults
from core.ranking.picks import Pick
from core.ranking.reasons import Reason, Why
from core.requests.occasions import OCCASIONS

NEEDS = {
    Need.VEGAN: "vegan options",
    Need.VEGETARIAN: "vegetarian options",
    Need.HALAL: "halal food",
    Need.KOSHER: "kosher food",
    Need.GLUTEN_FREE: "gluten-free options",
    Need.STEP_FREE: "step-free access",
}


def cuisine(place: Place, but: Collection[str] = ()) -> str:
    if known := _cuisine_labels(place.categories, but):
        return known
    guess = _cuisine_labels(place.guessed_cuisines, but)
    kind = "" if place.kind is Kind.RESTAURANT else place.kind.capitalize()
    return ", ".join(filter(None, [kind, guess and f"probably {guess}"]))


def _cuisine_labels(categories: Sequence[str], but: Collection[str]) -> str:
    """Name the first two. "Local" adds nothing beside the name of the local cuisine."""
    cuisines = [one for one in main_cuisines(categories) if one.name not in but]
    return ", ".join(one.label for one in ([one for one in cuisines if one.name != "Regional"] or cuisines)[:2])


LIMITS = {
    Limit.CLOSED: "closures",
    Limit.HOURS: "opening hours",
    Limit.NO_TABLES: "having no tables",
    Limit.LEFT_OUT: "what was left out",
    Limit.MEAL_NEEDS: "this meal's needs",
    Limit.DISTANCE: "the distance",
    Limit.PRICE: "the price",
    Limit.FOOD: "the choice of food",
    Limit.OCCASION: "the occasion",
    Limit.VETOES: "vetoes and low ratings",
    Limit.NEEDS: "diet or access needs",
    Limit.OWN_PRICE: "a diner's price limit",
    Limit.PERSONAL: "the diners' own limits",
}
_BEYOND = {
    Limit.CLOSED: "Closed for good",
    Limit.HOURS: "Shut during this meal",
    Limit.NO_TABLES: "Takeaway only",
    Limit.DISTANCE: "Further than you asked",
    Limit.PRICE: "Over your budget",
    Limit.FOOD: "Not the food you asked for",
}
_OBJECTIONS = {
    Limit.VETOES: "you have vetoed it or rated it low",
    Limit.NEEDS: "it does not suit your diet or access needs",
    Limit.OWN_PRICE: "it is over your price limit",
}
ASPECTS = {"food": "food", "service": "service", "price": "value", "ambience": "atmosphere"}
_MOST_REASONS = 3


def price(place: Place) -> str:
    """Write what a place is known to cost. A menu's prices stand for its level, unless a member gave that."""
    fact = place.fact("price")
    is_shown = not place.mains or (fact and fact.source > Source.WEBSITE)
    return dotted(is_shown and price_signs(place.price, place.region), menu_wording.mains(place.mains))


def provision(need: Need, level: Support) -> str:
    if level is Support.ONLY and need is not Need.STEP_FREE:
        return f"all {need}"
    return {Support.LIMITED: "limited ", Support.NO: "no "}.get(level, "") + NEEDS[need]


def provisions(place: Place, needs: Iterable[Need] = Need) -> list[str]:
    """List how well the place is known to meet these needs. One that is not named is unknown."""
    return [provision(need, level) for need in needs if (level := place.support(need))]


def facts(pick: Pick, at: datetime, miles: bool = False) -> list[str]:
    """List a pick's cuisine, price, distance and hours. A diet is left to `provisions`, even if it is the cuisine."""
    opening = {None: "hours unknown", True: "open, no closing time listed", False: ""}[pick.open]
    if pick.open and (closes := closes_at(pick.place, at)):
        opening = f"open until {closes:%H:%M}"
    if Limit.HOURS in pick.beyond and (hours := hours_on(pick.place, at.date())):
        opening = f"that day: {hours}"
    distance = "" if pick.km is None else journey(pick.km, miles)
    return [cuisine(pick.place, but=DIETS), price(pick.place), distance, opening]


def unknown_needs(pick: Pick) -> list[Need]:
    return [need for need in pick.needs if not pick.place.support(need)]


def warnings(pick: Pick) -> list[str]:
    """Say how a place fails the request, and which public needs it is not known to meet."""
    beyond = [_BEYOND.get(limit, "Not what you asked for") for limit in pick.beyond]
    unknown = unknown_needs(pick)
    return list(dict.fromkeys([*beyond, not_confirmed(unknown)] if unknown else beyond))


def not_confirmed(needs: Iterable[Need]) -> str:
    return f"Not confirmed: {listed([NEEDS[need] for need in needs])}, so ring to check"


def objections(limits: Iterable[Limit]) -> str:
    """Tell a diner which of their own limits rule a place out."""
    return listed([_OBJECTIONS[limit] for limit in limits])


def reason(one: Reason) -> str:
    about = listed(one.about)
    match one.why:
        case Why.FAVOURITE_OF:
            return f"{about}'s favourite" if len(one.about) <= 2 else f"a favourite of {len(one.about)} of you"
        case Why.WANTED_BY:
            return f"{about} wants to try it" if len(one.about) == 1 else f"{len(one.about)} want to try it"
        case Why.OCCASION | Why.OCCASION_UNKNOWN:
            return OCCASIONS[about].label + ("" if one.why is Why.OCCASION else ": not known")
        case Why.LOVED_CUISINE | Why.DISLIKED_CUISINE:
            opinion = "love" if one.why is Why.LOVED_CUISINE else "would rather not have"
            return f"you {opinion} {all_cuisines()[about].label}"
        case Why.LAST_VISIT:
            return f"last there in {one.day:%B %Y}"
    return {
        Why.GOOD_AT: f"does {about} well",
        Why.ON_THE_MENU: f"{about} is on the menu",
        Why.SERVER_STARS: f"{half_stars(one.stars)}★ from this server",
        Why.PRAISED: f"praised for its {ASPECTS.get(about)}",
        Why.NEW: "new to all of you",
        Why.OWN_STARS: f"you gave it {one.stars:.2g}★",
        Why.WENT_LATELY: "marked down because you went lately",
        Why.GOING_SOON: "marked down because you are going soon",
        Why.NEED_MET: f"meets your {about} need",
        Why.CLOSE_TO_START: "close to your starting point",
        Why.FAR_FROM_START: "far from your starting point",
    }.get(one.why, about)


def distinctive_reasons(pick: Pick, picks: Sequence[Pick]) -> list[str]:
    """Word a pick's reasons, less those that every pick shares, which are no help in choosing."""
    telling = [one for one in pick.reasons if len(picks) == 1 or not all(one in other.reasons for other in picks)]
    return [reason(one) for one in telling[:_MOST_REASONS]]


def nothing_is_known(picks: Sequence[Pick]) -> bool:
    return not any(pick.reviewed or pick.reasons for pick in picks)


def dead_end(no_results: NoResults) -> str:
    return f"Every place is ruled out by {' together with '.join(LIMITS[limit] for limit in no_results.limits)}."
