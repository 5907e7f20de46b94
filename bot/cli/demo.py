"""`fairfork demo`."""

from typing import Annotated

import typer

from bot.cli.common import progress


def demo(
    keep: Annotated[bool, typer.Option("--keep", help="Keep the town in the data folder, as the area demo.")] = False,
) -> None:
    """Pick a dinner for three friends in a fictional town. Needs no token or network."""
    from bot.cli.menu import print_menu
    from bot.cli.picks import print_picks
    from bot.services.dinners.suggestions import read, suggest
    from bot.services.operations.demo import load_demo
    from bot.services.places.advice import advise
    from core.ranking.diner import PublicView
    from core.requests.request import RequestOptions

    town, area, friends = load_demo(keep, progress)
    (first, second, third), diners = friends, list(friends.values())
    found = suggest(area, diners, read(area, RequestOptions(when="fri 7pm"), centre=area.centre).request, top=None)
    typer.echo(f"\n{town} is a fictional town: its restaurants, people and reviews are generated.\n")
    print_picks(found, f"Dinner for {first}, {second} and {third}", source="")
    typer.echo()
    print_menu(advise(area, area.rows_of(found.happiness)[:1], diners, PublicView.unrestricted(diners)))
