"""`fairfork import csv`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import AreaOption

if TYPE_CHECKING:
    from bot.services.operations.place_lists import PlaceImport

_WARNINGS_SHOWN = 30


def import_csv(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV, xlsx, xls, ods, KML, KMZ, Takeout's zip or a list of names.")
    ],
    area: AreaOption,
    columns: Annotated[str, typer.Option(help='Which column is which, such as "name=Nimi, price=Hinta".')] = "",
) -> None:
    """Import a spreadsheet or list of places."""
    from bot.services.operations.place_lists import import_csv_file
    from bot.settings import load_settings

    show_import(import_csv_file(load_settings().folder, area, file.expanduser(), columns))


def show_import(result: "PlaceImport", *closing_lines: str) -> None:
    lines = [f"Imported {result.area}: {result.info.places:,} places."]
    lines += (f"  {sentence}" for sentence in (result.columns.sentences() if result.columns else ()))
    lines += (f"  Skipped, {reason}: {count:,}" for reason, count in result.skipped.items())
    lines += (f"  {warning}" for warning in result.warnings[:_WARNINGS_SHOWN])
    if len(result.warnings) > _WARNINGS_SHOWN:
        lines.append(f"  And {len(result.warnings) - _WARNINGS_SHOWN:,} more like these.")
    typer.echo("\n".join([*lines, *closing_lines, f"Next: fairfork train --area {result.area}"]))
