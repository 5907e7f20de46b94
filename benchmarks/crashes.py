"""Kills Fairfork at seeded random points and checks that nothing is lost: python -m benchmarks.crashes"""

import asyncio
import shutil
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import typer

from bot.services.operations.demo import build_demo_area
from storage.files import DataFolder
from tests.bot.operations import command_kills
from tests.bot.operations.bursts import kill_bursts
from tests.bot.operations.crashing import kill_imports, kill_migrations, kill_trainings
from tests.bot.operations.story import STORY
from tests.bot.operations.story_kills import kill_stories

# Each has its number of kills and its size. Training has enough reviews to start worker processes.
SCENARIOS = (
    ("import of 30,000 reviews", kill_imports, 15, 30_000),
    ("training on 22,000 reviews", kill_trainings, 15, 22_000),
    ("migration of 200,000 ratings", kill_migrations, 15, 200_000),
    ("burst of votes and ratings in 10 servers", kill_bursts, 15, 10),
    ("story in 5 servers", kill_stories, 2 * len(STORY), 5),
    ("import of a menu of 200 dishes", command_kills.kill_menu_imports, 15, 200),
    ("fetching of menus from 4 sites", command_kills.kill_menu_fetches, 15, 4),
    ("backup of 20,000 ratings", command_kills.kill_backups, 15, 20_000),
    ("restore of 20,000 ratings", command_kills.kill_restores, 15, 20_000),
    ("forgetting of a member with 2,000 ratings", command_kills.kill_erasures, 15, 2_000),
    ("upgrade from 0.1.2 with 20,000 ratings", command_kills.kill_upgrades, 15, 20_000),
)


def main(only: str = "", seed: int = 0) -> None:
    """Run every scenario, or those whose names contain `only`."""
    with TemporaryDirectory() as scratch:
        demo = DataFolder(Path(scratch) / "demo")
        build_demo_area(demo)
        for name, scenario, kills, size in (one for one in SCENARIOS if only in one[0]):
            data_dir = shutil.copytree(demo.root, Path(scratch) / scenario.__name__ / "data")
            counts = asyncio.run(scenario(data_dir, Random(f"{seed} {name}"), kills, size))
            details = ", ".join(f"{count} {what}" for what, count in counts.most_common())
            typer.echo(f"{name}: {kills} kills survived ({details})")


if __name__ == "__main__":
    typer.run(main)
