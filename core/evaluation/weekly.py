"""Simulating ten weekly dinners for groups of real people, with and without fairness credit."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.evaluation.experiment import Table, estimate
from core.ranking.fairness import break_penalty, compromises, credit, recency_penalty
from core.ranking.maxmin import rank_max_min

GROUPS, MEMBERS, DINNERS = 500, 4, 10

Chooser = Callable[[Floats, Floats], int]
"""From members' happiness by place and their credits to the place."""

_CHOOSERS: dict[str, Chooser] = {
    "max_min_with_memory": lambda happiness, balances: int(rank_max_min(happiness - balances[:, None], 1)[0]),
    "max_min": lambda happiness, _: int(rank_max_min(happiness, 1)[0]),
    "average": lambda happiness, _: int(happiness.mean(axis=0).argmax()),
}


@dataclass(frozen=True)
class WeeklyReport:
    """How each rule shares happiness out over the dinners."""

    groups: int
    dinners: int
    totals: Table
    """Members' summed z-scores under each rule."""
    memory_change_percent: dict[str, float | None]
    """What memory does to each total of plain max-min."""


def simulate_weekly(hyperplanes: Floats, features: Floats) -> WeeklyReport | None:
    if len(hyperplanes) < MEMBERS or not len(features):
        return None
    random = np.random.default_rng(0)
    dinners = np.zeros((len(_CHOOSERS), GROUPS, DINNERS, MEMBERS))
    for group in range(GROUPS):
        happiness = hyperplanes[random.choice(len(hyperplanes), MEMBERS, replace=False)] @ features.T
        dinners[:, group] = [_simulate_group(happiness, choose) for choose in _CHOOSERS.values()]
    totals = dinners.sum(axis=2)
    figures = {"worst_off": totals.min(axis=2), "average": totals.mean(axis=2), "gap": np.ptp(totals, axis=2)}
    figures["least_happy_each_time"] = dinners.min(axis=3).sum(axis=2)
    table = {rule: {name: estimate(figures[name][n]) for name in figures} for n, rule in enumerate(_CHOOSERS)}
    changes = {name: _change(*values[:2].mean(axis=1)) for name, values in figures.items()}
    return WeeklyReport(GROUPS, DINNERS, table, changes)


def _simulate_group(happiness: Floats, choose: Chooser) -> Floats:
    """Each member's happiness at each dinner. Under every rule a recent place sinks, as it does in the bot."""
    days_since = np.full(happiness.shape[1], np.inf, np.float32)
    owed, chosen = np.zeros((len(happiness), 0)), []
    for _ in range(DINNERS):
        balances = np.array([credit(past) for past in owed.tolist()], np.float32)
        place = choose(happiness - recency_penalty(days_since) - break_penalty(days_since), balances)
        chosen.append(place)
        owed = np.column_stack([compromises(happiness[:, place]), owed])
        days_since[place] = 0
        days_since += 7
    return happiness[:, chosen].T


def _change(new: float, old: float) -> float | None:
    return round(float(100 * (new - old) / abs(old)), 2) if old else None
