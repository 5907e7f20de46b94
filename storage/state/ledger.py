"""Who owes whom: the shares of bills, and the payments that settle them."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from core.dinner.bills import Debt
from core.dinner.model import Dinner
from core.money import Money
from storage.state.database import Session, to_json
from storage.state.outbox import new_id

UNDO_WITHIN = timedelta(days=30)
_INSERT = "INSERT INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?, ?)"


async def save_bill(db: Session, dinner: Dinner) -> None:
    await db.write("DELETE FROM ledger WHERE dinner = ?", dinner.id)
    if bill := dinner.bill:
        owner, at = (dinner.server, dinner.id, bill.payer), dinner.meal_at
        await db.run_many(_INSERT, [(new_id(), *owner, *share, bill.currency, at) for share in bill.shares.items()])


async def load_debts(db: Session, server: int, member: int) -> list[Debt]:
    """Return the member's open balances, netted with each other member in each currency. Their own debts lead."""
    rows = await db.run(
        """
        SELECT other, sum(owed) AS balance, currency FROM (
            SELECT debtor AS other, sum(amount) AS owed, currency FROM ledger
            WHERE creditor = ?2 AND server = ?1 GROUP BY debtor, currency
            UNION ALL SELECT creditor, -sum(amount), currency FROM ledger
            WHERE debtor = ?2 AND server = ?1 GROUP BY creditor, currency)
        GROUP BY other, currency HAVING balance ORDER BY balance > 0, abs(balance) DESC
        """,
        server,
        member,
    )
    return [Debt(other, Money(amount, currency)) for other, amount, currency in rows]


async def load_payments(db: Session, server: int, member: int, now: datetime) -> list[Debt]:
    """Return the debts to or from the member that were lately marked as paid, newest first."""
    rows = await db.run(
        "SELECT iif(debtor = ?2, creditor, debtor), iif(debtor = ?2, amount, -amount), currency, id FROM ledger"
        " WHERE server = ?1 AND dinner IS NULL AND at > ?3 AND ?2 IN (+creditor, +debtor) ORDER BY at DESC",
        server,
        member,
        now - UNDO_WITHIN,
    )
    return [Debt(other, Money(amount, currency), payment) for other, amount, currency, payment in rows]


async def add_payment(db: Session, server: int, member: int, debt: Debt, now: datetime) -> None:
    payer, payee = (debt.other, member) if debt.money.amount > 0 else (member, debt.other)
    row = new_id(), server, None, payer, payee, abs(debt.money.amount), debt.money.currency, now
    await db.write(_INSERT, *row)


async def delete_payment(db: Session, payment: int) -> None:
    await db.write("DELETE FROM ledger WHERE id = ?", payment)


async def entries_of(db: Session, member: int) -> list[tuple[int, bool, int, int, int, str, float]]:
    """Return the server, whether it is a payment, the creditor, debtor, amount, currency and time of each row."""
    return await db.run(
        "SELECT server, dinner IS NULL, creditor, debtor, amount, currency, at FROM ledger"
        " WHERE creditor = ?1 OR debtor = ?1 ORDER BY at",
        member,
    )


async def servers_of(db: Session, member: int) -> list[int]:
    return await db.column("SELECT DISTINCT server FROM ledger WHERE creditor = ?1 OR debtor = ?1", member)


async def anonymise(db: Session, server: int, member: int) -> None:
    """Give the member a new ID that says nothing, so that everyone else's figures stay as they are."""
    alias = -new_id() - 1
    for column in ("creditor", "debtor"):
        await db.write(f"UPDATE ledger SET {column} = ? WHERE server = ? AND {column} = ?", alias, server, member)


async def last_names(db: Session, server: int, members: Collection[int]) -> dict[int, str]:
    """Return the name under which each member last dined, where there is one."""
    rows = await db.run(
        "SELECT value, (SELECT json_extract(participants.details, '$.name')"
        " FROM participants CROSS JOIN dinners ON dinners.id = dinner WHERE member = value AND server = ?"
        " ORDER BY participants.rowid DESC LIMIT 1) FROM json_each(?)",
        server,
        to_json(members),
    )
    return {member: name for member, name in rows if name}


async def whole_ledgers(db: Session) -> dict[int, tuple[int, list[Any]]]:
    """Return each server's rows, after the number of writes that led to them."""
    return {
        server: (writes, await db.run("SELECT * FROM ledger WHERE server = ?", server))
        for server, writes in await db.run("SELECT id, ledger_writes FROM servers")
    }


async def replace_ledger(db: Session, server: int, writes: int, rows: list[Any]) -> None:
    await db.write("DELETE FROM ledger WHERE server = ?", server)
    await db.run_many(_INSERT, rows)
    await db.write("UPDATE servers SET ledger_writes = ? WHERE id = ?", writes, server)
