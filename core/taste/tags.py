"""What a listing says about a place, as columns from 0 to 1."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from core.places.cuisines import with_parents
from core.places.place import Place

CUISINE, CATEGORY, ATTRIBUTE, TOWN = "cuisine:", "category:", "attribute:", "town:"
TAG_KINDS = (CUISINE, CATEGORY, ATTRIBUTE, TOWN)
UNKNOWN = 0.5
_FEWEST_PLACES = 5
_MOST_TAGS = 168


def tags_of(place: Place) -> dict[str, bool]:
    cuisines = with_parents(place.categories)
    tags = {CUISINE + name: True for name in cuisines}
    tags |= {CATEGORY + name: True for name in place.categories if name not in cuisines}
    tags |= {ATTRIBUTE + name: value for name, value in place.attributes.items()}
    if place.price:
        tags |= {f"{ATTRIBUTE}Price.{level}": level == place.price for level in range(1, 5)}
    if place.lat is None and (town := town_of(place)):
        tags[TOWN + town] = True
    return tags


def town_of(place: Place) -> str:
    """Without coordinates, the end of the address is all that says which places are neighbours."""
    return place.address.rpartition(",")[2].strip()


def count_tags(places: Sequence[Place]) -> Counter[str]:
    return Counter(tag for place in places for tag, holds in tags_of(place).items() if holds)


def telling_tags(places: Sequence[Place]) -> list[str]:
    """The commonest tags that tell places apart. A cuisine counts even if one place serves it."""
    counts = count_tags(places)
    fit = [tag for tag, n in counts.items() if n < len(places) and (n >= _FEWEST_PLACES or tag.startswith(CUISINE))]
    return sorted(sorted(fit, key=lambda tag: (-counts[tag], tag))[:_MOST_TAGS])


def tag_matrix(places: Sequence[Place], tags: Sequence[str]) -> Floats:
    column = {tag: number for number, tag in enumerate(tags)}
    blank = np.array([UNKNOWN * tag.startswith(ATTRIBUTE) for tag in tags], np.float32)
    matrix = np.tile(blank, (len(places), 1))
    for row, place in zip(matrix, places, strict=True):
        for tag, holds in tags_of(place).items():
            if tag in column:
                row[column[tag]] = holds
    return matrix
