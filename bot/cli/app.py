"""The `fairfork` command. Command modules import their libraries inside each command, so that --help is instant."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable

import typer

from bot.cli import (
    areas,
    demo,
    dinner,
    dishes,
    evaluate,
    evaluate_menus,
    forget,
    import_csv,
    import_osm,
    import_yelp,
    menu,
    operate,
)
from bot.cli.common import shown
from core.errors import UserError

app = typer.Typer(
    help="Settle where to eat.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
importing = typer.Typer(help="Bring in an area's places.", no_args_is_help=True)
evaluating = typer.Typer(help="Measure the models beside their baselines.", no_args_is_help=True)

_COMMANDS: tuple[Callable[..., None], ...] = (
    *(demo.demo, operate.run, areas.train, dinner.dinner, menu.menu, dishes.dishes, dishes.owner),
    *(areas.export, areas.status, areas.share, operate.doctor, operate.backup, operate.restore, forget.forget),
)
for command in _COMMANDS:
    takes_id = command in (menu.menu, dishes.owner)  # A Yelp ID may start with "-".
    app.command(context_settings={"ignore_unknown_options": takes_id})(command)
importing.command("yelp")(import_yelp.import_yelp)
importing.command("osm")(import_osm.import_osm)
importing.command("csv")(import_csv.import_csv)
evaluating.command()(evaluate.taste)
evaluating.command()(evaluate.groups)
evaluating.command()(evaluate_menus.menus)
app.add_typer(importing, name="import")
app.add_typer(evaluating, name="evaluate")


def _start_and_stop_quickly() -> None:
    """Most commands spend longer loading libraries than working."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin, and training brings its own workers.
    gc.set_threshold(20_000)  # Imports make many objects and little garbage.
    atexit.register(gc.freeze)  # Spares the last collections, since the system takes all memory back anyway.


def main() -> None:
    _start_and_stop_quickly()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A pipe on Windows cannot hold every restaurant's name.
    try:
        app()
    except UserError as error:
        sys.exit(shown(str(error)))
    except OSError as error:
        sys.exit(f"{error.filename or 'Fairfork'}: {error.strerror or error}.")
