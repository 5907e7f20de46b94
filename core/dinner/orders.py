"""The transitions of ordering together."""

from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime
from zlib import crc32

from msgspec.structs import replace

from core.dinner.change import Change, MessageKind
from core.dinner.model import Actor, Dinner, OrderLine, Participant, Stage
from core.dinner.party import join
from core.dinner.rules import check_diner, check_host
from core.errors import UserError
from core.money import Money
from core.ranking.picks import Pick

MOST_LINES, MOST_OF_A_DISH = 20, 20


def check_has_place(dinner: Dinner) -> Pick:
    if dinner.winner is None or dinner.stage is Stage.CANCELLED:
        raise UserError("That meal has no place yet, or was called off.")
    return dinner.winner


def as_diner(dinner: Dinner, who: Participant, now: datetime) -> Change:
    """Ordering or paying says that one is in. After the meal, that goes only for those who were invited."""
    if dinner.is_decided and now < dinner.ends_at and not dinner.diner(who.member):
        return join(dinner, who, now)
    return Change(dinner.attended_by(who.member))


def change_order(
    dinner: Dinner, who: Participant, place_id: str, edit: Callable[[list[OrderLine]], list[OrderLine]], now: datetime
) -> Change:
    """Replace a diner's order with what `edit` makes of it."""
    if check_has_place(dinner).place_id != place_id:
        raise UserError("The meal has moved to another place. Press My order again.")
    if dinner.orders_closed:
        raise UserError("The orders are closed. The host can open them again, on the list.")

    def ordered(after: Dinner) -> Change:
        diner = check_diner(after, who.member)
        lines = merged(edit(diner.order))
        if len(lines) > MOST_LINES or any(line.quantity > MOST_OF_A_DISH for line in lines):
            raise UserError(f"An order takes up to {MOST_LINES} dishes, and {MOST_OF_A_DISH} of each.")
        return Change(after.with_participant(diner, order=lines)).sending(MessageKind.ORDER_LIST)

    return as_diner(dinner, who, now).then(ordered)


def merged(lines: Iterable[OrderLine]) -> list[OrderLine]:
    """Add up the lines that differ only in their quantity."""
    counts = Counter[OrderLine]()
    for line in lines:
        counts[replace(line, quantity=1)] += line.quantity
    return [replace(line, quantity=count) for line, count in counts.items()]


def close_orders(dinner: Dinner, actor: Actor, is_closed: bool) -> Change:
    check_has_place(dinner)
    if not (dinner.bill and dinner.bill.payer == actor.member):
        check_host(dinner, actor)
    return Change(replace(dinner, orders_closed=is_closed)).sending(MessageKind.ORDER_LIST)


def judge_dish(dinner: Dinner, member: int, key: str, verdict: int) -> Change:
    """Record whether a diner liked a dish of their own. The same verdict again takes it back."""
    diner = check_diner(dinner, member)
    lines = [
        replace(line, verdict=0 if line.verdict == verdict else verdict) if dish_key(line) == key else line
        for line in diner.order
    ]
    return Change(dinner.with_participant(diner, order=lines))


def dish_key(line: OrderLine) -> str:
    """Name a dish in a few characters."""
    return f"{crc32(line.name.encode()):x}"


def totals(lines: Iterable[OrderLine]) -> list[Money]:
    """Add up the lines that have a price, keeping currencies apart."""
    sums = Counter[str]()
    for line in lines:
        if line.price:
            sums[line.price.currency] += line.quantity * line.price.amount
    return [Money(amount, currency) for currency, amount in sums.items()]
