"""A restaurant's own menu in /menu: a few items on the first card, and all of them a page at a time."""

from collections.abc import Sequence
from itertools import groupby

from bot import menu_wording
from bot.discord.cards.controls import Action, button, custom_id, place_key, select
from bot.discord.cards.layout import Card, card, row, ruled, small
from bot.discord.cards.paging import Page
from bot.discord.cards.text import lines, plain, web_link, within
from bot.services.places.advice import Advice
from bot.wording import capitalised, dotted
from core.dishes.vocabulary import Course
from core.menus.judge import left_out_by
from core.menus.published import MenuSummary
from core.menus.serving import is_served

CAUTION = "Ask the restaurant about allergies"
LONGEST_DISH, _PREVIEWED = 260, 8


def preview(advice: Advice) -> str:
    """List the first main courses that suit the reader now, less those that the card lists elsewhere."""
    if advice.published is None:
        return ""
    menu = advice.menu
    listed = {dish.name for dish in menu.dishes + menu.to_ask}
    dishes = [
        dish
        for dish in sorted(menu.items, key=lambda dish: dish.course is not Course.MAIN)
        if dish.name not in listed and dish.orderable
        if dish.item and is_served(dish.item, advice.at)
    ]
    shown = within((plain(menu_wording.dish_line(dish), LONGEST_DISH) for dish in dishes[:_PREVIEWED]), 700)
    return lines("**On the menu**", shown, small(_about(advice, advice.published)))


def meat_warning(advice: Advice) -> str:
    return f"⚠ {capitalised(menu_wording.about_meat(advice.meat_must_be))}" if advice.meat_must_be else ""


def page_card(advice: Advice, published: MenuSummary, number: int, table: Sequence[str]) -> Card:
    items = [(dish, dish.item) for dish in advice.menu.items if dish.item]
    page, arguments = Page(items, number), [*table, place_key(advice.place)]
    entries: list[str] = []
    for section, listed in groupby(page.items, lambda pair: pair[1].section):
        entries.append(section and f"**{plain(section, 40)}**")
        for dish, item in listed:
            if len(entries) < 6 and (notice := small(plain(item.notice, 200))) not in entries:
                entries.append(notice)
            # A mark is shown only where the judge found nothing against it.
            marks = ", ".join(mark for mark in item.marks if dish.contents.can_suit(left_out_by(mark)))
            remarks = dotted(marks, item.description)
            entries += [
                line := plain(menu_wording.dish_line(dish), LONGEST_DISH),
                small(plain(remarks, 280 - len(line))),
            ]
    # The values are the position of each section's first item.
    starts: dict[str, str] = {}
    for at, (_, item) in enumerate(items):
        starts.setdefault(item.section, str(at))
    sections = {at: section for section, at in list(starts.items())[:25] if section}
    jump = select(custom_id(Action.MENU_PAGE, *arguments, "section"), "Go to a section", sections)
    return card(
        lines(f"### {plain(advice.place.name, 100)}", small(_about(advice, published)), meat_warning(advice)),
        *ruled(lines(*entries)),
        small(page.position, CAUTION),
        jump if page.position and len(sections) > 1 else None,
        row(*page.buttons(Action.MENU_PAGE, *arguments), button("Back", Action.MENU, *arguments)),
    )


def _about(advice: Advice, published: MenuSummary) -> str:
    source = capitalised(menu_wording.provenance(published.source))
    return dotted(source, web_link(published.source.url, "Menu"), *menu_wording.about(advice))
