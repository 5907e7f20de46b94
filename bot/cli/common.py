"""Options and output shared by the commands."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from bot.settings import Settings
    from core.area import Area

Json = dict[str, Any]
AreaOption = Annotated[str, typer.Option("--area", metavar="NAME", help="The area's name.")]
RestaurantArgument = Annotated[str, typer.Argument(metavar="RESTAURANT", help="A name or a place ID.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def settings() -> "Settings":
    """Load the operator's settings. Importing pydantic is put off until now, so that --help is instant."""
    from bot.settings import load_settings

    return load_settings()


def open_area(name: str) -> "Area":
    from bot.services.areas import load_area

    return load_area(settings().folder, name)


def find_branches(area: "Area", text: str) -> list[int]:
    """Return the rows that a name or an ID means. A Yelp business ID is accepted without its `yelp:` prefix."""
    from bot.services import branches

    return branches.find_branches(area, f"yelp:{text}" if f"yelp:{text}" in area.rows else text)


def shown(text: str) -> str:
    """Return the text without control characters, which a quoted file or name could use to steer the terminal."""
    from core.text import visible

    return "\n".join(line if line.isprintable() else visible(line) for line in text.split("\n"))


def progress(message: str) -> None:
    typer.echo(shown(message), err=True)


def print_json(value: Any) -> None:
    import msgspec

    # Escaped, a character that would steer the terminal still reaches a program that reads the JSON.
    text = msgspec.json.encode(value).decode()
    typer.echo("".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text).encode())
