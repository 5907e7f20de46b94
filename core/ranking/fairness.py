"""The memory that keeps dinners fair and varied. All amounts are z-scores of happiness."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.ranking.weights import FAIRNESS


def compromises(happiness: Floats) -> Floats:
    """What each diner is owed after a dinner: how far below the table's average they were. It sums to zero."""
    return happiness.mean() - happiness


def credit(owed: Sequence[float]) -> float:
    """What to subtract from a person's happiness in the next max-min, given their compromises, newest first.

    Seeming less happy makes them the one whom max-min looks after. Whoever has had their way gets a negative credit.
    """
    balance = sum(amount * FAIRNESS.credit_fade**age for age, amount in enumerate(owed))
    return float(np.clip(FAIRNESS.credit_rate * balance, -FAIRNESS.credit_limit, FAIRNESS.credit_limit))


def recency_penalty(days_since: Floats) -> Floats:
    """What to subtract for a place last visited so many days ago. Infinity is never, and a planned visit negative."""
    return FAIRNESS.recent_visit * 0.5 ** (np.abs(days_since) / FAIRNESS.recent_half_life_days)


def break_penalty(days_since: Floats) -> Floats:
    """What keeps even a favourite off the list for a while after a visit."""
    return np.interp(np.abs(days_since), FAIRNESS.break_days, (FAIRNESS.break_after_visit, 0))
