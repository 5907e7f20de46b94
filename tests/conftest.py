import asyncio
import gc
import shutil
from functools import partial

import pytest
from hypothesis import HealthCheck, settings

from bot.services.areas import load_area
from bot.services.operations.demo import build_demo_area
from bot.services.operations.retraining import Retrainer
from bot.services.operations.training import train_area
from core.area import Area
from core.errors import UserError
from storage.files import DataFolder
from storage.sources.demo_town import FRIENDS
from storage.sources.menu_documents.reading import read
from tests.harness import running

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_finish():
    gc.freeze()  # Every full collection would go through the libraries and the collected tests.
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def areas_build_only_what_is_used(monkeypatch):
    """Warming every small town would take a sixth of the time. The tests that start a process still do it."""
    monkeypatch.setattr(Area, "warmed", lambda area: area)


@pytest.fixture
def in_one_process(monkeypatch):
    """Menus are read and towns trained in threads, for tests that are about neither child process and its limits."""

    async def train(retrainer, area):
        try:
            changed = await asyncio.to_thread(train_area, retrainer._context.settings.folder, area)
        except UserError as error:
            return False, str(error)
        return True, f"Trained {area}." if changed else f"The model of {area} is up to date."

    monkeypatch.setattr(Retrainer, "_train_in_child", train)
    monkeypatch.setattr("bot.services.places.documents.read_isolated", partial(asyncio.to_thread, read))


@pytest.fixture(scope="session")
def trained_demo(tmp_path_factory):
    folder = DataFolder(tmp_path_factory.mktemp("demo"))
    build_demo_area(folder)
    return folder


@pytest.fixture(scope="session")
def demo_area(trained_demo):
    return load_area(trained_demo, "demo")


@pytest.fixture
def data_dir(trained_demo, tmp_path):
    """A data folder of the test's own, with the demo town trained in it."""
    return shutil.copytree(trained_demo.root, tmp_path / "data")


@pytest.fixture
async def world(data_dir):
    """The real bot, in a server that has chosen the demo town."""
    started, finished = asyncio.Future(), asyncio.Event()

    # simcord must stop in the task that started it, and a fixture's two halves run in different ones.
    async def host():
        async with running(data_dir) as world:
            started.set_result(world)
            await finished.wait()

    hosting = asyncio.create_task(host())
    world = await next(asyncio.as_completed([started, hosting]))
    await world.admin.do("admin setup", area="demo")
    yield world
    finished.set()
    await hosting


@pytest.fixture
async def friends(world):
    """Five members, linked to the demo town's regulars."""
    return await world.link(FRIENDS)
