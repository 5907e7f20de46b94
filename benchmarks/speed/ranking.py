"""All four stages of ranking, beside the product and minimum that Algorithm 1 cannot do without."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.speed.measure import in_child, seconds_for
from benchmarks.speed.members import random_preferences, random_yelp_id
from benchmarks.speed.report import Baseline, Figure
from benchmarks.speed.workspace import PAPER, Workspace
from bot.services.areas import load_area
from core.area import Area
from core.arrays import Floats
from core.ranking.context import RankingContext
from core.ranking.diner import Diner
from core.ranking.opinions import Opinions
from core.ranking.rank import rank
from core.requests.request import DinnerRequest
from storage.files import DataFolder

_ROUNDS, _REPEATS = 30, 20


def eight_diners(workspace: Workspace) -> Iterator[Figure]:
    for limits, all_on in (("all limits on", True), ("their own limits only", False)):
        (bare, full, left), peak_mb = in_child(_time_both, workspace.folder(PAPER), all_on)
        work = f"Ranking 8 diners, {limits} ({left:.0%} pass)"
        yield Figure(work, full, Baseline("product and minimum", bare), peak_mb, within=3 if all_on else None)


def _time_both(folder: DataFolder, all_on: bool) -> list[float]:
    """In alternating rounds, so that both meet the same machine and each runs with warm caches."""
    area = load_area(folder, PAPER)
    diners, friday = _diners(area), datetime.fromisoformat("2027-01-08T19:00")
    request = DinnerRequest(
        friday, area.centre, 10, 3, ("Thai", "Pizza", "Italian", "Indian"), area.craving_named("pizza")
    )
    if not all_on:
        request = DinnerRequest(friday, area.centre)
    hyperplanes = np.stack([diner.hyperplane for diner in diners])
    opinions = Opinions(dict.fromkeys(range(0, len(area.places), 70), (8.0, 2)))

    def shortlist() -> list[int]:
        return rank(RankingContext.for_meal(area, request, opinions=opinions), diners, vetoed=[1, 2]).shortlist(3)

    def bare() -> Floats:
        return (hyperplanes @ area.taste.features.T).min(axis=0)

    with threadpool_limits(1):
        times = [[[seconds_for(work) for _ in range(_REPEATS)] for work in (bare, shortlist)] for _ in range(_ROUNDS)]
    return [
        *np.median(times, axis=(0, 2)).tolist(),
        rank(RankingContext.for_meal(area, request), diners).allowed.mean(),
    ]


def _diners(area: Area) -> list[Diner]:
    random, rows = Random(0), range(len(area.places))
    linked = [Diner.from_yelp(area, random_yelp_id(area, random), random_preferences(area, random)) for _ in range(8)]
    visits = dict.fromkeys(random.sample(rows, 10), 14.0)
    return [replace(diner, vetoes=random.sample(rows, 3), days_since_visit=visits, credit=0.1) for diner in linked]
