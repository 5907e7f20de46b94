import asyncio
import gc
import shutil
import threading
import weakref
from datetime import UTC, datetime
from random import Random

from bot.services.areas import IDLE_AFTER, AreaCache, load_area
from bot.services.servers import open_server
from core.menus.items import MenuItem
from core.menus.published import MenuSource, Provider, PublishedMenu
from storage.areas.menus import save_menu
from storage.files import DataFolder
from tests.harness import WEDNESDAY

DISHES = ["Tofu curry (vegan)", "Bean stew (vegan)", "Roast chicken", "Steak pie"]


async def test_a_servers_places_are_kept_through_ratings_until_its_next_edit(world):
    async def area():
        return (await open_server(world.context, world.guild.id)).area

    await world.admin.edit_place("Saffron Court", "$$$$")
    before = weakref.ref(await area())
    await world.admin.do("rate", restaurant="Saffron Court", stars=4)
    assert await area() is before()
    await world.admin.edit_place("Saffron Court", "$$$")
    assert await area() is not before()


async def test_an_idle_area_is_freed_without_a_collection_which_would_stall_the_bot(data_dir):
    areas, now = AreaCache(DataFolder(data_dir)), datetime.now(UTC)
    area = await areas.get("demo", now)
    area.menus.dishes_at(area.places[0], 0)
    parts = [
        weakref.ref(part)
        for part in (area, area.taste, area.menus, area.menus.notes.reader, area.timetable, area.names)
    ]
    del area
    await asyncio.sleep(0.05)  # The future that delivered it lives until the loop's next turn.
    gc.disable()
    try:
        areas.unload_idle(now + 2 * IDLE_AFTER)
        assert not any(part() for part in parts)
    finally:
        gc.enable()


async def test_new_models_and_menus_that_come_change_and_go_leave_the_area_as_loading_it_afresh_would(
    data_dir, demo_area
):
    def seen(area):
        columns = {name: str(value) for name, value in vars(area.table).items() if name != "serves"}
        return list(area.places), columns, {row: area.published.menu(row) for row in area.published.menus}

    folder, random = DataFolder(data_dir), Random(0)
    areas = AreaCache(folder)
    for _ in range(15):
        place, price = random.choice(demo_area.places[:3]), random.choice([None, 9, 30])
        items = [MenuItem(name, "Mains", price=price) for name in random.sample(DISHES, 2)]
        menu = PublishedMenu.of(items, MenuSource(Provider.WEBSITE, WEDNESDAY.date()))
        if price:
            save_menu(folder.menus("demo"), [place.id], menu)
        else:
            folder.menus("demo").unlink(missing_ok=True)
        if random.random() < 0.4:
            shutil.copy(model := folder.model("demo"), model.with_suffix(".copy")).replace(model)
        assert seen(await areas.get("demo", WEDNESDAY)) == seen(load_area(folder, "demo"))


async def test_idle_areas_can_be_unloaded_while_another_reads_its_menus(data_dir, monkeypatch):
    areas, reading, done = AreaCache(DataFolder(data_dir)), threading.Event(), threading.Event()
    DataFolder(data_dir).menus("demo").touch()
    monkeypatch.setattr("bot.services.areas.load_records", lambda *_: reading.set() or (done.wait(10) and {}))
    loading = asyncio.create_task(areas.get("demo", WEDNESDAY))
    await asyncio.to_thread(reading.wait, 10)
    areas.unload_idle(WEDNESDAY)
    done.set()
    assert await loading is await areas.get("demo", WEDNESDAY)


async def test_nobody_waits_for_the_busiest_area_after_a_quiet_week_or_a_retrain(world, monkeypatch):
    await open_server(world.context, world.guild.id)
    await world.wait(days=7)
    await world.bot._tidy()
    assert list(world.context.areas._areas) == ["demo"]

    world.context.settings.folder.model("demo").unlink()
    assert (await world.bot.retrainer.retrain("demo")).succeeded
    monkeypatch.setattr("bot.services.areas.read_area", None)
    assert (await open_server(world.context, world.guild.id)).area.places
