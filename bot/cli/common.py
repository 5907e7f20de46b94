"""Options and output shared by the commands."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from core.area import Area

AreaOption = Annotated[str, typer.Option("--area", metavar="NAME", help="The area's name.")]
RestaurantArgument = Annotated[str, typer.Argument(metavar="RESTAURANT", help="A name or a place ID.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def find_restaurant(area: "Area", text: str) -> int:
    """A business ID copied from Yelp's files lacks the prefix of a place ID."""
    return area.find(f"yelp:{text}" if f"yelp:{text}" in area.rows else text)


def progress(message: str) -> None:
    typer.echo(message, err=True)


def print_json(value: Any) -> None:
    import msgspec

    typer.echo(msgspec.json.encode(value))
