"""`fairfork fetch-menus`."""

import typer

from bot.cli.common import AreaOption, progress
from bot.cli.operate import with_context


def fetch_menus(area: AreaOption) -> None:
    """Read menus from the websites of an area's places, as the bot does on its schedule."""
    from bot.services.operations import menu_downloads
    from bot.wording import counted

    done = with_context(lambda context: menu_downloads.fetch_menus(context, area, progress))
    typer.echo(f"Checked {counted(done.sites, 'website')}, with menus for {counted(done.places_with_menus, 'place')}.")
