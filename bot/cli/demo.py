"""`fairfork demo`."""

from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import progress

if TYPE_CHECKING:
    from bot.services.operations.demo import DemoDinner

_MAP_TOWN = "Like most towns it has no reviews: only a map, restaurants' own menus and the places that friends saved."
_YELP_TOWN = "It has generated Yelp reviews, which give each linked friend a taste and each place its best dishes."


def demo(
    keep: Annotated[bool, typer.Option("--keep", help="Keep the towns, as the areas demo-map and demo.")] = False,
) -> None:
    """Pick a dinner for three friends in two fictional towns. Needs no token or network."""
    from bot.services.operations.demo import demo_folder, map_dinner, split_bill, yelp_dinner
    from bot.wording import money

    with demo_folder(keep) as folder:
        _print_dinner(dinner := map_dinner(folder, progress), _MAP_TOWN)
        total, shares = split_bill(dinner)
        typer.secho(f"\n{dinner.friends[0]} paid {money(total)} with the tip, split by what each ordered", bold=True)
        for friend, dish, share in shares:
            typer.echo(f"  {friend}: {dish}, {money(share)}")
        typer.echo()
        _print_dinner(yelp_dinner(folder, progress), _YELP_TOWN)


def _print_dinner(dinner: "DemoDinner", about: str) -> None:
    from bot.cli.menu import print_menu
    from bot.cli.picks import print_picks

    first, second, third = dinner.friends
    typer.secho(f"\n{dinner.town} is a fictional town.", bold=True, underline=True)
    typer.echo(f"{about}\n\n{first} types: /dinner {dinner.sentence}\n")
    print_picks(dinner.found, f"Dinner for {first}, {second} and {third}", source="")
    typer.echo()
    print_menu(dinner.advice)
