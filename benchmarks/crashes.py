"""Kills Fairfork at seeded random points and checks that nothing is lost: python -m benchmarks.crashes"""

import asyncio
import shutil
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import typer

from bot.services.operations.training import build_demo_area
from storage.files import DataFolder
from tests.bot.operations.bursts import kill_bursts
from tests.bot.operations.crashing import kill_imports, kill_migrations, kill_trainings

# Training has enough reviews to start worker processes.
SCENARIOS = (
    ("import of 30,000 reviews", kill_imports, 30_000),
    ("training on 22,000 reviews", kill_trainings, 22_000),
    ("migration of 200,000 ratings", kill_migrations, 200_000),
    ("burst of votes and ratings in 10 servers", kill_bursts, 10),
)


def main(kills_each: int = 25, seed: int = 0) -> None:
    with TemporaryDirectory() as scratch:
        demo = DataFolder(Path(scratch) / "demo")
        build_demo_area(demo)
        for name, scenario, size in SCENARIOS:
            data_dir = shutil.copytree(demo.root, Path(scratch) / scenario.__name__ / "data")
            counts = asyncio.run(scenario(data_dir, Random(f"{seed} {name}"), kills_each, size))
            details = ", ".join(f"{count} {what}" for what, count in counts.most_common())
            typer.echo(f"{name}: {kills_each} kills survived ({details})")


if __name__ == "__main__":
    typer.run(main)
