"""A hyperplane in plain words."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.cuisines import cuisines_of
from core.places import Place
from core.taste.districts import DISTRICT
from core.taste.features import ADDED, COVISIT, RECENT_VISITS, REVIEW_COUNT, STARS, WELL_LIKED
from core.taste.learner import Learner
from core.taste.tags import ATTRIBUTE, CUISINE, TOWN

_WORTH_SAYING = 0.1
"""The least that a reason must add to happiness."""
_FAVOURED = 0.02

_STANDING_OUT = {
    STARS: (0.8, "highly rated"),
    RECENT_VISITS: (1.5, "popular lately"),
    REVIEW_COUNT: (1.5, "much reviewed"),
}
"""How many deviations above the average place each claim needs."""

_ATTRIBUTES = {
    "Alcohol.full_bar": "places with a full bar",
    "Ambience.casual": "casual places",
    "Ambience.classy": "classy places",
    "Ambience.romantic": "romantic places",
    "Ambience.trendy": "trendy places",
    "GoodForKids": "places that suit children",
    "NoiseLevel.quiet": "quiet places",
    "OutdoorSeating": "places with outdoor seating",
    "Price.1": "cheap places",
    "Price.3": "dearer places",
    "Price.4": "dearer places",
    "RestaurantsReservations": "places that take bookings",
}


def leanings(learner: Learner, hyperplane: Floats) -> Floats:
    """For each tag, the mean happiness at its places that the crowd's ranking does not account for."""
    crowd = learner.standardised(learner.prior[None])[0]
    personal = hyperplane - (hyperplane @ learner.covariance @ crowd) * crowd
    return learner.covariance @ personal / np.maximum(learner.mean, 1e-6)


def for_person(learner: Learner, names: Sequence[str], hyperplane: Floats, row: Floats, place: Place) -> list[str]:
    """Each phrase stands for some features, and is ranked by what they add to happiness over the average place."""
    above = row - learner.mean
    standing = dict(zip(names, (above / np.sqrt(learner.covariance.diagonal() + 1e-9)).tolist(), strict=True))
    leaning, added = leanings(learner, hyperplane), hyperplane * above
    is_personal = bool(np.abs(leaning[learner.mean > 0.01]).max(initial=0) > 0.01)
    # Co-visits take over part of a cuisine's weight, so a cuisine that counts at all is ranked by the whole leaning.
    added = np.where([name.startswith(CUISINE) for name in names], leaning * (added > _FAVOURED), added)
    gains: defaultdict[str, float] = defaultdict(float)
    for name, gain in zip(names, added.tolist(), strict=True):
        phrase = _crowd_phrase(name, standing) or (_personal_phrase(name, place) if is_personal else None)
        if phrase:
            gains[phrase] += gain
    return sorted((phrase for phrase in gains if gains[phrase] >= _WORTH_SAYING), key=lambda phrase: -gains[phrase])


def _crowd_phrase(name: str, standing: dict[str, float]) -> str | None:
    if name == ADDED:
        return "added by a member"
    name = STARS if name == WELL_LIKED else name
    if name not in _STANDING_OUT:
        return None
    needed, phrase = _STANDING_OUT[name]
    return phrase if standing[name] >= needed else None


def _personal_phrase(name: str, place: Place) -> str | None:
    if name.startswith(COVISIT):
        return "people with your taste go here"
    if name.startswith((DISTRICT, TOWN)):
        return "in a part of town that you favour" if place.lat is not None or name.startswith(TOWN) else None
    # The narrowest cuisine speaks for its parent too, so that sushi is not followed by Japanese.
    for cuisine in sorted(cuisines_of(place.categories), key=lambda cuisine: not cuisine.parent):
        if name in (CUISINE + cuisine.name, CUISINE + cuisine.parent):
            return f"you lean towards {cuisine.label}"
    attribute = name.removeprefix(ATTRIBUTE)
    if attribute in _ATTRIBUTES and (place.attributes.get(attribute) or attribute == f"Price.{place.price}"):
        return f"you lean towards {_ATTRIBUTES[attribute]}"
    return None
