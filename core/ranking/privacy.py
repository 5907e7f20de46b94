"""The privacy rule: what others see is computed only from what is public.

Ranking may use everything about the diners. Whatever describes its result is given a `PublicView` of them instead.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from core.requests.request import Diner, Preferences

MIN_GROUP = 3
"""The fewest people whose figures can be shown together without revealing any one person's."""


@dataclass(frozen=True)
class PublicView:
    """What may be known of a group of diners by whoever reads the result."""

    diners: Sequence[Diner]
    """Those whose needs may be seen, with nothing else that is private."""
    is_complete: bool
    """Whether that is everybody, so that a list of dishes can be said to suit them all."""
    shows_figures: bool

    @classmethod
    def of(cls, diners: Sequence[Diner], reader: Diner | None = None) -> Self:
        """The view of a whole channel, or of one `reader`, who also sees their own data."""
        seen = [d if d is reader else _needs_only(d) for d in diners if d is reader or d.needs_are_public]
        # A stranger has the crowd's taste, which anyone can look up, and so hides nobody's score.
        return cls(seen, len(seen) == len(diners), sum(diner.known for diner in diners) >= MIN_GROUP)

    @classmethod
    def unrestricted(cls, diners: Sequence[Diner]) -> Self:
        """For a reader who supplied all of the data, as in the terminal."""
        return cls(diners, is_complete=True, shows_figures=True)


def _needs_only(diner: Diner) -> Diner:
    said = diner.preferences
    return Diner(diner.hyperplane[:0], Preferences(needs=said.needs, avoids=said.avoids))
