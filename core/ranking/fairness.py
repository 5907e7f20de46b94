"""What past dinners leave behind: credit for those who gave way, and a break from the places visited."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats

_CREDIT_LIMIT = 1.5
_CREDIT_FADE = 0.85
"""The share of a compromise that is still remembered one dinner later."""
_CREDIT_RATE = 1.7
"""Above 1, people take turns at a place they love, which costs less than meeting in the middle each time."""
_RECENT_VISIT, _HALF_LIFE_DAYS = 3.0, 14.0
_BREAK = 6.0
"""More than a diner's own five stars can add."""
BREAK_DAYS = (14, 28)
"""The break from a place holds in full until the first, and is over by the second."""


def compromises(happiness: Floats) -> Floats:
    """What each diner is owed after a dinner: how far below the table's average they were. It sums to zero."""
    return happiness.mean() - happiness


def credit(owed: Sequence[float]) -> float:
    """What to subtract from a person's happiness in the next max-min, given their compromises, newest first.

    Seeming less happy makes them the one whom max-min looks after. Whoever has had their way gets a negative credit.
    """
    balance = sum(amount * _CREDIT_FADE**age for age, amount in enumerate(owed))
    return min(max(_CREDIT_RATE * balance, -_CREDIT_LIMIT), _CREDIT_LIMIT)


def recency_penalty(days_since: Floats) -> Floats:
    """What to subtract for a place last visited so many days ago. Infinity is never, and a planned visit negative."""
    return _RECENT_VISIT * 0.5 ** (np.abs(days_since) / _HALF_LIFE_DAYS)


def break_penalty(days_since: Floats) -> Floats:
    """What keeps even a favourite off the list for a while after a visit."""
    return np.interp(np.abs(days_since), BREAK_DAYS, (_BREAK, 0))
