"""Simulating ten weekly dinners for groups of real people, with and without fairness credit."""

import numpy as np

from core.arrays import Floats
from core.evaluation.experiment import Figures, estimate
from core.ranking.fairness import break_penalty, compromises, credit, recency_penalty
from core.ranking.maxmin import rank_max_min

GROUPS, MEMBERS, DINNERS = 500, 4, 10


def simulate_weekly(hyperplanes: Floats, features: Floats) -> Figures:
    """How each rule shares out happiness, as members' z-scores summed over the dinners. Empty with too few people."""
    if len(hyperplanes) < MEMBERS or not len(features):
        return {}
    figures = {}
    for rule in ("max_min_with_memory", "max_min", "average"):
        random = np.random.default_rng(0)
        groups = (random.choice(hyperplanes, MEMBERS, replace=False) for _ in range(GROUPS))
        dinners = np.array([_simulate_group(group @ features.T, rule) for group in groups])
        totals = dinners.sum(axis=1)
        figures[rule] = {
            "worst_off": estimate(totals.min(axis=1)),
            "average": estimate(totals.mean(axis=1)),
            "gap": estimate(np.ptp(totals, axis=1)),
            "least_happy_each_time": estimate(dinners.min(axis=2).sum(axis=1)),
        }
    return figures


def _simulate_group(happiness: Floats, rule: str) -> Floats:
    """Each member's happiness at each dinner. Under every rule a recent place sinks, as it does in the bot."""
    days_since = np.full(happiness.shape[1], np.inf, np.float32)
    owed, chosen = np.zeros((len(happiness), 0)), []
    for _ in range(DINNERS):
        scores = happiness - recency_penalty(days_since) - break_penalty(days_since)
        if rule == "max_min_with_memory":
            scores -= [[credit(past)] for past in owed.tolist()]
        place = scores.mean(axis=0).argmax() if rule == "average" else rank_max_min(scores, 1)[0]
        chosen.append(place)
        owed = np.column_stack([compromises(happiness[:, place]), owed])
        days_since[place] = 0
        days_since += 7
    return happiness[:, chosen].T
