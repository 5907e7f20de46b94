"""`fairfork menu`."""

from typing import TYPE_CHECKING

import typer

from bot.cli.common import AreaOption, JsonOption, RestaurantArgument, find_branches, print_json
from bot.cli.dinner import AvoidOption, DinerOption, NeedOption, read_diners

if TYPE_CHECKING:
    from bot.services.places.advice import Advice


def menu(
    area: AreaOption,
    restaurant: RestaurantArgument,
    diner: DinerOption = None,
    avoid: AvoidOption = None,
    need: NeedOption = None,
    json: JsonOption = False,
) -> None:
    """Say what to order."""
    from bot.services.areas import load_area
    from bot.services.places.advice import advise
    from bot.settings import load_settings
    from core.ranking.diner import PublicView

    loaded = load_area(load_settings().folder, area)
    diners = read_diners(loaded, diner or [], 0, avoid or [], need or [])
    table = PublicView.unrestricted(diners) if len(diners) > 1 else None
    advice = advise(loaded, find_branches(loaded, restaurant), diners, table)
    place, found = advice.place, advice.menu
    if json:
        print_json(
            {
                "place_id": place.id,
                "name": place.name,
                "address": place.address,
                "other_branches": [{"place_id": other.id, "address": other.address} for other in advice.other_branches],
                "dishes": found.dishes or advice.guesses,
                "menus": found.combinations,
                "skip": found.skip,
                "for_you": found.for_you,
                "order": advice.order.dishes if advice.table and advice.order.suits_everyone else [],
                "no_main_course_known": advice.order.unfed,
                "aspects": found.aspects,
            }
        )
    else:
        print_menu(advice)


def print_menu(advice: "Advice") -> None:
    from bot import wording
    from bot.wording import dotted
    from core.text import visible

    place, found = advice.place, advice.menu
    title = dotted(place.name, "closed for good" * place.closed, wording.cuisine(place), place.address)
    typer.secho(visible(title), bold=True)
    for remark in filter(None, [wording.branches(advice), wording.unfed(advice.order)]):
        typer.echo(remark)
    if not found.dishes and not advice.order.unfed:
        typer.echo("No dishes are known.")
    heading, order = wording.dishes(advice.order, "For the table" if advice.table else "For you")
    sections = {
        "Other branches": [visible(dotted(other.address, other.id)) for other in advice.other_branches[:10]],
        heading: order if advice.order.suits_everyone else [],
        "Best here": [f"{wording.dish_name(dish):<32} {wording.support(dish)}" for dish in found.dishes],
        wording.GUESSES: [wording.dish_name(dish) for dish in advice.guesses],
        "Good together": [" + ".join(combination) for combination in found.combinations],
        "Skip": [f"{dish.name:<32} {wording.support(dish)}" for dish in found.skip],
        "Scores": [f"{wording.bar(100 * score)} {aspect}" for aspect, score in found.aspects.items()],
    }
    for heading, entries in sections.items():
        if entries:
            typer.echo("\n   ".join([f"\n{heading}", *entries]))
    if wording.attribution(advice.source):
        typer.echo(f"\n{wording.attribution(advice.source)}")
