"""`fairfork demo`."""

from typing import Annotated

import typer

from bot.cli.common import progress


def demo(
    keep: Annotated[bool, typer.Option("--keep", help="Keep the town in the data folder, as the area demo.")] = False,
) -> None:
    """Pick a dinner for three friends in a fictional town. Needs no token or network."""
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from bot.cli.menu import print_menu
    from bot.cli.picks import print_picks
    from bot.services.areas import load_area
    from bot.services.dinners.requests import Options
    from bot.services.dinners.suggestions import suggest
    from bot.services.operations.training import DEMO_AREA, build_demo_area
    from bot.services.places.advice import advise
    from bot.services.status import area_status
    from bot.settings import load_settings
    from core.errors import UserError
    from core.ranking.privacy import PublicView
    from storage.files import DataFolder
    from storage.sources.demo_town import FRIENDS, TOWN_NAME

    with TemporaryDirectory() as scratch:
        folder = load_settings().folder if keep else DataFolder(Path(scratch))
        if area_status(folder, DEMO_AREA).source not in ("", "demo"):
            raise UserError("You have a real area called demo, which --keep would replace.")
        build_demo_area(folder, progress)
        area = load_area(folder, DEMO_AREA)
    first, second, third = names = list(FRIENDS)[:3]
    diners = [area.diner(FRIENDS[name]) for name in names]
    suggestions = suggest(area, diners, Options(when="fri 7pm"), area.centre, top=None)
    typer.echo(f"\n{TOWN_NAME} is a fictional town: its restaurants, people and reviews are generated.\n")
    print_picks(suggestions, f"Dinner for {first}, {second} and {third}", source="")
    typer.echo()
    print_menu(advise(area, [area.rows[suggestions.picks[0].place_id]], diners, PublicView.unrestricted(diners)))
