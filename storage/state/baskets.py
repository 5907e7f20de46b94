"""The orders that were eaten."""

from core.days import day_number
from core.dinner.model import Basket, Dinner, OrderLine, Stage
from storage.state.database import Session, to_json

NEWEST_BASKETS = 1000
"""So many of a server's count for its menus."""


async def save_baskets(db: Session, dinner: Dinner) -> None:
    """Copy the orders of a meal that is over, if it was where they were for. Saving its diners has dropped any copy."""
    if dinner.stage is Stage.OVER and dinner.went_to and dinner.ate_what_was_ordered:
        same = dinner.id, dinner.server, dinner.went_to[0], day_number(dinner.request.at.date())
        await db.run_many(
            "INSERT INTO baskets (dinner, server, place, day, member, lines) VALUES (?, ?, ?, ?, ?, ?)",
            [(*same, one.member, to_json(one.order)) for one in dinner.party.participants if one.order],
        )


async def load_baskets(db: Session, server: int) -> list[Basket]:
    return await db.json(
        list[Basket],
        "SELECT json_group_array(json_array(member, place, json(lines)))"
        " FROM (SELECT * FROM baskets WHERE server = ? ORDER BY day DESC LIMIT ?)",
        *(server, NEWEST_BASKETS),
    )


async def last_order(db: Session, server: int, member: int, place: str) -> list[OrderLine]:
    return (
        await db.json(
            list[OrderLine],
            "SELECT lines FROM baskets WHERE (member, server, place) = (?, ?, ?) ORDER BY day DESC LIMIT 1",
            *(member, server, place),
        )
        or []
    )
