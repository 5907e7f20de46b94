"""A request said back in a few words, for Discord and the terminal. All of it is plain text."""

from collections.abc import Sequence

from core.geo import parse_point
from core.places.cuisines import all_cuisines
from core.requests.amounts import KM_PER_MILE
from core.requests.building import NEAR_KM
from core.requests.occasions import OCCASIONS
from core.requests.request import WALKING_MINUTES_A_KM, DinnerRequest, dish_of

LONGEST_WALK_KM = 1.5


def distance(km: float, miles: bool = False) -> str:
    amount, unit = (km / KM_PER_MILE, "mi") if miles else (km, "km")
    return f"{max(amount, 0.1):.1f}".removesuffix(".0") + f" {unit}"


def journey(km: float, miles: bool = False) -> str:
    return _walk(km) if km <= LONGEST_WALK_KM else distance(km, miles)


def summary(request: DinnerRequest, miles: bool = False) -> list[str]:
    """List what was asked for, except the time and the suggested places, which are shown anyway."""
    foods = [*map(_cuisine, request.cuisines), *request.dishes, *request.kinds]
    unwanted = [*(dish_of(name) or _cuisine(name) for name in request.not_cuisines), *request.not_dishes]
    unwanted += [*request.not_kinds, *(str(food.name).lower() for food in request.avoids)]
    refused = [*(place.name for place in request.not_places), *request.not_wants]
    parts = [
        _money(request),
        _where(request, miles),
        (" and " if request.every_food else " or ").join(foods),
        request.craving and f"craving {request.craving}",
        *request.needs,
        _none_of("no", unwanted),
        *(OCCASIONS[want].label for want in request.wants if not (want == "nearby" and request.near)),
        _none_of("not", refused),
    ]
    return [part for part in parts if part]


def loosening(request: DinnerRequest, loosened: DinnerRequest, miles: bool = False) -> str:
    before = summary(request, miles)
    changes = [
        f"at {loosened.at:%a %H:%M}" if loosened.at != request.at else "",
        *(part for part in summary(loosened, miles) if part not in before),
        "with any cuisine" if loosened == loosened.with_any_food() and request != request.with_any_food() else "",
        "without the craving" if loosened.craving != request.craving else "",
        *(f"without “{OCCASIONS[want].label}”" for want in request.wants if want not in loosened.wants),
    ]
    return "Try " + ", ".join(filter(None, changes))


def unknown(wishes: Sequence[str]) -> str:
    return f"I couldn't confirm: {', '.join(wishes)}." if wishes else ""


def _money(request: DinnerRequest) -> str:
    if request.budget:
        amount = f"{request.budget:,.2f}".removesuffix(".00")
        return f"up to {request.currency}{amount}" + " a head" * (not request.currency)
    if request.max_price and request.min_price:
        return f"{'$' * request.min_price} to {'$' * request.max_price}"
    return f"up to {'$' * request.max_price}" if request.max_price else ""


def _where(request: DinnerRequest, miles: bool) -> str:
    # Coordinates may be someone's home, and a posted card outlives /me forget.
    spot, km = "the chosen spot" if parse_point(request.near) else request.near, request.within_km
    if not km or (spot and km == NEAR_KM and "nearby" in request.wants):
        return spot and f"near {spot}"
    return f"within {_walk(km) if request.on_foot else distance(km, miles)} of {spot}".removesuffix(" of ")


def _walk(km: float) -> str:
    return f"{max(round(km * WALKING_MINUTES_A_KM), 1)} min walk"


def _cuisine(name: str) -> str:
    return all_cuisines()[name].label


def _none_of(word: str, names: Sequence[str]) -> str:
    return f"{word} {' or '.join(dict.fromkeys(names))}" if names else ""
