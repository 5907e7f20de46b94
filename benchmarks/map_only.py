"""How well Fairfork does with only a map: `python -m benchmarks.map_only stars|cuisines FILE...`."""

import json
import subprocess
import sys
import zlib
from collections import Counter
from os import environ
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from msgspec.structs import replace

from core.places.cuisines import all_cuisines, cuisines_of, with_parents
from core.places.inference import inferred
from core.places.place import Place
from storage.sources.osm import read_osm_file

app = typer.Typer(add_completion=False)
Files = Annotated[list[Path], typer.Argument(exists=True, dir_okay=False)]

TOP = 30
FOLDS = 5


@app.command()
def stars(files: Files) -> None:
    """The true stars of the top 30 on a Friday at 19:00. Give each map, then a JSON object of stars by place ID."""
    if len(files) % 2:
        raise typer.BadParameter("Give a file of stars after each map.")
    gains = []
    for town, hidden in zip(files[::2], files[1::2], strict=True):
        truth, ranked = json.loads(hidden.read_bytes()), _ranked(town)
        top, offered = ([truth[key] for key in keys if key in truth] for keys in (ranked[:TOP], ranked))
        gains.append(mean(top) - mean(offered))
        typer.echo(f"{town.name}: offered {mean(offered):.2f}, top {mean(top):.2f} of {len(top)}, {gains[-1]:+.2f}")
    typer.echo(f"Average: {mean(gains):+.3f}")


def _ranked(town: Path) -> list[str]:
    """The ID of every place that `fairfork dinner` offers, the best first."""
    with TemporaryDirectory() as folder:
        settings = environ | {"FAIRFORK_DATA_DIR": folder}

        def run(*arguments: str) -> bytes:
            command = [str(Path(sys.executable).with_name("fairfork")), *arguments, "--area", "town"]
            return subprocess.check_output(command, env=settings, stderr=subprocess.DEVNULL)

        run("import", "osm", str(town))
        run("train")
        picks = json.loads(run("dinner", "--at", "fri 19:00", "--top", "100000", "--json"))["picks"]
    return [pick["place_id"] for pick in picks]


@app.command()
def cuisines(files: Files) -> None:
    """Hide the cuisine of a fifth of each map's independents at a time, and guess it."""
    total = Counter[str]()
    for town in files:
        counts = _guess_hidden(read_osm_file(town).places)
        typer.echo(f"{town.name}: {_shares(counts)}")
        total += counts
    typer.echo(f"Together: {_shares(total)}")


def _guess_hidden(places: list[Place]) -> Counter[str]:
    """A place is found if `--cuisine` with a hidden tag offers it. A right guess is of a hidden tag's family."""
    branches = Counter(place.chain for place in places)
    tagged = [one for one in places if cuisines_of(one.categories) and not one.brand and branches[one.chain] == 1]
    counts = Counter[str]()
    for fold in range(FOLDS):
        hidden = {one.id: one.categories for one in tagged if zlib.crc32(one.id.encode()) % FOLDS == fold}
        for place in inferred([_untagged(place) if place.id in hidden else place for place in places]):
            if place.id in hidden:
                family = with_parents(hidden[place.id])
                right = [bool(with_parents((name,)) & family) for name in place.guessed_cuisines]
                found = not with_parents(place.guessed_cuisines).isdisjoint(hidden[place.id])
                counts.update(hidden=1, found=found, guesses=len(right), right=sum(right))
    return counts


def _untagged(place: Place) -> Place:
    return replace(place, categories=tuple(name for name in place.categories if name not in all_cuisines()))


def _shares(counts: Counter[str]) -> str:
    found, right = counts["found"] / max(counts["hidden"], 1), counts["right"] / max(counts["guesses"], 1)
    return f"{found:.1%} of {counts['hidden']:,} found, {right:.1%} of {counts['guesses']:,} guesses right"


if __name__ == "__main__":
    app()
