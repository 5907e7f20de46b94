"""Stores this release's state for every later release to open: python -m tests.bot.operations.sample_state"""

import asyncio
import sqlite3
from contextlib import closing
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.services.operations.demo import build_demo_area
from core.menus.items import MenuItem
from core.menus.published import MenuSource, Provider, PublishedMenu
from core.places.answers import PRICE, Answer
from core.places.place import Place
from core.places.saves import Save, SaveKind
from storage.files import DataFolder
from storage.menu_encoding import encode_menu
from storage.sources.demo_town import FRIENDS
from storage.state.answers import save_answer
from storage.state.menus import save_supplied_menu
from storage.state.personal import record_absences
from storage.state.saves import store_saves
from storage.state.servers import share_area
from storage.state.towns import save_kept_places
from tests.bot.operations.helpers import dump, query
from tests.harness import WEDNESDAY, running

SAMPLES = Path(__file__).with_name("samples")


def load_sample(sample, state):
    with closing(sqlite3.connect(state)) as database:
        database.executescript(sample.read_text(encoding="utf-8"))


async def live_a_little(world):
    await world.admin.do("admin setup", area="demo", centre="Saffron Court", units="miles")
    ana, ben, chi, *others = await world.link(FRIENDS)
    night_in = (await chi.do("dinner", who=f"{ben.mention} takeaway from Saffron Court")).message
    await ben.fill(await ben.press(night_in, "My order"), "Type it", dishes="2 garlic naan 3.50 each (well done)")
    await chi.fill(night_in, "I paid", total="30.01")
    await world.wait(days=1)
    await ana.do("rate", restaurant="Saffron Court", stars=5, note="Lovely naan, and crème brûlée")
    for rater in (ben, chi):
        await rater.do("rate", restaurant="Saffron Court", stars=4)
    await ben.state_taste(likes=["Thai"], avoids=["PORK"], needs=["vegetarian"])
    await chi.add_place("Chi's Kitchen", cuisine="thai", hours="daily 11-22")
    await chi.veto("Chi's Kitchen")
    await chi.save("Saffron Court", "Want to try", why="The naan")
    await others[0].in_me("Unlink Yelp")
    await others[1].forget()
    await ana.in_plans("Name a spot", name="the office", address="Saffron Court")
    await ana.in_plans("Set defaults", where="near the office, 20 km")
    await ana.dinner(ben, when="every sun 7")
    decided = await world.saved(ballot := await ana.dinner(ben))
    await ana.press(ballot, "Decide now")
    await ana.press(await ana.dinner(ben, chi, when="tomorrow 7pm"), "Vote", 1)
    await world.admin.do("admin retrain")
    async with world.context.db.transaction() as writing:
        await save_answer(writing, world.guild.id, Answer(ana.id, decided.picks[0].place_id, PRICE, "2", True, 20_460))
        menu = PublishedMenu.of([MenuItem("Chana masala", price=14)], MenuSource(Provider.MEMBER, world.now.date()))
        await save_supplied_menu(writing, world.guild.id, decided.picks[0].place_id, encode_menu(menu), ())
        inn = Place("osm:node/1", "Harbour Inn")
        await store_saves(writing, world.guild.id, [Save(ben.id, "Ben", inn.id, SaveKind.FAVOURITE, 20_460)])
        await save_kept_places(writing, world.guild.id, "portlow", {inn.id: inn})
        await share_area(writing, "demo", world.guild.id)
        await record_absences(writing, world.guild.id, [others[0].id], world.now)


async def main():
    with TemporaryDirectory() as scratch:
        folder = DataFolder(Path(scratch))
        build_demo_area(folder)
        async with running(folder.root, start=WEDNESDAY - timedelta(days=1)) as world:
            await live_a_little(world)
        for (table,) in query(folder.state, "SELECT name FROM sqlite_schema WHERE type = 'table'"):
            assert query(folder.state, f"SELECT 1 FROM {table}"), f"Have the story above put something in {table}."
        SAMPLES.mkdir(exist_ok=True)
        (SAMPLES / f"state-{version('fairfork')}.sql").write_text(
            "\n".join(dump(folder.state)) + "\n", encoding="utf-8"
        )


if __name__ == "__main__":
    asyncio.run(main())
