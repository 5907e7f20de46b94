"""The `fairfork` command. Command modules import their libraries inside each command, so that --help is instant."""

import sys

import typer

from core.errors import UserError

app = typer.Typer(help="Settle where to eat.", no_args_is_help=True, add_completion=False, rich_markup_mode=None)


def main() -> None:
    try:
        app()
    except UserError as error:
        sys.exit(str(error))
