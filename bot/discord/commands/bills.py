"""I paid, and who owes what."""

from functools import partial

from bot.discord.cards.bills import BY_ORDER, balances_card, bill_form, retry_card
from bot.discord.cards.controls import Action, FormValues, form_texts, form_values
from bot.discord.cards.forms import LONGEST_HOW_TO_PAY
from bot.discord.commands.base import (
    Cog,
    Interaction,
    actor_of,
    change_in_private,
    control,
    editor_of,
    recall,
    remember,
    server_of,
    snapshot_of,
)
from bot.discord.commands.who import chosen_people
from bot.discord.members import participants_for
from bot.discord.replies import Reply, acknowledge_privately
from bot.services.dinners import balances
from bot.services.members.settings import change_profile
from bot.wording import money
from core.dinner import bills
from core.dinner.model import Dinner
from core.errors import UserError
from core.money import Money, parse_money
from core.text import clip


class Bills(Cog):
    """The controls of a bill, and of a member's balances."""

    @control(Action.ASK_BILL, None)
    async def ask(self, interaction: Interaction, dinner: Dinner, _origin: str = "", token: str = "") -> Reply:
        """`_origin` only gives the button on the shares an ID of its own. `token` recalls a form that was refused."""
        member = interaction.user.id
        bills.check_paying(dinner, member)
        sent = recall(interaction, token) if token else FormValues(list)
        return bill_form(dinner, member, sent)

    @control(Action.BILL, acknowledge_privately, per_minute=20)
    async def pay(self, interaction: Interaction, dinner: Dinner, asked: str = "") -> Reply:
        """`asked` is a total that was questioned, and which counts if it is sent again."""
        sent = form_values(interaction)
        [payer], server = participants_for([interaction.user]), await snapshot_of(interaction, town=dinner.request.town)
        bills.check_paying(dinner, payer.member)
        try:
            total = parse_money("".join(sent["total"]), server.country, dinner.bill.currency if dinner.bill else "")
            by_order = sent["split"] == [BY_ORDER] if sent["split"] else dinner.is_split_by_order
            others = await chosen_people(interaction, sent["others"]) if sent["others"] else ()
            split = bills.Split(total, by_order, [*map(int, sent["among"])], others)
            if (doubt := bills.doubt(dinner, payer.member, split)) and asked != str(total.amount):
                sent["asked"] = [str(total.amount)]
                raise UserError(f"{doubt} Was it {money(total)}, split like that? If so, send the form again as it is.")
            paying = partial(bills.pay, payer=payer, split=split, now=server.now)
            await change_in_private(interaction, dinner.id, paying, "The shares are in the channel, and in `/plans`.")
        except UserError as error:
            return retry_card(str(error), Action.ASK_BILL, dinner.id, "retry", remember(interaction, sent))
        return None

    @control(Action.WITHDRAW_BILL, acknowledge_privately)
    async def withdraw(self, interaction: Interaction, dinner_id: int) -> None:
        withdrawing = partial(bills.withdraw, actor=actor_of(interaction))
        await change_in_private(interaction, dinner_id, withdrawing, "Withdrawn. I paid puts in another.")

    @control(Action.BALANCES, acknowledge_privately, per_minute=60)
    async def who_owes(self, interaction: Interaction, page: int = 0) -> Reply:
        found = await balances.balances(self.context, server_of(interaction), interaction.user.id)
        return balances_card(found, interaction.user.id, page)

    @control(Action.MARK_PAID, per_minute=60)
    async def mark_paid(self, interaction: Interaction, other: int, amount: int, currency: str = "") -> Reply:
        await balances.mark_paid(self.context, editor_of(interaction), bills.Debt(other, Money(amount, currency)))
        return await self.who_owes(interaction)

    @control(Action.UNDO_PAYMENT, per_minute=60)
    async def undo_payment(self, interaction: Interaction, payment: int) -> Reply:
        await balances.undo_payment(self.context, editor_of(interaction), payment)
        return await self.who_owes(interaction)

    @control(Action.HOW_TO_PAY, per_minute=10)
    async def how_to_pay(self, interaction: Interaction) -> Reply:
        text = clip(form_texts(interaction)["text"], LONGEST_HOW_TO_PAY)
        await change_profile(self.context, editor_of(interaction), how_to_pay=text)
        return await self.who_owes(interaction)
