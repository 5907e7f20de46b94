"""The orders that were eaten."""

from typing import Any

from core.days import day_number
from core.dinner.model import Basket, Dinner, OrderLine, Stage
from storage.state.database import Session, to_json

NEWEST_BASKETS = 1000
"""So many of a server's count for its menus."""


def basket_rows(dinner: Dinner) -> list[tuple[Any, ...]]:
    """Return the orders of a meal that is over, if it was where they were for."""
    if not (dinner.stage is Stage.OVER and dinner.went_to and dinner.ate_what_was_ordered):
        return []
    same = dinner.server, dinner.went_to[0], day_number(dinner.request.at.date())
    return [(one.member, *same, to_json(one.order)) for one in dinner.party.participants if one.order]


async def load_baskets(db: Session, server: int) -> list[Basket]:
    return await db.json(
        list[Basket],
        "SELECT json_group_array(json_array(member, place, json(lines)))"
        " FROM (SELECT * FROM baskets WHERE server = ? ORDER BY day DESC LIMIT ?)",
        server,
        NEWEST_BASKETS,
    )


async def last_order(db: Session, server: int, member: int, place: str) -> list[OrderLine]:
    return (
        await db.json(
            list[OrderLine],
            "SELECT lines FROM baskets WHERE (member, server, place) = (?, ?, ?) ORDER BY day DESC LIMIT 1",
            member,
            server,
            place,
        )
        or []
    )
