"""`fairfork import yelp`, `osm`, `csv` and `menu`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import AreaOption, progress, settings, shown
from core.errors import UserError

if TYPE_CHECKING:
    from bot.services.importing import Imported

_TERMS = "Yelp's dataset terms apply: academic and non-profit use only, with limits on showing or ranking its content."
_WARNINGS_SHOWN = 30


def import_yelp(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="Yelp's download: a zip, tar or folder.")],
    area: AreaOption,
    near: Annotated[str | None, typer.Option(metavar="LAT,LON", help="Keep only the metro around here.")] = None,
    radius: Annotated[float | None, typer.Option(metavar="KM", help="How far from --near; 50 by default.")] = None,
) -> None:
    """Import restaurants and reviews from Yelp's Open Dataset."""
    from bot.services import importing
    from core.geo import parse_point

    centre = parse_point(near or "")
    if near is not None and centre is None:
        raise UserError("--near takes a latitude and a longitude in degrees, such as 39.95,-75.16.")
    result = importing.import_yelp(settings().folder, area, path.expanduser(), centre, radius, progress)
    if not result.info.reviews:
        result.listing.warnings.append("No reviews of these places were found in PATH, so their listed stars stand in.")
    _show_import(result, _TERMS)


def import_osm(
    area: AreaOption,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="PBF, XML, Overpass JSON or GeoJSON.")] = None,
    town: Annotated[str | None, typer.Option(metavar="TEXT", help="Download this town instead.")] = None,
) -> None:
    """Import places to eat from OpenStreetMap."""
    import asyncio

    from bot.services.importing import import_osm_file
    from bot.wording import OSM_ATTRIBUTION

    if file and not town:
        result = import_osm_file(settings().folder, area, file.expanduser())
    elif town and not file:
        result = asyncio.run(_download(town, area))
    else:
        raise UserError('Give either a map file or a town to download, such as --town "Turku, Finland".')
    _show_import(result, f"Map data {OSM_ATTRIBUTION}, under the Open Database License.")


async def _download(text: str, area: str) -> "Imported":
    import asyncio

    from bot.services.towns import Maps

    maps = Maps(settings())
    towns = await maps.nominatim.find_towns(text)
    if not towns:
        raise UserError('No town has that name. Give a town or a city, such as "Turku, Finland".')
    progress(f"Downloading {towns[0].name}. This can take a few minutes.")
    for other in towns[1:4]:
        progress(f'  For another, use --town "{other.name}"')
    return await maps.download(towns[0], area, lambda step: asyncio.to_thread(progress, step))


def import_csv(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV, xlsx, xls, ods, KML, KMZ, Takeout's zip or a list of names.")
    ],
    area: AreaOption,
    columns: Annotated[str, typer.Option(help='Which column is which, such as "name=Nimi, price=Hinta".')] = "",
) -> None:
    """Import a spreadsheet or list of places."""
    from bot.services.importing import import_csv_file

    _show_import(import_csv_file(settings().folder, area, file.expanduser(), columns))


def import_menu(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A saved web page, PDF, text file or photo.")],
    area: AreaOption,
    place: Annotated[str, typer.Option(metavar="RESTAURANT", help="A place's ID, or the name of all its branches.")],
) -> None:
    """Give a place its own menu."""
    from datetime import datetime

    from bot.services.places import menu_storing

    today = datetime.now().astimezone().date()
    places, menu = menu_storing.import_menu(settings().folder, area, place, file.expanduser(), today, progress)
    branches = f", at {len(places):,} branches" if len(places) > 1 else ""
    typer.echo(shown(f"Imported {len(menu.items):,} items as the menu of {places[0].name}{branches}."))


def _show_import(result: "Imported", *closing_lines: str) -> None:
    from bot.wording import columns_read

    area, info, listing = result
    closed = sum(place.closed for place in listing.places)
    kept = f"{info.places:,} places ({closed:,} closed)" if closed else f"{info.places:,} places"
    notes = columns_read(listing.columns) if listing.columns else []
    notes += (f"Skipped, {reason}: {count:,}" for reason, count in listing.skipped.most_common() if count)
    notes += listing.warnings[:_WARNINGS_SHOWN]
    if more := listing.warnings[_WARNINGS_SHOWN:]:
        notes.append(f"And {len(more):,} more like these.")
    summary = f"Imported {area}: {kept} and {info.reviews:,} reviews." if info.reviews else f"Imported {area}: {kept}."
    typer.echo("\n".join(["\n  ".join([summary, *notes]), *closing_lines, f"Next: fairfork train --area {area}"]))
