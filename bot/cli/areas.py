"""`fairfork train`, `export` and `status`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.common import AreaOption, JsonOption, open_area, print_json, progress, settings
from core.errors import UserError


def train(
    area: Annotated[str | None, typer.Option(metavar="NAME", help="Every area if left out.")] = None,
    method: Annotated[
        Literal["fairfork", "paper"] | None, typer.Option(help="The taste model, kept from then on.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Train even if nothing has changed.")] = False,
    background: Annotated[bool, typer.Option("--background", help="Give way to other programs.")] = False,
) -> None:
    """Fit tastes and menus to whatever has changed."""
    import os

    from bot.services.areas import existing_area
    from bot.services.operations.training import train_area

    if background and hasattr(os, "nice"):
        os.nice(15)
    folder = settings().folder
    names = [existing_area(folder, area)] if area else folder.areas()
    if not names:
        raise UserError("There are no areas to train. Add one with `fairfork import`.")
    failures = []
    for name in names:
        try:
            changed = train_area(folder, name, method, force, progress)
            typer.echo(f"Trained {name}." if changed else f"The model of {name} is up to date.")
        except UserError as error:
            failures.append(str(error))
    if failures:
        raise UserError("\n".join(failures))


def export(area: AreaOption, file: Annotated[Path, typer.Argument(metavar="FILE.npz")]) -> None:
    """Write the model's arrays: hyperplanes @ features.T is happiness."""
    import numpy as np

    loaded = open_area(area)
    taste = loaded.taste
    with file.open("wb") as output:
        np.savez(
            output,
            users=np.char.decode(taste.user_ids, "utf-8"),
            places=np.array([place.id for place in loaded.places]),
            hyperplanes=taste.hyperplanes,
            features=taste.features,
            feature_names=np.array(taste.feature_names),
            crowd=taste.crowd,
        )
    typer.echo(f"Wrote {len(taste.user_ids):,} hyperplanes and {len(loaded.places):,} places to {file}.")


def status(json: JsonOption = False) -> None:
    """List the areas and the state of their models."""
    from bot.services.status import all_statuses

    folder = settings().folder
    areas = all_statuses(folder, verify=True)
    if json:
        print_json({"areas": areas, "data_dir": str(folder.root)})
        return
    typer.echo(f"Data folder: {folder.root}")
    if not areas:
        typer.echo("No areas yet. Add one with `fairfork import`.")
    for area in areas:
        model = f"trained {area.trained_at:%Y-%m-%d %H:%M} UTC" if area.trained_at else f"model {area.model_problem}"
        stale = "" if area.up_to_date else "; run `fairfork train`"
        summary = f"{area.places:,} places, {area.reviews:,} reviews, from {area.source}, {model}{stale}"
        typer.echo(f"{area.name}: {area.problem or summary}")
