"""The signals for what diners need of a place, and for whether it has anything that they can eat."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import TypeVar

import numpy as np

from core.area import Area
from core.arrays import Floats, Ints
from core.menus.measures import mains_marked, mains_without
from core.menus.prospects import Prospect
from core.menus.published import MenuSummary
from core.places.diets import RULED_OUT_BY, Food, Need, Support
from core.places.place import Place
from core.ranking.context import RankingContext, cached_per_context
from core.ranking.contributions import Contribution
from core.ranking.diner import Diner, Finding
from core.ranking.limits import left_by, public_limits
from core.ranking.weights import NEEDS, PUBLISHED

OwnNeeds = tuple[tuple[Need, ...], tuple[Finding, ...]]
Want = TypeVar("Want", OwnNeeds, Food)
_SHARES = {Support.ONLY: NEEDS.devoted_share, Support.YES: 1.0, Support.LIMITED: NEEDS.limited_share}


def doubts(place: Place, needs: Sequence[Need]) -> list[Need]:
    """Those of the needs that the place is not known to meet in full."""
    return [need for need in needs if place.support(need) not in (Support.ONLY, Support.YES)]


def _is_met(place: Place, menu: MenuSummary | None, need: Need) -> bool:
    """A listing's "vegan options" are not enough where the place's own menu shows no such main course."""
    if menu and need in (Need.VEGAN, Need.VEGETARIAN) and place.support(need) is Support.YES:
        return bool(mains_marked(menu, need)) or mains_without(menu, RULED_OUT_BY[need].value) > 0
    return not doubts(place, [need])


def needs(context: RankingContext, diners: Sequence[Diner]) -> Iterator[Contribution]:
    wants = {n: (one.preferences.needs, one.findings) for n, one in enumerate(diners) if one.preferences.needs}
    holders = {want: diners[n] for n, want in wants.items()}

    def words(want: OwnNeeds, row: int, _: float) -> list[str]:
        place = holders[want].as_found(context.area.as_published(row), row)
        menu = context.area.published.summary(row)
        return [f"meets your {need} need" for need in want[0] if _is_met(place, menu, need)]

    if wants:
        assurances = {want: {need: _assurance(context.area, need, want[1]) for need in want[0]} for want in holders}
        best: dict[Need, Floats] = {}
        for own in assurances.values():
            best |= {need: np.maximum(amounts, best.get(need, amounts)) for need, amounts in own.items()}
        met = {want: _total(own) for want, own in assurances.items()}
        yield from _for_the_table("needs", context, wants, met, _total(best), words)


def food_to_eat(context: RankingContext, diners: Sequence[Diner]) -> Iterator[Contribution]:
    if avoided := {n: foods for n, diner in enumerate(diners) if (foods := diner.preferences.off_the_plate)}:
        by_prospect = np.array(NEEDS.by_prospect, np.float32)
        fed = {foods: by_prospect.take(_with_menus(context.area, foods)) for foods in set(avoided.values())}
        yield from _for_the_table("food to eat", context, avoided, fed, reduce(np.minimum, fed.values()))


def _for_the_table(
    name: str,
    context: RankingContext,
    wants: Mapping[int, Want],
    amounts: Mapping[Want, Floats],
    overall: Floats,
    words: Callable[[Want, int, float], list[str]] | None = None,
) -> Iterator[Contribution]:
    """Each diner gets the amounts for what they want, and their companions' wants make that up to `overall`.

    Max-min alone would hear only whoever is least happy, who may be somebody with no needs at all.
    """
    in_play = _in_play(context)
    own = {want: _from_benchmark(amounts[want], in_play) for want in amounts}
    yield Contribution("companions' needs", _from_benchmark(overall, in_play), steers=True)
    for diner, want in wants.items():
        yield Contribution(name, own[want], partial(words, want) if words else None, diner=diner)
        yield Contribution("companions' needs", -own[want], diner=diner, steers=True)


@cached_per_context
def _in_play(context: RankingContext) -> Ints:
    return np.flatnonzero(left_by(public_limits(context).values()))


def _assurance(area: Area, need: Need, findings: Sequence[Finding]) -> Floats:
    met = area.column(_assurance_of_listings, need)
    if area.published and RULED_OUT_BY[need]:
        met = np.fmax(met, _assurance_of_menus(area, need))
    for finding in findings:
        if finding.need is need:
            met[finding.row] = _SHARES.get(finding.support, 0)
    return area.column(_worth_of_confirming) * met


def _assurance_of_listings(area: Area, need: Need) -> Floats:
    met = area.table.by_support(need, _SHARES)
    if need is Need.VEGAN:  # A kitchen without meat nearly always has something vegan, even if the map does not say.
        met[area.table.meets(Need.VEGETARIAN, Support.ONLY) & area.table.meets(need, None)] = NEEDS.limited_share
    return met


def _worth_of_confirming(area: Area) -> Floats:
    return area.table.by_kind(NEEDS.confirmed)


def _assurance_of_menus(area: Area, need: Need) -> Floats:
    """Two marked main courses confirm a diet. A dish's words can show that it has no meat, but not that it is halal."""
    met = np.minimum(area.measure_menus(mains_marked, need) / 2, 1)
    if need in (Need.VEGAN, Need.VEGETARIAN):
        unmarked = np.minimum(area.measure_menus(mains_without, RULED_OUT_BY[need].value) / 2, 1)
        return np.fmax(met, PUBLISHED.unmarked_share * unmarked)
    return met


def _total(assurances: Mapping[Need, Floats]) -> Floats:
    return reduce(np.add, (assurances[need] for need in sorted(assurances)))


def _with_menus(area: Area, avoided: Food) -> Ints:
    """A main course on a place's own menu settles it. Dishes are judged warily, so finding none costs only a step."""
    prospects = area.column(_prospects, avoided)
    if not area.published:
        return prospects
    mains, caters = area.measure_menus(mains_without, avoided.value), area.table.catered_without & avoided.value != 0
    unfed = np.flatnonzero((mains == 0) & ~caters)
    prospects[unfed] = np.clip(prospects[unfed] - 1, Prospect.UNLIKELY, Prospect.UNKNOWN)
    prospects[mains > 0] = Prospect.KNOWN
    return prospects


def _prospects(area: Area, avoided: Food) -> Ints:
    """What reviews and cuisines suggest, raised where a place caters for a diet without some or all of these foods."""
    catered = area.table.catered_without & avoided.value
    by_diets = (catered != 0) * np.int8(Prospect.UNKNOWN)
    by_diets[catered == avoided.value] = Prospect.LIKELY
    return np.maximum(area.menus.prospects.of(area.table.known_to_serve, len(area.places), avoided), by_diets)


def _from_benchmark(amounts: Floats, in_play: Ints) -> Floats:
    best = np.sort(amounts.take(in_play))[-NEEDS.benchmark_rank :]
    return amounts - (best[0] if len(best) else amounts.max())
