"""`fairfork read-menu`."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.common import Json, JsonOption, print_json, progress, shown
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
            reading = read_menu_file(file, progress)
            items, site, error = reading.items, reading.site, None
        except UserError as problem:
            items, site, error, failed = [], None, str(problem), True
            progress(f"{name}: {error}")
        if json:
            print_json({"file": name, "items": _as_json(items), "error": error} | _site_as_json(site))
        elif not error:
            _print_items(name, items)
    raise typer.Exit(int(failed))


def _as_json(items: list["MenuItem"]) -> list[Json]:
    from msgspec.structs import asdict

    from bot.wording import dotted
    from core.menus.judge import course_of_item, diets_of, judge_menu

    return [
        asdict(item)
        | {"description": dotted(item.description, item.warning), "course": course_of_item(item)}
        | diets_of(contents)
        for item, contents in zip(items, judge_menu(items), strict=True)
    ]


def _site_as_json(site: Any) -> Json:
    """Only a web page has facts. Hours with no closing time end at null."""
    if site is None:
        return {}
    hours = {
        day: [[span[:5], span[6:11] or None] for span in spans.split(", ") if span] for day, spans in site.hours.items()
    }
    found = {name: getattr(site, name) for name in ("phone", "booking", "ordering", "photo")}
    return {
        "site": {"hours": hours or None, **found, "closed": site.has_closed or site.is_out_of_season or site.is_parked}
    }


def _print_items(name: str, items: list["MenuItem"]) -> None:
    typer.secho(shown(name), bold=True)
    if not items:
        typer.echo("No dishes were found.")
    for section, listed in groupby(items, lambda item: item.section):
        typer.echo(f"\n{section}".rstrip(" "))
        for item in listed:
            price = f"{item.price:.2f} {item.currency}" if item.price else ""
            typer.echo(f"   {item.name:<48} {price:>12}  {', '.join(item.marks)}  {item.warning}".rstrip())
