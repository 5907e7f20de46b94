"""A ranked place, with everything that is said about it to the group."""

from collections.abc import Sequence

import msgspec

from core.menus.menu import Note
from core.places.diets import Need
from core.places.hours.rules import CLOSED, OPEN
from core.places.place import MET, Place
from core.ranking.context import RankingContext
from core.ranking.diner import PublicView
from core.ranking.limits import Limit
from core.ranking.orders import TableOrder, table_order
from core.ranking.reasons import Reason


class Pick(msgspec.Struct, frozen=True):
    """A place on the card. Only `ruled_out` depends on anything private."""

    place: Place
    """As it stood when picked, without its attributes."""
    km: float | None
    open: bool | None
    """None if that is unknown. Only a place that a member suggested can be shut."""
    order: TableOrder
    reasons: list[Reason] = []
    needs: list[Need] = []
    """Those that the request names or a diner has shared. The card labels these, and no others."""
    beyond: list[Limit] = []
    """The request's limits that it breaks, because a member suggested it or too few places fit."""
    ruled_out: bool = False
    """A diner's own limits exclude it, and it is here only as a suggestion. This is never shown."""
    is_for_turn: bool = False
    """It is a place of the member whose turn it is."""
    reviewed: bool = True
    """The area's source says how good it is."""

    @property
    def place_id(self) -> str:
        return self.place.id

    @property
    def unconfirmed(self) -> list[Need]:
        return [need for need in self.needs if self.place.support(need) not in MET]


def is_open(context: RankingContext, row: int) -> bool | None:
    """Return whether the place is open for the meal, or None if that is unknown."""
    if context.table.closed[row] or context.opening[row] == CLOSED:
        return False
    return True if context.opening[row] == OPEN else None


def order_at(context: RankingContext, row: int, view: PublicView, notes: Sequence[Note]) -> TableOrder:
    request = context.request
    return table_order(
        context.area, row, view, notes, request.craving, request.budget, request.unwanted_dishes, request.at
    )
