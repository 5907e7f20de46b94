"""`fairfork dishes` and `fairfork owner`."""

import io
import sys
from collections.abc import Iterator

import typer

from bot.cli.common import AreaOption, JsonOption, RestaurantArgument, find_branches, open_area, print_json, progress
from core.errors import UserError

_LONGEST_LINE = 1_000_000


def dishes(area: AreaOption) -> None:
    """Find the dishes in each line of standard input."""
    menus = open_area(area).menus
    for line in _lines():
        found = [
            {"name": one.name, "start": one.start, "end": one.end, "sentiment": one.sentiment}
            for one in menus.notes.reader.read(line)
        ]
        print_json({"dishes": found})


def _lines() -> Iterator[str]:
    """Yield the lines of standard input. Only a line feed ends one, since a review may hold a carriage return."""
    stream = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", newline="\n")
    try:
        while line := stream.readline(_LONGEST_LINE + 1):
            if len(text := line.removesuffix("\n")) > _LONGEST_LINE:
                raise UserError(f"A line is longer than {_LONGEST_LINE:,} characters. Put each text on its own line.")
            if "\0" in text:
                raise UnicodeError
            yield text
    except UnicodeError:
        raise UserError("The input is not UTF-8 text. Save it as UTF-8 and try again.") from None


def owner(area: AreaOption, restaurant: RestaurantArgument, json: JsonOption = False) -> None:
    """Compare a restaurant's dishes with its neighbours'."""
    from core.menus.owner import owners_view
    from core.text import visible

    loaded = open_area(area)
    if not loaded.facts.reviews:
        raise UserError(f"{area} has no reviews, so there are no dishes to compare. That takes a Yelp import.")
    row, *others = find_branches(loaded, restaurant)
    place = loaded.places[row]
    if others:
        progress(f"This is {loaded.finder.label(row)}, one of {len(others) + 1} branches. Add the street for another.")
    view = owners_view(loaded.menus, loaded.places, row)
    lists = {"ahead": view.ahead, "behind": view.behind, "missing": view.missing}
    if json:
        found = {key: [dish._asdict() for dish in listed] for key, listed in lists.items()}
        print_json({"place_id": place.id, "name": place.name, "neighbours": view.neighbours} | found)
        return
    typer.echo(f"{visible(place.name)}, beside {view.neighbours} places of its kind")
    titles = ("Liked more than theirs", "Liked less than theirs", "Liked there, never mentioned here")
    for title, listed in zip(titles, lists.values(), strict=True):
        typer.echo(f"\n{title}" if listed else f"\n{title}\n  Nothing stands out.")
        for dish in listed:
            here = f"{dish.liked:.0%} of {dish.mentions} reviews here, " if dish.mentions else ""
            typer.echo(f"  {dish.dish:<28} {here}{dish.neighbours_liked:.0%} of {dish.neighbours_mentions} there")
