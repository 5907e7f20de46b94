"""Files that are damaged, or from an earlier release, are named as such and rebuilt."""

import asyncio

import pytest

from bot.services.areas import load_area
from bot.services.operations.training import train_area
from storage.areas import models
from storage.files import DataFolder
from tests.bot.operations.helpers import query
from tests.bot.operations.test_process import terminal
from tests.harness import running
from tests.standins.discord_api import DiscordStandIn
from tests.towns import install, place


def spoil_the_model(folder):
    content = bytearray(folder.model("demo").read_bytes())
    content[content.index(b"Saffron Court")] ^= 1
    folder.model("demo").write_bytes(content)


def spoil_the_catalogue(folder):
    query(folder.catalogue("demo"), "UPDATE parts SET data = zeroblob(length(data)) WHERE name = 'texts/1'")


@pytest.mark.parametrize("spoil", [spoil_the_model, spoil_the_catalogue])
async def test_both_statuses_find_damage_deep_in_a_file(world, data_dir, spoil):
    spoil(DataFolder(data_dir))
    assert "damaged" in (await world.admin.do("admin status")).text
    async with DiscordStandIn() as discord:
        said = await terminal(discord, data_dir, "status")
    assert "damaged" in said.rpartition("demo: ")[2] and "trained" not in said


async def test_an_earlier_releases_model_is_rebuilt_by_its_own_method_and_members_are_told(tmp_path, monkeypatch):
    folder = DataFolder(tmp_path)
    install(tmp_path, "town", [place("Canteen")])
    async with running(tmp_path) as world:
        await world.admin.do("admin setup", area="town")
        with monkeypatch.context() as earlier:
            earlier.setattr(models, "FORMAT", models.FORMAT - 1)
            await asyncio.to_thread(train_area, folder, "town", "paper")
        world.context.areas.unload_idle(world.now.replace(year=2030))

        assert "rebuilding" in (await world.admin.dinner()).text
        assert (await world.admin.dinner()).picks == ["Canteen"]
    assert load_area(folder, "town").facts.method == "paper"
