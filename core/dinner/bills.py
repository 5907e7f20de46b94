"""The transitions of the bill, and what members owe each other."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from core.dinner.change import Change, MessageKind
from core.dinner.model import EXPECTED, Actor, Bill, Dinner, OrderLine, Participant, Status
from core.dinner.orders import as_diner, check_has_place, totals
from core.dinner.rules import check_participant
from core.errors import UserError
from core.money import Money, divide
from core.requests.request import check_party_size


class Split(NamedTuple):
    """How a payer wants a total divided. With nobody chosen, it is among those who share it now, or else the diners."""

    total: Money
    by_order: bool
    among: Sequence[int] = ()
    others: Sequence[Participant] = ()
    """They came without saying so, and share it too."""


class Debt(NamedTuple):
    """What another member owes the one who asks, which is negative if it is owed to them."""

    other: int
    money: Money
    payment: int | None = None
    """If it was marked as paid, the ID of that."""


def check_paying(dinner: Dinner, member: int) -> None:
    """A meal has one bill, so that two people who both put it in cannot count it twice."""
    if dinner.bill is None:
        check_has_place(dinner)
        check_participant(dinner, member, EXPECTED)
    elif dinner.bill.payer != member:
        raise UserError("This meal has a bill already. Whoever paid can change it, and they or an admin withdraw it.")


def sharers(dinner: Dinner) -> list[int]:
    return [*dinner.bill.shares] if dinner.bill else dinner.party.coming.members


def doubt(dinner: Dinner, payer: int, split: Split) -> str:
    """Return why a bill looks like a slip, if it does."""
    ordered = totals(line for one in dinner.party.participants for line in one.order)
    if split.total.is_doubtful_for(max(dinner.head_count, 1)):
        return "That is a lot."
    if split.by_order and any(
        one.currency == split.total.currency and one.amount > split.total.amount * 1.1 for one in ordered
    ):
        return "The orders come to more, so a price in them may be wrong."
    return "Nobody else shares it." if not split.others and {*(split.among or sharers(dinner))} <= {payer} else ""


def pay(dinner: Dinner, payer: Participant, split: Split, now: datetime) -> Change:
    """Put in the bill, or correct it. Splitting it by the orders closes them."""
    check_paying(dinner, payer.member)
    if split.total.amount <= 0:
        raise UserError("That is nothing. How much did you pay?")
    if split.others and split.by_order:
        raise UserError("Split it evenly first. Those whom you add can then give their orders, and you can change it.")

    def divided(dinner: Dinner) -> Change:
        chosen = {*(split.among or sharers(dinner)), *(one.member for one in split.others)}
        for other in split.others:
            dinner = replace(dinner, party=dinner.party.adding(other)).with_participant(other, status=Status.IN)
        check_party_size(dinner.head_count)
        among = sorted(chosen & {*dinner.party.members, *sharers(dinner)})
        if not among:
            raise UserError("Who shares it? None of those is at this meal.")
        # An odd cent goes to the payer first, and then to someone else at each meal.
        first = dinner.id % len(among)
        in_turn = sorted(among[first:] + among[:first], key=lambda member: member != payer.member)
        shares = divide(split.total.amount, _weights(dinner, in_turn, split.by_order))
        bill, is_closed = Bill(payer.member, split.total.currency, shares), dinner.orders_closed or split.by_order
        change = Change(replace(dinner, bill=bill, is_split_by_order=split.by_order, orders_closed=is_closed))
        change = change.sending(MessageKind.BILL)
        return change.sending(MessageKind.ORDER_LIST) if is_closed != dinner.orders_closed else change

    return (Change(dinner) if dinner.bill else as_diner(dinner, payer, now)).then(divided)


def _weights(dinner: Dinner, members: Sequence[int], by_order: bool) -> dict[int, Fraction]:
    """Whoever has left took their guests and order along, so the shares can then only keep their proportions."""
    diners = [diner for member in members if (diner := dinner.participant(member))]
    if len(diners) == len(members):
        return _by_order(dinner, diners) if by_order else _by_head(diners)
    if not (dinner.bill and by_order == dinner.is_split_by_order and dinner.bill.shares.keys() >= {*members}):
        raise UserError("Someone who shares it has left. Untick them, or change only the total.")
    return {member: Fraction(dinner.bill.shares[member] or 1) for member in members}


def _by_head(diners: Sequence[Participant]) -> dict[int, Fraction]:
    return {one.member: Fraction(1 + one.guests) for one in diners}


def _by_order(dinner: Dinner, diners: Sequence[Participant]) -> dict[int, Fraction]:
    """Each one's own dishes, and their part of the shared ones. All else in the total then follows in proportion."""
    if dinner.went_to and not dinner.ate_what_was_ordered:
        raise UserError("The orders were for another place. Split it evenly.")
    shared = [line for one in dinner.party.participants for line in one.order if line.is_shared]
    own = {one.member: [line for line in one.order if not line.is_shared] for one in diners}
    lines = [*shared, *chain(*own.values())]
    if unpriced := [line.name for line in lines if not line.price]:
        raise UserError(f"What did “{unpriced[0]}” cost? Whoever ordered it can say in My order. Or split it evenly.")
    if len(totals(lines)) > 1:
        raise UserError("The orders are in two currencies. Mend that in My order, or split it evenly.")

    def cost(lines: Iterable[OrderLine]) -> int:
        return sum(total.amount for total in totals(lines))

    heads = _by_head(diners)
    weights = {member: cost(own[member]) + cost(shared) * heads[member] / sum(heads.values()) for member in own}
    # Only at a table that shared everything does no order of one's own go without saying.
    if unknown := [one.name for one in diners if not weights[one.member] or (not one.order and any(own.values()))]:
        raise UserError(f"What did {unknown[0]} have? They can say in My order. Or untick them, or split it evenly.")
    return weights


def withdraw(dinner: Dinner, actor: Actor) -> Change:
    if dinner.bill is None:
        raise UserError("This meal has no bill.")
    if not actor.is_admin:
        check_paying(dinner, actor.member)
    return Change(replace(dinner, bill=None, is_split_by_order=False)).sending(MessageKind.BILL)
