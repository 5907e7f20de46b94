"""How a person's own record shifts what a place is praised for."""

import numpy as np

from core.arrays import Floats, Ints
from core.menus.profiles import Profile

_PRIOR_MENTIONS = 60.0
_STRENGTH = 0.35


def looked_up(profile: Profile, values: Floats, dishes: Ints) -> Floats:
    """A column of the profile for these dishes; 0 for those that it lacks."""
    at = np.searchsorted(profile.dish, dishes)
    return np.append(values, 0)[at] * (np.append(profile.dish, -2)[at] == dishes)


def personal_lift(person: Profile, dishes: Ints, share: Floats) -> Floats:
    """How much likelier this person is than the crowd to order and enjoy each dish."""
    ordered = looked_up(person, person.mentions - person.disliked, dishes)
    panned = looked_up(person, person.disliked, dishes)
    lift = (ordered / share[dishes] + _PRIOR_MENTIONS) / (person.mentions.sum() + _PRIOR_MENTIONS)
    return (lift * (ordered + 1) / (ordered + panned + 1)) ** _STRENGTH
