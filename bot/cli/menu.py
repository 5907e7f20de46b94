"""`fairfork menu`."""

from typing import TYPE_CHECKING

import typer

from bot.cli.common import AreaOption, JsonOption, RestaurantArgument, find_restaurant, print_json
from bot.cli.dinner import AvoidOption, DinerOption, NeedOption, read_diners

if TYPE_CHECKING:
    from bot.services.advice import Advice


def menu(
    area: AreaOption,
    restaurant: RestaurantArgument,
    diner: DinerOption = None,
    avoid: AvoidOption = None,
    need: NeedOption = None,
    json: JsonOption = False,
) -> None:
    """Say what to order."""
    from bot.services.advice import advise
    from bot.services.areas import load_area
    from bot.settings import load_settings

    loaded = load_area(load_settings().folder, area)
    diners = read_diners(loaded, diner or [], 0, avoid or [], need or [])
    table = [diner.palate for diner in diners] if len(diners) > 1 else None
    advice = advise(loaded, find_restaurant(loaded, restaurant), diners, table)
    place, found = advice.place, advice.menu
    if json:
        extras = {"skip": found.skip, "for_you": found.for_you, "order": advice.order, "aspects": found.aspects}
        print_json(
            {"place_id": place.id, "name": place.name, "dishes": found.dishes, "menus": found.combinations} | extras
        )
    else:
        print_menu(advice)


def print_menu(advice: "Advice") -> None:
    from bot import wording
    from bot.wording import dotted, printable

    place, found = advice.place, advice.menu
    title = dotted(place.name, "closed for good" * place.closed, wording.cuisine(place), place.address)
    typer.secho(printable(title), bold=True)
    sections = {
        "For the table": wording.dishes(advice.order)[1],
        "Best here": [f"{dish.name:<32} {wording.support(dish)}" for dish in found.dishes] or ["No dishes are known."],
        "For you": [dish.name for dish in found.for_you],
        "Good together": [" + ".join(combination) for combination in found.combinations],
        "Skip": [f"{dish.name:<32} {wording.support(dish)}" for dish in found.skip],
        "Scores": [f"{wording.bar(100 * score)} {aspect}" for aspect, score in found.aspects.items()],
    }
    for heading, entries in sections.items():
        if entries:
            typer.echo("\n   ".join([f"\n{heading}", *entries]))
    if wording.credit(advice.source):
        typer.echo(f"\n{wording.credit(advice.source)}")
