"""Options and output shared by the commands."""

from typing import Annotated, Any

import typer

AreaOption = Annotated[str, typer.Option("--area", metavar="NAME", help="The area's name.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def progress(message: str) -> None:
    typer.echo(message, err=True)


def print_json(value: Any) -> None:
    import msgspec

    typer.echo(msgspec.json.encode(value))
