"""How much may be said to a group without giving one of them away."""

from collections.abc import Sequence
from enum import StrEnum

from core.group.request import Diner, avoided_by_all
from core.menus.model import Palate

CROWD = 3
"""So many people hide one person among them."""


class Candour(StrEnum):
    FULL = "full"
    ORDER = "order"
    """Enough people to hide who avoids what, but too few with tastes of their own to hide a score."""
    SHARED = "shared"
    """So few that only what they all avoid can shape the order."""
    NONE = "none"
    """Anything that depends on the diners would be about one person."""


def candour_for(members: Sequence[Diner], guests: int = 0) -> Candour:
    """Strangers and guests have the crowd's taste, which anyone can look up, so they hide nobody's score."""
    known = sum(member.known for member in members)
    if known >= CROWD or (known == 0 and len(members) + guests >= CROWD):
        return Candour.FULL
    return Candour.ORDER if len(members) >= CROWD else Candour.SHARED if len(members) + guests > 1 else Candour.NONE


def palates_to_show(diners: Sequence[Diner], candour: Candour) -> list[Palate]:
    """With none, the order is a general one that has something vegetarian."""
    if candour is Candour.SHARED:
        shared = avoided_by_all(diners)
        return [Palate(shared)] if shared else []
    return [] if candour is Candour.NONE else [diner.palate for diner in diners]
