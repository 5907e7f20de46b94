"""Who owes what, and marking it as paid."""

from typing import NamedTuple

from bot.services.context import Context
from bot.services.places.editing import Editor
from core.dinner.bills import Debt
from core.errors import UserError
from storage.state import ledger
from storage.state.members import load_profiles


class Balances(NamedTuple):
    """One member's open debts and latest payments in a server. The rest is by member."""

    debts: list[Debt]
    names: dict[int, str]
    how_to_pay: dict[int, str]


async def balances(context: Context, server_id: int, member: int) -> Balances:
    db = context.db
    debts = await ledger.load_debts(db, server_id, member) + await ledger.load_payments(
        db, server_id, member, context.now()
    )
    profiles = await load_profiles(db, server_id, [member, *(one.other for one in debts if one.money.amount < 0)])
    names = await ledger.last_names(db, server_id, {one.other for one in debts})
    return Balances(debts, names, {other: profile.how_to_pay for other, profile in profiles.items()})


async def everywhere(context: Context, member: int) -> list[Balances]:
    return [await balances(context, server_id, member) for server_id in await ledger.servers_of(context.db, member)]


async def mark_paid(context: Context, asker: Editor, debt: Debt) -> None:
    """Settle a debt only if it is still as it was shown, so that a second press counts for nothing."""
    async with context.db.transaction() as writing:
        if debt not in await ledger.load_debts(writing, asker.server, asker.member):
            raise UserError("That has been marked as paid already, or has changed. Open Who owes what again.")
        await ledger.add_payment(writing, asker.server, asker.member, debt, context.now())


async def undo_payment(context: Context, asker: Editor, payment: int) -> None:
    async with context.db.transaction() as writing:
        if payment not in (
            one.payment for one in await ledger.load_payments(writing, asker.server, asker.member, context.now())
        ):
            raise UserError("That has been undone already, or is too long ago.")
        await ledger.delete_payment(writing, payment)
