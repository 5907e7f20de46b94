"""`fairfork run`, `doctor`, `backup` and `restore`."""

from pathlib import Path
from typing import Annotated

import typer


def run() -> None:
    """Start the bot. It needs DISCORD_TOKEN, in the environment or .env."""
    from bot.discord import launch
    from bot.settings import load_settings

    launch.run(load_settings())


def doctor() -> None:
    """Check the settings, data folder, areas and token, and print the invite link."""
    from bot.discord.doctor import examine

    healthy = True
    for passed, finding in examine():
        typer.echo(f"{'ok  ' if passed else 'FAIL'} {finding}")
        healthy &= passed
    raise typer.Exit(0 if healthy else 1)


def backup(
    file: Annotated[
        Path | None, typer.Argument(help="A new file, or a folder. Left out, it goes in the data folder for 30 days.")
    ] = None,
) -> None:
    """Copy everything that members and admins told the bot. Safe while it runs."""
    from bot.services.operations.backups import back_up
    from bot.settings import load_settings

    typer.echo(back_up(load_settings().folder, file))


def restore(file: Annotated[Path, typer.Argument(help="A file that `fairfork backup` wrote.")]) -> None:
    """Put a backup back. Safe while the bot runs."""
    from bot.services.operations import backups
    from bot.settings import load_settings

    replaced = backups.restore(load_settings().folder, file)
    typer.echo(f"Restored {file}." + (f" What it replaced is in {replaced}." if replaced else ""))
