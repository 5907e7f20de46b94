"""Fairfork's recommender: what a place is known for, shifted by what the person tends to order and enjoy."""

import numpy as np

from core.arrays import Floats, Ints
from core.menus.profiles import Profile, Profiles

_PLACE_PRIOR = 30.0
_PERSON_PRIOR = 60.0
_LIFT_STRENGTH = 0.3


def area_shares(places: Profiles, dishes: int) -> Floats:
    """Each dish's share of all that the area's reviews name; never 0."""
    mentions = np.bincount(places.dish, places.mentions, dishes) + 1
    return mentions / mentions.sum()


def looked_up(profile: Profile, values: Floats, dishes: Ints) -> Floats:
    """A column of the profile for these dishes; 0 for those that it lacks."""
    at = np.searchsorted(profile.dish, dishes)
    return np.append(values, 0)[at] * (np.append(profile.dish, -2)[at] == dishes)


def _enjoyed(profile: Profile) -> Floats:
    return profile.mentions - profile.disliked / 2


def demand(place: Profile, shares: Floats) -> Floats:
    """How much each of a place's dishes is ordered and enjoyed, smoothed towards the area."""
    return _enjoyed(place) + _PLACE_PRIOR * shares[place.dish]


def personal_lift(person: Profile, dishes: Ints, shares: Floats) -> Floats:
    """Above 1 for dishes that this person goes for more than the crowd does; below 1 for those that they pan."""
    enjoyed = looked_up(person, person.mentions - person.disliked, dishes)
    panned = looked_up(person, person.disliked, dishes)
    lift = (enjoyed / shares[dishes] + _PERSON_PRIOR) / (person.mentions.sum() + _PERSON_PRIOR)
    return (lift * (enjoyed + 1) / (enjoyed + panned + 1)) ** _LIFT_STRENGTH
