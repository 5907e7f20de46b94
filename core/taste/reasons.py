"""Explanations: the phrases for the features that add most to a person's happiness at a place."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.places.cuisines import cuisines_of
from core.places.place import Place
from core.taste.config import TASTE
from core.taste.features import COVISIT, RECENT_VISITS, REVIEW_COUNT, STARS, WELL_LIKED
from core.taste.learner import Learner
from core.taste.listings import ATTRIBUTE, CUISINE, DISTRICT, TOWN

Gains = list[tuple[str | None, float]]
"""For some features: the phrase that stands for each, and what it adds to happiness over the average place."""


_CROWD_PHRASES = {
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
    along = learner.covariance @ crowd
    personal = hyperplane - (hyperplane @ along) / max(float(crowd @ along), 1e-9) * crowd
    return learner.covariance @ personal / np.maximum(learner.mean, 1e-6)


def for_anybody(learner: Learner, names: Sequence[str], crowd: Floats, row: Floats) -> list[str]:
    """The crowd's reasons for the place with these features, strongest first."""
    return _strongest(_crowd_gains(learner, names, crowd, row))


def for_person(learner: Learner, names: Sequence[str], hyperplane: Floats, row: Floats, place: Place) -> list[str]:
    """The crowd's reasons and the person's own, strongest first."""
    gains, leaning = _crowd_gains(learner, names, hyperplane, row), leanings(learner, hyperplane)
    if np.abs(leaning[learner.mean > 0.01]).max(initial=0) > 0.01:
        added = hyperplane * (row - learner.mean)
        # Co-visits take over part of a cuisine's weight, so one that counts at all is ranked by the whole leaning.
        is_cuisine = [name.startswith(CUISINE) for name in names]
        added = np.where(is_cuisine, leaning * (added > TASTE.min_cuisine_gain), added)
        gains += zip((_personal_phrase(name, place) for name in names), added.tolist(), strict=True)
    return _strongest(gains)


def _strongest(gains: Gains) -> list[str]:
    totals: defaultdict[str, float] = defaultdict(float)
    for phrase, gain in gains:
        if phrase:
            totals[phrase] += gain
    notable = (phrase for phrase in totals if totals[phrase] >= TASTE.min_reason_gain)
    return sorted(notable, key=lambda phrase: -totals[phrase])


def _crowd_gains(learner: Learner, names: Sequence[str], hyperplane: Floats, row: Floats) -> Gains:
    above = row - learner.mean
    z_scores = above / np.sqrt(learner.covariance.diagonal() + 1e-9)
    columns = {name: names.index(name) for name in (WELL_LIKED, *_CROWD_PHRASES) if name in names}
    phrases = {
        name: words
        for name, (needed, words) in _CROWD_PHRASES.items()
        if name in columns and z_scores[columns[name]] >= needed
    }
    phrases |= {WELL_LIKED: phrases.get(STARS, "")}
    return [(phrases.get(name), float(hyperplane[column] * above[column])) for name, column in columns.items()]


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
