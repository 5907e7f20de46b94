"""Taking a town from a regional extract when no Overpass server answers."""

import os

import pytest

from bot.clients import geofabrik as client
from bot.clients.map_servers import BusyError
from bot.settings import Settings
from core.errors import UserError
from storage.areas.catalogue import Catalogue
from storage.files import DataFolder
from tests.harness import running
from tests.standins.geofabrik import GeofabrikStandIn, write_extract
from tests.standins.maps import MapStandIn, hit, node

pytestmark = pytest.mark.usefixtures("in_one_process")
CORNERS = {7: (60.10, 24.90), 2**33: (60.12, 24.92)}
ELEMENTS = [
    node(1, "Aurora"),
    node(2, "Far Shore", lat=60.3),
    node(3, "Next Town", lat=60.6),
    node(4, "Old Docks", amenity=None, place="suburb"),
    *(node(number, None, *at, amenity=None) for number, at in CORNERS.items()),
    {"type": "way", "id": 1, "nodes": [*CORNERS], "tags": {"amenity": "restaurant", "name": "Boathouse"}},
]
EXLEY = {"Aurora", "Far Shore", "Boathouse"}


@pytest.fixture
async def overpass():
    async with MapStandIn(ELEMENTS[:4], [hit("Exley"), hit("Hamlet", kind="village", osm_type="node")]) as standin:
        standin.overpass_failures = ["429"] * 50
        yield standin


@pytest.fixture
async def geofabrik(tmp_path):
    extract = write_extract(tmp_path / "region.osm.pbf", ELEMENTS)
    async with GeofabrikStandIn() as standin:
        standin.add("Examplia", extract, south=50, north=70, west=20, east=30)
        standin.add("Northshire", extract, south=59, north=61, west=24, east=26)
        standin.add("Westshire", extract, south=60, north=61, west=24, east=24.95)  # It takes in the town's centre.
        standin.add("Isle", extract, south=10, north=10.1, west=24, east=24.1)
        yield standin


@pytest.fixture
def folder(tmp_path):
    return DataFolder(tmp_path / "data")


@pytest.fixture
def fetch(overpass, geofabrik, folder):
    """Downloads a town as a newly started bot would, and returns its places by name."""

    async def fetch(key="r1001"):
        maps = overpass.maps(folder.root, **geofabrik.addresses)
        await maps.download(await maps.nominatim.town(key), "exley")
        with Catalogue(folder.catalogue("exley")) as catalogue:
            return {place.name: place for place in catalogue.places()}

    return fetch


async def test_the_town_is_cut_from_the_smallest_region_that_holds_it_and_the_file_deleted(fetch, geofabrik, folder):
    places = await fetch()
    assert places.keys() == EXLEY
    assert places["Boathouse"].lat == pytest.approx(60.11)
    assert geofabrik.downloads == [("northshire", 0)]
    assert not list(folder.extracts.iterdir())


async def test_a_town_without_an_outline_is_a_circle(fetch):
    assert (await fetch("n1001")).keys() == {"Aurora"}


async def test_a_set_up_says_how_the_download_is_going(overpass, geofabrik, folder):
    overpass.retry_after = 200
    async with running(folder.root, **overpass.addresses | geofabrik.addresses) as world:
        world.context.maps.nominatim.server.gap = 0
        ready = await world.admin.press(await world.admin.do("admin setup", town="Exley"), "This one")
        assert "3 places" in ready.text
        assert "map of Northshire: 50%" in str([request.json for request in world.env.backend.http_requests])
        assert "Aurora" in (await world.admin.do("dinner", who="me fri 7pm near Old Docks")).picks


@pytest.mark.parametrize("takes_ranges", [True, False])
async def test_a_broken_download_is_resumed(fetch, geofabrik, takes_ranges):
    geofabrik.failures, geofabrik.takes_ranges = ["cut"], takes_ranges
    assert (await fetch()).keys() == EXLEY
    assert [start for _, start in geofabrik.downloads] == [0, geofabrik.files["northshire"].stat().st_size // 2]


@pytest.mark.parametrize(("day", "is_resumed"), [("260107", True), ("260108", False)])
async def test_a_later_try_goes_on_only_with_the_same_days_file(fetch, geofabrik, folder, day, is_resumed):
    geofabrik.failures = ["cut", "429"]
    with pytest.raises(BusyError, match="Geofabrik is busy"):
        await fetch()
    assert len(geofabrik.downloads) == 2
    geofabrik.day = day
    assert (await fetch()).keys() == EXLEY
    assert bool(geofabrik.downloads[-1][1]) == is_resumed
    assert not list(folder.extracts.iterdir())


async def test_a_download_that_is_never_resumed_is_deleted_after_a_day(fetch, overpass, geofabrik, folder):
    geofabrik.failures = ["cut"] * 9
    with pytest.raises(BusyError):
        await fetch()
    [part], maps = folder.extracts.iterdir(), overpass.maps(folder.root)
    maps.drop_stale_extract()
    os.utime(part, (0, part.stat().st_mtime - 25 * 3600))
    maps.drop_stale_extract()
    assert not part.exists()


async def test_a_region_over_the_limit_is_not_fetched(fetch, geofabrik, folder, monkeypatch):
    monkeypatch.setattr(client, "MOST_MB", 0)
    with pytest.raises(BusyError, match=r"Overpass is busy.*map of Northshire is"):
        await fetch()
    assert not geofabrik.downloads and not list(folder.extracts.iterdir())


@pytest.mark.parametrize("features", [[], [{"properties": {"name": "Planet"}, "geometry": None}], [{"a": 1}], None])
async def test_an_index_that_is_of_no_use_leaves_overpass_to_be_tried_later(fetch, geofabrik, features):
    geofabrik.features = features
    with pytest.raises(BusyError, match="lists no map"):
        await fetch()


async def test_a_damaged_extract_is_deleted_and_not_asked_for_again(fetch, geofabrik, folder):
    file = geofabrik.files["northshire"]
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(UserError, match="could not be read") as refusal:
        await fetch()
    assert not isinstance(refusal.value, BusyError)
    assert not list(folder.extracts.iterdir()) and not folder.areas()


async def test_a_town_that_is_here_already_waits_for_overpass(fetch, geofabrik):
    await fetch()
    with pytest.raises(BusyError):
        await fetch()
    assert len(geofabrik.downloads) == 1


def test_the_public_server_is_only_for_operators_with_no_overpass_of_their_own(overpass):
    assert Settings(_env_file=None).extracts_url == "https://download.geofabrik.de"
    assert not Settings(_env_file=None, **overpass.addresses).extracts_url
