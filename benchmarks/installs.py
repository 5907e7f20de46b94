"""Installs the last commit as a stranger would, then uses it: python -m benchmarks.installs python3.11 python3.13

For each interpreter, from a built wheel and from a git URL: the demo, then a retraining that the schedule starts.
"""

import asyncio
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from tests.bot.operations.helpers import another_town
from tests.standins.discord_api import DiscordStandIn
from tests.standins.discord_process import environment, running_bot

CHECKOUT = Path(__file__).parents[1]
GIT_URL = f"git+{CHECKOUT.as_uri()}"


def run(*command: str | Path, cwd: Path) -> str:
    done = subprocess.run(command, cwd=cwd, env=environment(cwd / "data"), capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def check(interpreter: str, source: str | Path, home: Path) -> None:
    scripts = home / "venv" / ("Scripts" if os.name == "nt" else "bin")
    python, fairfork = scripts / "python", scripts / "fairfork"
    run(interpreter, "-m", "venv", "venv", cwd=home)
    run(python, "-m", "pip", "install", "--no-compile", "-c", CHECKOUT / "constraints.txt", source, cwd=home)
    assert home.name in run(python, "-c", "import bot; print(bot.__file__)", cwd=home)
    assert "Order: " in run(fairfork, "demo", "--keep", cwd=home)
    asyncio.run(retrain_on_schedule(python, fairfork, home))


async def retrain_on_schedule(python: Path, fairfork: Path, home: Path) -> None:
    async with (
        DiscordStandIn() as discord,
        running_bot(discord, home / "data", python=python, retrain_cron="* * * * *") as bot,
    ):
        await asyncio.to_thread(run, fairfork, "import", "yelp", another_town(home), "--area", "second", cwd=home)
        await bot.logged("Retraining second: Trained", patience=300)
        admin = discord.guilds[0].admin
        await discord.ask(admin, "admin setup", area="second")
        assert "Order: " in await discord.ask(admin, "dinner", who="me", when="fri 7pm")
        assert await bot.stop() == 0, bot.log


def main(interpreters: list[str]) -> None:
    with TemporaryDirectory() as wheels:
        run(interpreters[0], "-m", "pip", "wheel", "--no-deps", GIT_URL, cwd=Path(wheels))
        for interpreter in interpreters:
            for kind, source in (("a wheel", next(Path(wheels).glob("*.whl"))), ("a git URL", GIT_URL)):
                with TemporaryDirectory() as home:
                    check(interpreter, source, Path(home))
                typer.echo(f"{interpreter}, from {kind}: the demo and a scheduled retraining work")


if __name__ == "__main__":
    typer.run(main)
