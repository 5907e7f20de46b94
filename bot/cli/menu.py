"""`fairfork menu`."""

from typing import TYPE_CHECKING

import typer

from bot.cli.common import (
    AreaOption,
    Json,
    JsonOption,
    RestaurantArgument,
    find_branches,
    open_area,
    print_json,
)
from bot.cli.dinner import AvoidOption, DinerOption, NeedOption, read_diners

if TYPE_CHECKING:
    from bot.services.places.advice import Advice
    from core.menus.menu import Dish


def menu(
    area: AreaOption,
    restaurant: RestaurantArgument,
    diner: DinerOption = None,
    avoid: AvoidOption = None,
    need: NeedOption = None,
    json: JsonOption = False,
) -> None:
    """Say what to order."""
    from bot.services.places.advice import advise
    from core.ranking.diner import PublicView

    loaded = open_area(area)
    diners = read_diners(loaded, diner or [], 0, avoid, need)
    table = PublicView.unrestricted(diners) if len(diners) > 1 else None
    advice = advise(loaded, find_branches(loaded, restaurant), diners, table)
    if json:
        print_json(_as_json(advice))
    else:
        print_menu(advice)


def _dish_json(dish: "Dish") -> Json:
    from msgspec.structs import asdict

    from bot import menu_wording
    from core.menus.items import MenuItem
    from core.menus.judge import diets_of

    figures = {"mentions": dish.mentions, "liked": dish.liked, "sentiment": round(dish.sentiment, 2)}
    asking = {"ask": any(dish.question), "question": menu_wording.asking(dish.question)}
    printed = asdict(dish.item or MenuItem(dish.name))
    return printed | {"basis": dish.basis, "course": dish.course} | figures | asking | diets_of(dish.contents)


def _as_json(advice: "Advice") -> Json:
    from bot import menu_wording

    place, found, order = advice.place, advice.menu, advice.order
    suiting = [dish for dish in found.items if not dish.question.about and dish not in found.dishes + found.skip]
    ordered = order.dishes if order.suits_everyone else []
    return {
        "place_id": place.id,
        "name": place.name,
        "address": place.address,
        "other_branches": [{"place_id": other.id, "address": other.address} for other in advice.other_branches],
        "dishes": list(map(_dish_json, found.dishes + suiting or advice.guesses)),
        "worth_asking": list(map(_dish_json, found.to_ask)),
        "menus": found.combinations,
        "skip": list(map(_dish_json, found.skip)),
        "for_you": [] if advice.table else ordered,
        "order": ordered if advice.table else [],
        "no_main_course_known": list(map(menu_wording.diet, order.unfed)),
        "aspects": found.aspects,
        "cost_a_head": order.cost_a_head if order.suits_everyone else None,
        "mains": place.mains,
        "menu_source": advice.published and advice.published.source,
    }


def print_menu(advice: "Advice") -> None:
    from bot import menu_wording, place_wording
    from bot.wording import attribution, bar, capitalised, dotted
    from core.text import visible

    place, found = advice.place, advice.menu
    mains = menu_wording.mains(place.mains)
    title = dotted(
        place.name, "closed for good" if place.closed else "", place_wording.cuisine(place), mains, place.address
    )
    typer.secho(visible(title), bold=True)
    meat = capitalised(menu_wording.about_meat(advice.meat_must_be))
    for remark in filter(None, [menu_wording.branches(advice), menu_wording.unfed(advice.order), meat]):
        typer.echo(remark)
    if not (found.dishes or advice.published or advice.order.unfed):
        typer.echo("No dishes are known.")
    heading, order = menu_wording.dishes(advice.order, "For the table" if advice.table else "For you")
    sections = {
        "Other branches": [dotted(other.address, other.id) for other in advice.other_branches[:10]],
        heading: [*order, menu_wording.cost(advice.order)] if advice.order.suits_everyone else [],
        "Best here": list(map(menu_wording.with_support, found.dishes)),
        menu_wording.TO_ASK: list(map(menu_wording.dish_line, found.to_ask[:8])),
        menu_wording.GUESSES: list(map(menu_wording.dish_line, advice.guesses)),
        "Good together": list(map(" + ".join, found.combinations)),
        "Skip": list(map(menu_wording.with_support, found.skip)),
        "Scores": [f"{bar(100 * score)} {aspect}" for aspect, score in found.aspects.items()],
    }
    if source := advice.published and advice.published.source:
        about = dotted(f"The menu, {menu_wording.provenance(source)}", source.url, *menu_wording.about(advice))
        sections[about] = list(map(menu_wording.dish_line, found.items))
    for heading, entries in sections.items():
        if entries:
            typer.echo("\n" + "\n   ".join(map(visible, filter(None, [heading, *entries]))))
    if credit := attribution(advice.source):
        typer.echo(f"\n{credit}")
