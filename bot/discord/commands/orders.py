"""My order, and closing the orders."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.discord.cards.bills import retry_card
from bot.discord.cards.controls import Action, chosen_values, form_texts
from bot.discord.cards.my_order import as_typed, order_panel, typed_order_form
from bot.discord.cards.text import lines
from bot.discord.commands.base import (
    Cog,
    Interaction,
    actor_of,
    change_in_private,
    control,
    recall,
    remember,
)
from bot.discord.members import participants_for
from bot.discord.replies import Reply, acknowledge_privately, confirm
from bot.services.dinners import lifecycle
from bot.services.dinners.orders import OrderOptions
from core.dinner import orders
from core.dinner.model import Dinner, OrderLine
from core.dinner.rules import check_diner
from core.errors import UserError

Edit = Callable[[list[OrderLine]], list[OrderLine]]


class Orders(Cog):
    """The controls of a diner's order, and of the list."""

    @control(Action.ORDER, acknowledge_privately, per_minute=60)
    async def my_order(self, interaction: Interaction, options: OrderOptions, page: str = "0") -> Reply:
        return order_panel(options, int(next(iter(chosen_values(interaction)), page)))

    @control(Action.ADD_DISHES, acknowledge_privately, per_minute=60)
    async def add(self, interaction: Interaction, options: OrderOptions, page: int, _select: str) -> None:
        keys = chosen_values(interaction)
        if not options.choices.keys() >= {*keys}:
            raise UserError("The menu has changed. Press My order again.")
        await self._change(interaction, options, lambda own: own + [options.choices[key].line for key in keys], page)

    @control(Action.REPEAT_ORDER, acknowledge_privately, per_minute=60)
    async def repeat(self, interaction: Interaction, options: OrderOptions) -> None:
        await self._change(interaction, options, lambda own: own or options.last)

    @control(Action.ASK_TYPED_ORDER, None)
    async def ask(self, interaction: Interaction, dinner: Dinner, token: str = "") -> Reply:
        order = diner.order if (diner := dinner.participant(interaction.user.id)) else []
        texts = [lines(*(as_typed(one) for one in order if one.is_shared == is_shared)) for is_shared in (False, True)]
        return typed_order_form(dinner, *(recall(interaction, token) if token else texts))

    @control(Action.TYPED_ORDER, acknowledge_privately, per_minute=30)
    async def type_order(self, interaction: Interaction, options: OrderOptions) -> Reply:
        typed = form_texts(interaction)
        texts = typed["dishes"], typed["shared"]
        try:
            order = await self.context.compute(
                lambda: options.typed(*texts, {as_typed(one): one for one in options.own})
            )
            await self._change(interaction, options, lambda _: order)
        except UserError as error:
            return retry_card(str(error), Action.ASK_TYPED_ORDER, options.dinner.id, remember(interaction, texts))
        return None

    async def _change(self, interaction: Interaction, options: OrderOptions, edit: Edit, page: int = 0) -> None:
        [who], now = participants_for([interaction.user]), self.context.now()
        ordering = partial(orders.change_order, who=who, place_id=options.place.id, edit=edit, now=now)
        dinner = await lifecycle.apply(self.context, options.dinner.server, options.dinner.id, ordering)
        await confirm(interaction, order_panel(replace(options, own=check_diner(dinner, who.member).order), page))
        await self.bot.notifier.send_due(dinner.server, dinner.id, interaction)

    @control(Action.CLOSE_ORDERS, acknowledge_privately)
    async def close(self, interaction: Interaction, dinner_id: int, is_closed: bool) -> None:
        closing = partial(orders.close_orders, actor=actor_of(interaction), is_closed=is_closed)
        await change_in_private(interaction, dinner_id, closing, "Closed." if is_closed else "They are open again.")
