"""A diner's own order, in private, and the list of everyone's."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from discord import ButtonStyle, ui
from discord.utils import as_chunks, format_dt
from msgspec.structs import replace

from bot import menu_wording, place_wording
from bot.discord.cards.controls import ALL, Action, Button, button, custom_id, form, select, text_field
from bot.discord.cards.dinner import names
from bot.discord.cards.layout import (
    MOST_TEXT,
    SAFFRON,
    Card,
    MessageParts,
    Part,
    button_rows,
    card,
    embed,
    row,
    ruled,
    small,
)
from bot.discord.cards.published_menu import CAUTION
from bot.discord.cards.text import lines, plain, within
from bot.services.dinners.orders import Choice, OrderOptions
from bot.wording import capitalised, dotted, money
from core.dinner.model import Dinner, OrderLine, Party, Stage
from core.dinner.orders import MOST_LINES, dish_key, merged, totals
from core.ranking.orders import unconfirmed_meat
from core.ranking.picks import Pick
from core.text import clip

_SELECTS = 4
_A_PAGE = _SELECTS * ALL
_MOST_CONTENT, _MOST_JUDGED = 1900, 3


def order_panel(options: OrderOptions, page: int) -> Card:
    dinner, choices = options.dinner, list(options.choices.items())
    own = [
        lines(
            dotted(plain(_named(line), 240), _price(line), line.is_shared and "to share"),
            small(plain(_warning(options.judged(line), options), 300)),
        )
        for line in options.own
    ]
    summary = lines(
        f"### Your order · {plain(options.place.name)}",
        within(own, 2800) or small("Nothing yet."),
        small(
            _total(options.own),
            not all(line.price for line in options.own) and "To add a price, such as 9.00, press **Change it**",
        ),
        options.unconfirmed and small(f"⚠ {place_wording.not_confirmed(options.unconfirmed)}"),
    )
    if dinner.orders_closed:
        return card(summary, small("The orders are closed. The host can press **Open again** on the list."))
    pages = {str(number): _span(stretch, options) for number, stretch in enumerate(as_chunks(choices, _A_PAGE))}
    shown = choices[page * _A_PAGE :][:_A_PAGE]
    last = not options.own and options.last
    again = button("Same as last time", Action.REPEAT_ORDER, dinner.id, style=ButtonStyle.primary) if last else None
    return card(
        summary,
        small(plain("Last time: " + ", ".join(line.name for line in last), 300)) if last else None,
        row(again, button("Change it" if options.own else "Type it", Action.ASK_TYPED_ORDER, dinner.id)),
        *(_dishes(options, page, at, shown[at : at + ALL]) for at in range(0, len(shown), ALL)),
        select(custom_id(Action.ORDER, dinner.id), "More of the menu", pages) if len(pages) > 1 else None,
        small("The channel sees your dishes", options.avoided and "Only you see the warnings", CAUTION),
    )


def _dishes(options: OrderOptions, page: int, at: int, choices: Sequence[tuple[str, Choice]]) -> ui.Select[Any]:
    labels = {key: dotted(clip(one.line.name, 80), one.line.price and money(one.line.price)) for key, one in choices}
    identifier = custom_id(Action.ADD_DISHES, options.dinner.id, page, at)
    control = select(identifier, _span(choices, options), labels, most=MOST_LINES)
    for option, (_, one) in zip(control.options, choices, strict=True):
        about = _warning(one, options) or (one.item and (one.item.description or one.item.section))
        option.description = clip(about, 100) if about else None
    return control


def _span(choices: Sequence[tuple[str, Choice]], options: OrderOptions) -> str:
    """Say what a stretch of the menu holds."""
    (_, first), sections = choices[0], (one.item.section for _, one in choices if one.item and one.item.section)
    lead = "Not for you" if first.contents.contains & options.avoided else "Add"
    return f"{lead}: {', '.join(dict.fromkeys(sections)) or f'{first.line.name}…'}"


def _warning(choice: Choice, options: OrderOptions) -> str:
    """Say why a dish may not suit the diner, with the menu's own warning."""
    meat = unconfirmed_meat(choice.contents, choice.item, options.preferences.needs, options.place)
    against = dotted(menu_wording.against(choice.contents, options.avoided), menu_wording.about_meat(meat))
    return capitalised(dotted(against and f"⚠ {against}", choice.item and choice.item.warning))


def _price(line: OrderLine) -> str | None:
    return line.price and money(line.price) + (" each" if line.quantity > 1 else "")


