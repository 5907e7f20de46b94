import asyncio
import sqlite3
from contextlib import closing

from bot.services.importing import import_yelp
from storage.files import DataFolder
from storage.sources.demo_town import write_demo_town
from tests.standins.discord_api import PATIENCE


async def until(condition, every=0.01):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(every)


def query(path, sql, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return database.execute(sql, values).fetchall()


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return [*database.iterdump(), f"PRAGMA user_version = {database.execute('PRAGMA user_version').fetchone()[0]};"]


def another_town(parent, reviews=600):
    """Yelp-style files of a fictional town that is not the demo's."""
    write_demo_town(parent / "town", places=40, people=60 + reviews // 20, reviews=reviews, seed=1)
    return parent / "town"


def replace_demo_data(data_dir, reviews=600):
    """Leaves the demo area with a model that is older than its data."""
    import_yelp(DataFolder(data_dir), "demo", another_town(data_dir.parent, reviews), source="demo")


def damage_a_table(state):
    """The header stays readable, as it does after most disk faults."""
    query(state, "PRAGMA wal_checkpoint(TRUNCATE)")
    [(page,)], [(size,)] = (
        query(state, "SELECT rootpage FROM sqlite_schema WHERE name = 'ratings'"),
        query(state, "PRAGMA page_size"),
    )
    with state.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
