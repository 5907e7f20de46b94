"""From what was understood to a `DinnerRequest`. It is laid over an earlier one, and changes only what it names."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from core.area import Area
from core.errors import UserError
from core.geo import distance_km
from core.places.diets import RULED_OUT_BY
from core.places.landmarks import Spot
from core.places.regions import LOCAL_CURRENCY
from core.requests.people import without_names
from core.requests.request import WALKING_MINUTES_A_KM, DinnerRequest, NamedPlace, RequestOptions, dish_of
from core.requests.understood import Understood
from core.text import fold

T = TypeVar("T")
NEAR_KM = 5.0
_KEPT_WORDINGS = 10
_OPPOSITES = {
    **{"outdoor": "indoor", "indoor": "outdoor", "quiet": "lively", "lively": "quiet"},
    **{"new": "favourite", "favourite": "new", "takeaway": "indoor", "delivery": "indoor"},
}


def build_request(area: Area, said: Understood, base: DinnerRequest, spot: Spot | None, country: str) -> DinnerRequest:
    """Lay what was said over `base`, taking the first of several times. `spot` is where `said.near` is."""
    request = DinnerRequest(base.at, typed=base.typed) if "all" in said.dropped else base
    request = replace(request, at=said.times[0] if said.times else base.at, question=None)
    request = _with_money(_with_food(area, _with_occasion(request, said), said), said, country)
    return _with_places(area, _with_spot(area, request, said, spot), said)


def with_words(request: DinnerRequest, options: RequestOptions) -> DinnerRequest:
    """Add the typed words to the request, without others' names, which must not outlast their erasure."""
    typed = (*request.typed, replace(options, text=without_names(options.text)))
    return replace(request, typed=typed[-_KEPT_WORDINGS:])


def _with_occasion(request: DinnerRequest, said: Understood) -> DinnerRequest:
    wants = [*said.wants, *(_OPPOSITES[want] for want in said.not_wants if want in _OPPOSITES)]
    outdated = [*said.not_wants, *(want for want, opposite in _OPPOSITES.items() if opposite in wants)]
    return replace(
        request,
        wants=_merged(request.wants, wants, outdated),
        not_wants=_merged(request.not_wants, (want for want in said.not_wants if want not in _OPPOSITES), wants),
        needs=_merged(request.needs, said.needs),
        avoids=request.avoids | said.avoids,
    )


def _with_food(area: Area, request: DinnerRequest, said: Understood) -> DinnerRequest:
    cuisines, dishes, not_dishes = said.cuisines, _known(area, said.dishes), _known(area, said.not_dishes)
    is_diet = any(RULED_OUT_BY[need] for need in said.needs)
    # A vegan burger may as well come from a vegan cafe as from a burger bar.
    if is_diet and len(cuisines) == 1 and not dishes and (dishes := _known(area, [dish_of(cuisines[0])])):
        cuisines = []
    if cuisines or dishes or said.kinds or "food" in said.dropped:
        is_craving = len(dishes) == 1 and (said.every_food or not (cuisines or said.kinds))
        request = replace(
            request,
            cuisines=tuple(cuisines),
            craving=dishes[0] if is_craving else "",
            dishes=() if is_craving else tuple(dishes),
            kinds=tuple(said.kinds),
            every_food=said.every_food and not is_craving,
        )
    unwanted = [*not_dishes, *_known(area, map(dish_of, said.not_cuisines))]
    return replace(
        request,
        cuisines=_merged(request.cuisines, (), said.not_cuisines),
        craving="" if request.craving in unwanted else request.craving,
        dishes=_merged(request.dishes, (), unwanted),
        kinds=_merged(request.kinds, (), said.not_kinds),
        not_cuisines=_merged(request.not_cuisines, said.not_cuisines, said.cuisines),
        not_dishes=_merged(request.not_dishes, not_dishes, dishes),
        not_kinds=_merged(request.not_kinds, said.not_kinds, said.kinds),
    )


def _with_money(request: DinnerRequest, said: Understood, country: str) -> DinnerRequest:
    if not (said.price or said.budget or "price" in said.dropped):
        return request
    currency = LOCAL_CURRENCY.get(country, "") if said.budget else ""
    return replace(request, max_price=said.price, min_price=said.min_price, budget=said.budget, currency=currency)


def _with_spot(area: Area, request: DinnerRequest, said: Understood, spot: Spot | None) -> DinnerRequest:
    if "distance" in said.dropped:
        wants = _merged(request.wants, (), ["nearby"])
        request = replace(request, origin=None, near="", within_km=None, on_foot=False, wants=wants)
    if spot:
        request = replace(request, origin=spot.point, near=spot.name)
        if not (said.within_km or request.within_km):
            request = replace(request, within_km=NEAR_KM, wants=_merged(request.wants, ["nearby"]))
    if said.within_km:
        km = said.walk_minutes / WALKING_MINUTES_A_KM if said.walk_minutes else said.within_km
        request = replace(request, within_km=km, on_foot=bool(said.walk_minutes))
    if request.within_km and area.centre is None:
        raise UserError(
            "The places here have no coordinates, so I can't tell how far they are. Leave the distance out."
        )
    return request


def _with_places(area: Area, request: DinnerRequest, said: Understood) -> DinnerRequest:
    """Add the named places. A refusal covers every branch, and a suggestion only the nearest."""
    rows, nearest = area.rows_of(said.places), dict[str, NamedPlace]()
    if rows and (origin := request.origin or area.centre):
        km = distance_km(origin, area.table.lat[rows], area.table.lon[rows])
        rows = [rows[at] for at in np.argsort(km, kind="stable")]
    for place in _named(area, rows):
        nearest.setdefault(fold(place.name).replace(" ", ""), place)
    refused = _named(area, area.rows_of(said.not_places))
    return replace(
        request,
        places=_merged(request.places, nearest.values(), refused),
        not_places=_merged(request.not_places, refused, _named(area, rows)),
    )


def _named(area: Area, rows: Iterable[int]) -> list[NamedPlace]:
    return [NamedPlace(area.places[row].id, area.places[row].name) for row in rows]


def _known(area: Area, dishes: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(area.craving_named, filter(None, dishes)))))


def _merged(earlier: Iterable[T], added: Iterable[T], removed: Iterable[T] = ()) -> tuple[T, ...]:
    gone = set(removed)
    return tuple(dict.fromkeys([*(one for one in earlier if one not in gone), *added]))
