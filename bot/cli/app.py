"""The `fairfork` command. Command modules import their libraries inside each command, so that --help is instant."""

import io
import os
import sys
from collections.abc import Callable

import typer

from bot.cli import areas, demo, dinner, dishes, evaluate, importing, menu, operate, read_menu
from bot.cli.common import shown
from bot.cli.understand import understand
from core.errors import UserError

app = typer.Typer(
    help="Settle where to eat.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
imports = typer.Typer(help="Bring in an area's places and menus.", no_args_is_help=True)
evaluations = typer.Typer(help="Measure the models beside their baselines.", no_args_is_help=True)

_COMMANDS: tuple[Callable[..., None], ...] = (
    *(demo.demo, operate.run, areas.train, dinner.dinner, menu.menu, dishes.dishes, dishes.owner, understand),
    *(areas.export, areas.status, operate.share, operate.doctor, operate.backup, operate.restore, operate.forget),
    *(read_menu.read_menu, operate.fetch_menus),
)
for command in _COMMANDS:
    takes_id = command in (menu.menu, dishes.owner)  # A Yelp ID may start with "-".
    app.command(context_settings={"ignore_unknown_options": takes_id})(command)
imports.command("yelp")(importing.import_yelp)
imports.command("osm")(importing.import_osm)
imports.command("csv")(importing.import_csv)
imports.command("menu")(importing.import_menu)
for command in (evaluate.taste, evaluate.groups, evaluate.menus, evaluate.servers):
    evaluations.command()(command)
app.add_typer(imports, name="import")
app.add_typer(evaluations, name="evaluate")


def main() -> None:
    # Needed for `train` to stay 20 times as fast as its baseline: idle BLAS threads spin, and slow its own workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A pipe on Windows cannot hold every restaurant's name.
    try:
        app()
    except UserError as error:
        sys.exit(shown(str(error)))
    except OSError as error:
        sys.exit(f"{error.filename or 'Fairfork'}: {error.strerror or error}.")
