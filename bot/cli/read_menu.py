"""`fairfork read-menu`."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.common import JsonOption, print_json, progress, shown
from core.errors import UserError

if TYPE_CHECKING:
    from core.menus.items import MenuItem

FilesArgument = Annotated[
    list[Path], typer.Argument(metavar="FILE...", readable=False, help="Saved web pages, PDFs, text files or photos.")
]


def read_menu(files: FilesArgument, json: JsonOption = False) -> None:
    """List the items on a menu."""
    from bot.services.places.documents import read_menu_file

    failed = False
    for file in files:
        name = typer.format_filename(file)
        try:
            items, error = read_menu_file(file, progress), None
        except UserError as problem:
            items, error, failed = [], str(problem), True
            progress(f"{name}: {error}")
        if json:
            print_json({"file": name, "items": [_as_json(item) for item in items], "error": error})
        elif not error:
            _print_items(name, items)
    raise typer.Exit(int(failed))


def _as_json(item: "MenuItem") -> dict[str, Any]:
    import msgspec

    from core.menus.contents import item_contents

    contents = item_contents(item)
    diets = {"course": contents.course, "vegetarian": contents.vegetarian, "vegan": contents.vegan}
    return msgspec.structs.asdict(item) | diets


def _print_items(name: str, items: list["MenuItem"]) -> None:
    typer.secho(shown(name), bold=True)
    if not items:
        typer.echo("No dishes were found.")
    for section, listed in groupby(items, lambda item: item.section):
        typer.echo(f"\n{section}".rstrip(" "))
        for item in listed:
            price = f"{item.price:.2f} {item.currency}" if item.price else ""
            typer.echo(f"   {item.name:<48} {price:>12}  {', '.join(item.marks)}".rstrip())