def _named(line: OrderLine) -> str:
    return f"{line.quantity} × {line.name}" + (f" ({line.remark})" if line.remark else "")


def _total(order: Sequence[OrderLine]) -> str:
    unpriced = sum(line.quantity for line in order if not line.price)
    total = " + ".join(map(money, totals(order)))
    return dotted(total, total and unpriced and f"{unpriced} with no price")


def as_typed(line: OrderLine) -> str:
    parts = f"{line.quantity} x", line.name, _price(line), line.remark and f"({line.remark})"
    return " ".join(filter(None, parts))


def typed_order_form(dinner: Dinner, own: str, shared: str) -> ui.Modal:
    example, hint = "2 garlic naan 3.50 each\nlamb curry (no coriander)", "One a line. Empty takes them off the list."
    return form(
        "Your order",
        custom_id(Action.TYPED_ORDER, dinner.id),
        text_field("dishes", "Your dishes", example, hint, MOST_TEXT, False, own),
        text_field("shared", "To share", "", "Their cost is divided among all of you.", MOST_TEXT, False, shared),
    )


def order_list(dinner: Dinner, winner: Pick) -> tuple[MessageParts, dict[str, bytes]]:
    """Return the list, and a file of its dishes if they do not fit. They are words, so that a phone can copy them."""
    diners = dinner.party.coming.participants
    everything = [line for one in diners for line in one.order]
    everything.sort(key=lambda line: (line.name.casefold(), line.remark))
    by_dish = [*map(_named, merged(OrderLine(one.name, one.quantity, remark=one.remark) for one in everything))]
    is_off = dinner.stage is Stage.CANCELLED
    shown = [
        dotted(f"**Order from {plain(winner.place.name)}**", is_off and "called off"),
        *(plain(line, 240) for line in by_dish),
    ]
    content = within(shown, _MOST_CONTENT)
    files = {} if content == lines(*shown) else {"order.txt": lines(*by_dish).encode()}

    waiting = names(Party([replace(one, guests=0) for one in diners if not one.order]))
    order_by = dinner.request.is_night_in and not dinner.bill and f"Order by {format_dt(dinner.order_by, 't')}"
    status = lines(
        _total(everything) and f"**In all:** {_total(everything)}",
        waiting and not is_off and f"Yet to order: {waiting}",
        small("Closed" if dinner.orders_closed else order_by, files and "The file has every dish"),
    )
    room = (MOST_TEXT - len(status)) // max(len(diners), 1)
    by_person = []
    for diner in (one for one in diners if one.order):
        dishes = Counter[str]()
        for line in diner.order:
            dishes[f"{line.name} (to share)" if line.is_shared else line.name] += line.quantity
        named = ", ".join(f"{count} × {name}" if count > 1 else name for name, count in dishes.items())
        total = _total(diner.order)
        by_person.append(dotted(f"**{plain(diner.name, 24)}:** {plain(named, room - len(total) - 36)}", total))
    label = "Open again" if dinner.orders_closed else "Close orders"
    view = button_rows(
        [
            button("My order", Action.ORDER, dinner.id, 0, style=ButtonStyle.primary),
            button(label, Action.CLOSE_ORDERS, dinner.id, int(not dinner.orders_closed)),
            None if dinner.bill else button("I paid", Action.ASK_BILL, dinner.id),
        ]
    )
    return {
        "content": content,
        "embed": embed(lines(*by_person, status) or "Nothing yet.", SAFFRON),
        "view": view,
    }, files


def dish_questions(dinner: Dinner, member: int) -> list[Part]:
    """Ask in one tap each how the diner's dearest dishes were, if the meal was where they were ordered from."""
    diner = dinner.participant(member)
    if not (diner and diner.order and dinner.ate_what_was_ordered):
        return []
    dearest = sorted(diner.order, key=lambda line: -line.price.amount if line.price else 0)

    def answer(line: OrderLine, label: str, verdict: int) -> Button:
        style = ButtonStyle.primary if line.verdict == verdict else ButtonStyle.secondary
        return button(label, Action.JUDGE_DISH, dinner.id, dish_key(line), verdict, style=style)

    asked = [*{dish_key(line): line for line in dearest}.values()][:_MOST_JUDGED]
    return [
        *ruled(
            lines(
                "**How was your order?**",
                small("It shows in `/menu`. Your name does not, but the list says who had what."),
            )
        ),
        *(row(answer(line, f"👍 {clip(line.name, 28)}", 1), answer(line, "👎", -1)) for line in asked),
    ]
