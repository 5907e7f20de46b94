"""Options and output shared by the commands."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from core.area import Area

AreaOption = Annotated[str, typer.Option("--area", metavar="NAME", help="The area's name.")]
RestaurantArgument = Annotated[str, typer.Argument(metavar="RESTAURANT", help="A name or a place ID.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def find_branches(area: "Area", text: str) -> list[int]:
    """A business ID copied from Yelp's files lacks the prefix of a place ID."""
    return area.branches(f"yelp:{text}" if f"yelp:{text}" in area.rows else text)


def shown(text: str) -> str:
    """Lines that may quote a file or a name, without the characters that would steer the terminal."""
    from core.text import visible

    return "\n".join(line if line.isprintable() else visible(line) for line in text.split("\n"))


def progress(message: str) -> None:
    typer.echo(shown(message), err=True)


def print_json(value: Any) -> None:
    import msgspec

    # Escaped, a character that would steer the terminal still reaches a program that reads the JSON.
    text = msgspec.json.encode(value).decode()
    if not text.isprintable():
        text = "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)
    typer.echo(text.encode())
