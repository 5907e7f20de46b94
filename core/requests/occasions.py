"""What each wish about the occasion is called, how it is asked for, and which of a place's attributes answer it."""

from collections.abc import Mapping
from typing import NamedTuple

from core.dishes.spelling import read_table


class Occasion(NamedTuple):
    """Something that a request can ask of a place, such as outdoor seating."""

    label: str
    opposite: str
    """What it is called when it is ruled out."""
    is_limit: bool
    """A place that is known to lack it is ruled out. A matter of opinion only changes the order."""
    attributes: list[str]
    """Any one of these meets it. One that starts with `!` does so by being false."""
    phrases: list[str]

    def answer(self, stated: Mapping[str, bool]) -> int:
        """Return 1 if a place with these attributes meets it, -1 if it does not, and 0 if that is unknown."""
        if not stated:
            return 0
        met = [stated[key] == (key == name) for name in self.attributes if (key := name.removeprefix("!")) in stated]
        return 1 if any(met) else -1 if met else 0


OCCASIONS = {
    name: Occasion(label, opposite, bool(is_limit), attributes.split(), phrases)
    for (name, label, opposite, is_limit, attributes), phrases in read_table("occasions", "core.requests")
}
ORDERED_IN = frozenset({"takeaway", "delivery"})
EATEN_ELSEWHERE = ORDERED_IN | {"drive-through"}
"""With one of these, a place needs no tables."""
BRIEF = EATEN_ELSEWHERE | {"quick"}
"""With one of these, the visit is as short as one to a counter."""
