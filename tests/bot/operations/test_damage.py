"""Damaged files and a full disk."""

from contextlib import contextmanager
from random import Random
from zipfile import ZipFile

import pytest

from bot.services.areas import load_area
from bot.services.importing import import_yelp
from bot.services.operations.backups import back_up
from bot.services.operations.training import train_area
from bot.services.status import area_status
from core.errors import UserError
from core.places.place import Place
from storage.areas.catalogue import Catalogue, Review, write_catalogue
from storage.areas.models import read_area
from storage.files import DataFolder
from storage.state.backups import list_backups
from tests.bot.operations.helpers import another_town, damage_a_table
from tests.bot.operations.next_release import open_and_close


@contextmanager
def room_for(size):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"}


def test_a_flipped_bit_in_a_model_is_harmless_or_is_found_both_by_loading_and_by_training(data_dir):
    path, rng, found = DataFolder(data_dir).model("demo"), Random(0), 0
    whole = path.read_bytes()
    with ZipFile(path) as archive:
        headers = [entry.header_offset + rng.randrange(200) for entry in archive.infolist()]
        flips = [(at, rng.randrange(8)) for at in (*headers, *rng.sample(range(archive.start_dir, len(whole)), 20))]
        flips += [(archive.start_dir + 33, bit) for bit in range(4)]  # A comment's length, which hides later entries.
    for at, bit in flips:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << bit]) + whole[at + 1 :])
        if area_status(DataFolder(data_dir), "demo", verify=True).trained:
            assert len(read_area(path).places) == 120
        else:
            found += 1
            with pytest.raises(UserError, match=r"damaged\. Run `fairfork train --area demo`"):
                read_area(path)
    assert found > len(flips) / 2


async def test_a_running_bot_keeps_its_model_when_the_file_is_damaged_and_training_heals_it(world, data_dir):
    folder, before = DataFolder(data_dir), (await world.admin.dinner()).picks
    folder.model("demo").write_bytes(folder.model("demo").read_bytes()[:-100])
    assert (await world.admin.dinner()).picks == before
    assert "**Model:** damaged" in (await world.admin.do("admin status")).text
    assert train_area(folder, "demo")
    assert len(load_area(folder, "demo").places) == 120


async def test_a_damaged_state_is_refused_and_never_becomes_a_backup(tmp_path):
    folder = DataFolder(tmp_path)
    await open_and_close(folder.state)
    damage_a_table(folder.state)
    with pytest.raises(UserError, match=r"is damaged.*fairfork restore"):
        await open_and_close(folder.state)
    with pytest.raises(UserError, match="Could not back up"):
        back_up(folder, None)
    assert not list_backups(folder.state)


async def test_a_full_disk_is_not_taken_for_damage(tmp_path):
    await open_and_close(state := DataFolder(tmp_path).state)
    with pytest.raises(UserError, match="Check the disk's space"), room_for(4096):
        await open_and_close(state)
    await open_and_close(state)


def test_a_full_disk_during_an_import_or_training_changes_nothing(data_dir):
    folder, before = DataFolder(data_dir), contents(data_dir)
    town = another_town(data_dir.parent)
    with pytest.raises(UserError, match="Check the disk's space"), room_for(20_000):
        import_yelp(folder, "demo", town)
    assert contents(data_dir) == before

    import_yelp(folder, "demo", town)
    before = contents(data_dir)
    with pytest.raises(UserError, match="earlier model is untouched"), room_for(20_000):
        train_area(folder, "demo")
    assert contents(data_dir) == before


@pytest.mark.parametrize("share", [0.1, 0.6, 0.99])
def test_a_disk_that_fills_at_any_point_of_a_long_import_leaves_the_old_catalogue(tmp_path, share):
    path, places = tmp_path / "catalogue.sqlite", [Place("a", "Mill")]
    reviews = [Review("ana", 0, 4, 0, f"{number:050}") for number in range(80_000)]
    write_catalogue(path, "yelp", places, reviews)
    with room_for(int(share * path.stat().st_size)), pytest.raises(UserError, match="Check the disk"):
        write_catalogue(path, "yelp", places, reviews[::-1])
    with Catalogue(path) as catalogue:
        assert list(catalogue.texts(0, len(reviews))) == [review.text for review in reviews]
