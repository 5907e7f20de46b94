"""`fairfork import yelp`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import AreaOption, progress

_TERMS = "Yelp's dataset terms apply: academic and non-profit use only, with limits on showing or ranking its content."


def import_yelp(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="Yelp's download: a zip, tar or folder.")],
    area: AreaOption,
    near: Annotated[str | None, typer.Option(metavar="LAT,LON", help="Keep only the metro around here.")] = None,
    radius: Annotated[float | None, typer.Option(metavar="KM", help="How far from --near; 50 by default.")] = None,
) -> None:
    """Import restaurants and reviews from Yelp's Open Dataset."""
    from bot.services.operations import importing
    from bot.settings import load_settings
    from core.errors import UserError
    from core.geo import parse_point
    from storage.files import area_name

    centre = None if near is None else parse_point(near)
    if near is not None and centre is None:
        raise UserError("--near takes a latitude and a longitude in degrees, such as 39.95,-75.16.")
    area = area_name(area)
    result = importing.import_yelp(load_settings().folder, area, path.expanduser(), centre, radius, progress)
    info = result.info
    typer.echo(f"Imported {area}: {info.places:,} places ({result.closed:,} closed) and {info.reviews:,} reviews.")
    for rows, skipped in (("businesses", result.skipped_businesses), ("reviews", result.skipped_reviews)):
        for reason, count in skipped.items():
            typer.echo(f"  Skipped {rows}, {reason}: {count:,}")
    if not info.reviews:
        typer.echo("No reviews of these places were found in PATH, so their listed stars stand in.")
    typer.echo(_TERMS)
    typer.echo(f"Next: fairfork train --area {area}")
