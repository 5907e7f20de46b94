"""What a town's places, taken together, tell about each of them."""

from collections.abc import Sequence

from core.places.branches import with_local_brands
from core.places.name_cuisines import with_guessed_cuisines
from core.places.place import Place


def inferred(places: Sequence[Place]) -> list[Place]:
    """The places in the same order, with their local chains and guessed cuisines."""
    return with_guessed_cuisines(with_local_brands(places))
