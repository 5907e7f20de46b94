"""The bill's form, its shares, and who owes what."""

from collections.abc import Mapping
from typing import Any

from discord import ButtonStyle, ui

from bot.discord.cards.controls import (
    ALL,
    Action,
    FormValues,
    button,
    custom_id,
    form,
    optional_field,
    people_select,
    select,
    text_field,
)
from bot.discord.cards.layout import GREEN, GREY, Card, card, row, small
from bot.discord.cards.paging import Page
from bot.discord.cards.text import advice, lines, plain, verbatim
from bot.services.dinners.balances import Balances
from bot.wording import calendar_day, counted, dotted, money
from core.dinner.bills import Debt, sharers
from core.dinner.model import Dinner
from core.money import Money
from core.ranking.picks import Pick
from core.requests.request import MAX_DINERS

EVENLY, BY_ORDER = "evenly", "by order"


def bill_form(dinner: Dinner, payer: int, sent: FormValues) -> ui.Modal:
    """Return the form, filled in as it was last `sent`, or else with the bill as it stands."""
    usual = {
        "total": [f"{dinner.bill.total.number} {dinner.bill.currency}"] if dinner.bill else [],
        "split": [BY_ORDER if dinner.is_split_by_order else EVENLY],
        "among": [*map(str, sharers(dinner) if dinner.bill else {*sharers(dinner), payer})],
    }
    values = {name: sent[name] or value for name, value in usual.items()}
    hint = "With tax, tip and delivery."
    names = {one.member: one.name for one in dinner.party.participants}
    members = [*dict.fromkeys([*map(int, usual["among"]), *dinner.party.expected.members])][:MAX_DINERS]
    people = {str(member): names.get(member, "Someone who has left") for member in members}
    ways = {EVENLY: "Evenly", BY_ORDER: "By what each ordered"}
    among = select("among", "All who were in", people, values["among"], ALL)
    return form(
        "I paid",
        custom_id(Action.BILL, dinner.id, *sent["asked"]),
        text_field("total", "The total", "84.50", hint, 30, text="".join(values["total"])),
        optional_field("Split it", select("split", "Evenly", ways, values["split"])),
        optional_field("Who shares it", among, "Guests count for whoever brought them."),
        optional_field("Anyone else who came", people_select("others", None, sent["others"])),
    )


def retry_card(problem: str, action: Action, *arguments: object) -> Card:
    """Ask about a form that could not be used, and offer it again as it was sent."""
    return card(advice(problem), button("Back to the form", action, *arguments, style=ButtonStyle.primary), colour=GREY)


def shares_card(dinner: Dinner, winner: Pick) -> Card:
    meal = dotted(
        plain(dinner.went_to[1] if dinner.went_to else winner.place.name), calendar_day(dinner.request.at.date())
    )
    pay = button("Change" if dinner.bill else "I paid", Action.ASK_BILL, dinner.id, "posted")
    if not (bill := dinner.bill):
        return card(f"The bill was withdrawn.\n{small(meal)}", pay, colour=GREY)
    names = {one.member: one.name for one in dinner.party.participants}
    shares = [
        dotted(
            _name(member, names),
            money(Money(amount, bill.currency)),
            (diner := dinner.participant(member)) and diner.guests and f"with {counted(diner.guests, 'guest')}",
            member == bill.payer and "their own share",
        )
        for member, amount in sorted(bill.shares.items(), key=lambda share: names.get(share[0], "~"))
    ]
    how = "Split by what each ordered, with extras in proportion" if dinner.is_split_by_order else "Split evenly"
    return card(
        lines(f"### {_name(bill.payer, names)} paid {money(bill.total)}", small(meal), *shares, small(how)),
        row(pay, button("Withdraw", Action.WITHDRAW_BILL, dinner.id), button("Who owes what", Action.BALANCES, 0)),
        colour=GREEN,
    )


def balances_card(found: Balances, viewer: int, number: int) -> Card:
    page, own = Page(found.debts, number), found.how_to_pay.get(viewer)
    is_settled = all(debt.payment for debt in found.debts)
    return card(
        lines("### Who owes what", is_settled and "You are settled up."),
        *(_entry(debt, found) for debt in page.items),
        lines(own and f"To pay you: {verbatim(own)}", small(page.position, "I move no money, and remind nobody")),
        row(
            *page.buttons(Action.BALANCES),
            button("How to pay me", Action.ASK, Action.HOW_TO_PAY),
            button("Back", Action.PLANS),
        ),
    )


def _entry(debt: Debt, found: Balances) -> ui.Section[Any]:
    if debt.payment:
        return ui.Section(
            small(debt_line(debt, found.names)), accessory=button("Undo", Action.UNDO_PAYMENT, debt.payment)
        )
    how = debt.money.amount < 0 and found.how_to_pay.get(debt.other)
    settle = button("Mark paid", Action.MARK_PAID, debt.other, *debt.money, style=ButtonStyle.success)
    return ui.Section(lines(debt_line(debt, found.names), how and verbatim(how)), accessory=settle)


def debt_line(debt: Debt, names: Mapping[int, str]) -> str:
    amount = money(Money(abs(debt.money.amount), debt.money.currency))
    if debt.money.amount > 0:
        return f"{_name(debt.other, names)} {'paid' if debt.payment else 'owes'} you **{amount}**"
    return f"You {'paid' if debt.payment else 'owe'} {_name(debt.other, names, 'a former member')} **{amount}**"


def _name(member: int, names: Mapping[int, str], if_forgotten: str = "A former member") -> str:
    return if_forgotten if member < 0 else plain(names.get(member, ""), 24) or f"<@{member}>"
