"""The cards of /menu."""

from collections.abc import Iterable, Sequence
from functools import partial

from bot import menu_wording, place_wording
from bot.discord.cards import published_menu
from bot.discord.cards.controls import Action, button, custom_id, place_key, place_options, select
from bot.discord.cards.layout import GREY, MOST_TEXT, Card, Item, card, ruled, small
from bot.discord.cards.orders import order_lines
from bot.discord.cards.published_menu import LONGEST_DISH
from bot.discord.cards.text import lines, links, plain, within
from bot.services.places.advice import Advice
from bot.wording import attribution, capitalised, dotted
from core.menus.serving import is_served
from core.places.place import Place


def menu_card(advice: Advice, table: Sequence[str], remark: str) -> Card:
    """`table` holds the arguments by which the card's controls recall who is dining."""
    menu, place = advice.menu, advice.place
    scores = [
        f"{place_wording.ASPECTS[aspect].title()}\N{NO-BREAK SPACE}{10 * score:.1f}"
        for aspect, score in menu.aspects.items()
    ]
    facts = dotted(
        place.closed and "**Closed for good**",
        place_wording.cuisine(place),
        plain(place_wording.price(place), 50),
        plain(place.address, 100),
    )
    heading = lines(
        f"### {plain(place.name, 100)}",
        capitalised(facts),
        small(capitalised(dotted(*place_wording.provisions(place)))),
        small(*links(place, "Website")),
        small(*scores),
        small(menu_wording.branches(advice)),
        published_menu.meat_warning(advice),
    )
    footer = lines(*map(small, [plain(remark, 250), published_menu.CAUTION, attribution(advice.source)]))
    with_tally = partial(menu_wording.with_support, brief=True)
    legend = small("How many liked it, of those who said")
    to_ask = [dish for dish in menu.to_ask if dish.item is None or is_served(dish.item, advice.at)]
    sections = [
        _order(advice),
        _section(f"**Best here**\n{legend}", map(with_tally, menu.dishes)),
        _section(
            "**Members have had**",
            (dotted(menu_wording.dish_line(one), menu_wording.times_ordered(one)) for one in menu.had),
        ),
        _section("**Skip**", map(with_tally, menu.skip)),
        published_menu.preview(advice),
        _section(f"**{menu_wording.TO_ASK}**", map(menu_wording.dish_line, to_ask[: 6 if advice.order.unfed else 3])),
        _guesses(advice),
        _section("**Good together**", map(" + ".join, menu.combinations)),
    ]
    while sum(map(len, [heading, *sections, footer])) > MOST_TEXT:
        sections.pop()
    see_all = button(f"See all {len(menu.items):,}", Action.MENU_PAGE, *table, place_key(place), 0)
    branches = _choice("Another branch", advice.other_branches, table)
    return card(heading, branches, *ruled(*sections), see_all if menu.items else None, footer)


def not_found_card(problem: str, nearest: Sequence[Place], table: Sequence[str]) -> Card:
    hint = small("Check the spelling, or add the place with `/place`.")
    return card(lines(plain(problem, 200), hint), _choice("Did you mean…", nearest, table), colour=GREY)


def _choice(prompt: str, places: Sequence[Place], table: Sequence[str]) -> Item:
    labels = place_options([place for place in places[:25] if len(place.id) <= 100])
    return select(custom_id(Action.MENU, *table), prompt, labels)


def _section(heading: str, entries: Iterable[str]) -> str:
    text = within((plain(entry, LONGEST_DISH) for entry in entries), 800)
    return lines(heading, text) if text else ""


def _order(advice: Advice) -> str:
    """Return the suggested order or, if none suits everyone, say why."""
    order, table = advice.order, advice.table
    is_complete = table is not None and table.is_complete and not menu_wording.is_guessed(order)
    if order.suits_everyone or is_complete:
        return order_lines(order, "**For the table**" if table else "**For you**", 600, alone=not table)
    text = plain(menu_wording.unfed(order), 300)
    if table and not table.is_complete and (advice.menu.dishes or advice.menu.items):
        return lines(text, small("Not everyone shares their needs, so each of you has their own order in `/menu`."))
    return text


def _guesses(advice: Advice) -> str:
    teach = small("Teach me: give its menu under Edit in `/place`, or name dishes in a `/rate` note.")
    if advice.guesses:
        return lines(
            f"{menu_wording.GUESSES}: {plain(', '.join(map(menu_wording.dish_line, advice.guesses)), 400)}", teach
        )
    if advice.menu.dishes or advice.menu.had or advice.menu.skip or advice.published:
        return ""
    return teach if advice.order.unfed else lines("I know of no dishes here yet.", teach)
