"""`fairfork import osm`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import AreaOption, progress
from bot.cli.import_csv import show_import

if TYPE_CHECKING:
    from bot.services.operations.place_lists import PlaceImport
    from bot.settings import Settings


def import_osm(
    area: AreaOption,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="PBF, XML, Overpass JSON or GeoJSON.")] = None,
    town: Annotated[str | None, typer.Option(metavar="TEXT", help="Download this town instead.")] = None,
) -> None:
    """Import places to eat from OpenStreetMap."""
    import asyncio

    from bot.services.operations.place_lists import import_osm_file
    from bot.settings import load_settings
    from core.errors import UserError
    from storage.sources.osm import CREDIT

    if file is not None and town is None:
        result = import_osm_file(load_settings().folder, area, file.expanduser())
    elif town is not None and file is None:
        result = asyncio.run(_download(load_settings(), town, area))
    else:
        raise UserError('Give either a map file or a town to download, such as --town "Turku, Finland".')
    show_import(result, f"Map data {CREDIT}, under the Open Database License.")


async def _download(settings: "Settings", text: str, area: str) -> "PlaceImport":
    from bot.services.operations.towns import Maps
    from core.errors import UserError

    maps = Maps(settings)
    towns = await maps.nominatim.find_towns(text)
    if not towns:
        raise UserError('No town has that name. Give a town or a city, such as "Turku, Finland".')
    progress(f"Downloading {towns[0].name}. This can take a few minutes.")
    for other in towns[1:4]:
        progress(f'  For another, use --town "{other.name}"')
    return await maps.download(towns[0], area)
