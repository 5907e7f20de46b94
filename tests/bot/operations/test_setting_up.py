"""`/admin setup` and `/admin retrain` when the map's servers are slow, busy or overwhelmed."""

import asyncio
import socket
from unittest.mock import AsyncMock

import pytest

from bot.discord.cards.admin import job_report
from bot.services.context import open_context
from bot.services.operations import jobs
from bot.services.operations.retraining import Retrainer
from bot.settings import Settings
from core.places.place import Place
from storage.areas.catalogue import write_catalogue
from storage.files import DataFolder
from storage.state.jobs import Job, Kind
from tests.bot.operations.test_process import terminal
from tests.harness import WEDNESDAY, running, text_of
from tests.standins.discord_api import DiscordStandIn
from tests.standins.maps import MapStandIn, hit, node

pytestmark = pytest.mark.usefixtures("in_one_process")
PLACES = [node(1, "Aurora"), node(2, "Borealis", lat=60.18), node(3, "Far Shore", lat=60.3)]


@pytest.fixture
async def maps():
    async with MapStandIn(PLACES) as maps:
        yield maps


async def choose_town(world, name="Exley"):
    return await world.admin.press(await world.admin.do("admin setup", town=name), "This one")


def downloads(maps):
    return [call for call in maps.calls if "interpreter" in call.path]


def direct_messages(person):
    return [text_of(message) for message in person.actor.user.dm_channel.history()]


def expire_interactions(world):
    world.env.backend.advance_clock(16 * 60)


async def test_the_greetings_button_leads_to_a_first_dinner(maps, tmp_path):
    async with running(tmp_path, **maps.addresses) as world:
        world.context.maps.nominatim.server.gap = 0
        await world.bot.on_guild_join(world.bot.get_guild(world.guild.id))  # It has no system channel.
        [greeting] = world.posted("Hello")
        assert "Manage Server" in (await world.member("Ana").press(greeting, "Choose our town")).text
        assert "no town called" in (await world.admin.fill(greeting, "Choose our town", town="Atlantis")).text
        towns = await world.admin.fill(greeting, "Choose our town", town="Exley")
        assert towns.private
        towns = await world.admin.fill(towns, "Search again", town="Exley, Examplia")
        assert "Ready" in (await world.admin.press(towns, "This one")).text
        [invitation] = world.posted("favourites")
        assert "/dinner" in text_of(invitation)
        assert "Aurora" in (await world.admin.dinner()).picks


async def test_a_download_that_outlives_its_interaction_is_reported_once_by_dm(maps, tmp_path):
    async with running(tmp_path, **maps.addresses) as world:
        maps.on_download = lambda: expire_interactions(world)
        await choose_town(world)
        await world.wait(minutes=1)
        [told] = direct_messages(world.admin)
        assert "Ready" in told


async def test_a_late_retraining_is_reported_in_the_channel_if_dms_are_shut(world, monkeypatch):
    retrain = world.bot.retrainer.retrain

    async def slowly(area):
        expire_interactions(world)
        return await retrain(area)

    monkeypatch.setattr(world.bot.retrainer, "retrain", slowly)
    world.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    await world.admin.do("admin retrain")
    [told] = world.posted(world.admin.mention)
    assert "up to date" in text_of(told)


async def test_a_busy_overpass_is_tried_later_even_after_a_restart(maps, tmp_path):
    maps.overpass_failures, maps.retry_after = ["429"], 200
    async with running(tmp_path, **maps.addresses) as world:
        assert "keep trying" in (await choose_town(world)).text
        await world.restart(minutes=1)
        assert "keep trying" in (await world.admin.do("admin status")).text
        assert len(downloads(maps)) == 1

        await world.wait(minutes=5)
        [told] = direct_messages(world.admin)
        assert "Ready" in told
        assert "Status of exley" in (await world.admin.do("admin status")).text


async def test_the_admin_hears_when_the_retries_run_out(maps, tmp_path):
    maps.overpass_failures, maps.retry_after = ["504"], 3600
    async with running(tmp_path, **maps.addresses) as world:
        await choose_town(world)
        for _ in range(8):
            await world.wait(hours=12)
        [told] = direct_messages(world.admin)
        assert "failed" in told and "busy" in told


async def test_choosing_an_area_calls_off_a_town_that_is_still_awaited(maps, data_dir):
    maps.overpass_failures, maps.retry_after = ["429"], 200
    async with running(data_dir, **maps.addresses) as world:
        await choose_town(world)
        await world.admin.do("admin setup", area="demo")
        await world.restart(hours=1)
        assert "Status of demo" in (await world.admin.do("admin status")).text
        assert len(downloads(maps)) == 1


async def test_the_next_instance_and_then_a_smaller_radius_are_tried(maps, tmp_path):
    async with MapStandIn(PLACES) as busy, DiscordStandIn() as discord:
        busy.overpass_failures, maps.widest_km = ["429"], 10
        both = f"{busy.addresses['overpass_url']}, {maps.addresses['overpass_url']}"
        command = ("import", "osm", "--town=Exley", "--area=exley")
        said = await terminal(discord, tmp_path / "data", *command, **maps.addresses | {"overpass_url": both})
    assert "2 places" in said and "within 10 km" in said
    assert (len(downloads(busy)), len(downloads(maps))) == (1, 2)


async def test_the_pause_after_being_turned_away_also_holds_after_the_last_try(maps, tmp_path):
    maps.overpass_failures = ["429"] * 3
    async with running(tmp_path, **maps.addresses) as world:
        [server] = world.context.maps.overpass.servers
        server.gap, server.pause = 0, 0.2
        await choose_town(world)
        assert "Ready" in (await choose_town(world)).text
    *_, last_try, next_one = downloads(maps)
    assert next_one.at - last_try.at >= 0.2


@pytest.mark.parametrize("town", [hit("Exley", reach=0.2), hit("Exley", reach=0.6), hit("Exley", osm_type="node")])
async def test_no_query_makes_overpass_scan_the_planet(tmp_path, town):
    async with MapStandIn(PLACES, [town]) as maps, running(tmp_path, **maps.addresses) as world:
        assert "3 places" in (await choose_town(world)).text
        assert not maps.scanned_planet


async def test_a_town_that_was_stored_without_its_box_gets_one_at_its_next_refresh(maps, tmp_path):
    origin = '{"key":"r1001","name":"Exley","centre":[60.17,24.94]}'
    write_catalogue(DataFolder(tmp_path).catalogue("exley"), "osm", [Place("osm:node/1", "Aurora")], origin=origin)
    assert (await maps.maps(tmp_path).refresh("exley")).info.places == 3
    assert not maps.scanned_planet


async def test_a_set_up_shows_its_progress(maps, tmp_path):
    maps.overpass_failures = ["429"] * 2
    three = {"overpass_url": " ".join([maps.addresses["overpass_url"]] * 3)}
    async with running(tmp_path, **maps.addresses | three) as world:
        assert "Ready" in (await choose_town(world)).text
        sent = str([request.json for request in world.env.backend.http_requests])
        assert all(step in sent for step in ("server 1 of 3", "server 3 of 3", "Getting its places ready"))


async def test_with_every_server_hanging_a_set_up_answers_by_its_deadline(maps, tmp_path):
    """simcord cannot let a time-out fire while a request is under way, so this runs the job itself."""
    maps.overpass_failures = ["hang"] * 18
    three = {"overpass_url": " ".join([maps.addresses["overpass_url"]] * 3)}
    settings = Settings(_env_file=None, data_dir=tmp_path, **maps.addresses | three)
    async with open_context(settings, lambda: WEDNESDAY) as context:
        overpass, job = context.maps.overpass, Job(1, Kind.SETUP, 10, town="r1001")
        assert sum(server.timeout for server in overpass.servers[:2]) + 45 < overpass.deadline < 4 * 60
        overpass.deadline = 0.2
        await jobs.add(context, job, member=5)
        await jobs.attempt(context, Retrainer(context), job, AsyncMock())
    assert "keep trying" in job_report(job)


async def test_a_download_that_hangs_holds_up_no_other_servers_set_up(tmp_path):
    hits = [hit("Exley"), hit("Wyeford", osm_id=2)]
    async with MapStandIn(PLACES, hits) as stuck, MapStandIn(PLACES, hits) as other:
        stuck.overpass_failures = ["hang"]
        both = {"overpass_url": " ".join(one.addresses["overpass_url"] for one in (stuck, other))}
        settings = Settings(_env_file=None, data_dir=tmp_path, **stuck.addresses | both)
        async with open_context(settings, lambda: WEDNESDAY) as context:
            context.maps.nominatim.server.gap, retrainer, asked = 0, Retrainer(context), asyncio.Event()
            stuck.on_download = asked.set
            first, second = Job(1, Kind.SETUP, 10, town="r1001"), Job(2, Kind.SETUP, 20, town="r2")
            for job in first, second:
                await jobs.add(context, job, member=5)
            hanging = asyncio.create_task(jobs.attempt(context, retrainer, first, AsyncMock()))
            await asked.wait()
            await jobs.attempt(context, retrainer, second, AsyncMock())
            assert (first.succeeded, second.succeeded) == (None, True)
            stuck.released.set()
            await hanging
            assert first.succeeded


async def test_a_server_that_takes_no_connection_is_given_up_long_before_a_slow_one(maps, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:  # It never answers the TLS greeting.
        both = f"https://127.0.0.1:{silent.getsockname()[1]}/ {maps.addresses['overpass_url']}"
        client = maps.maps(tmp_path, overpass_url=both)
        client.overpass.servers[0].connect_timeout = 0.05
        async with asyncio.timeout(30):
            assert (await client.download(await client.nominatim.town("r1001"), "exley")).info.places == 3


async def test_a_damaged_town_is_fetched_again(maps, tmp_path):
    async with running(tmp_path, **maps.addresses) as world:
        await choose_town(world)
        DataFolder(tmp_path).catalogue("exley-r1001").write_bytes(b"noise")
        assert "damaged" in (await world.admin.do("admin status")).text
        assert "failed" not in (await world.admin.do("admin retrain")).text
        assert "3 places" in (await world.admin.do("admin status")).text


async def test_provinces_city_states_and_neighbourhoods_are_towns(tmp_path):
    hits = [
        hit("Eastcap, Examplia", kind="province", osm_id=1, reach=8),
        hit("Lionport", kind="country", osm_id=2),
        hit("Old Docks, Exley, Examplia", kind="neighbourhood", osm_type="node", osm_id=3),
        hit("Millbrook Province, Examplia", kind="province", osm_id=4) | {"name": "Millbrook"},
        hit("Millbrook, Examplia", osm_id=5),
    ]
    async with MapStandIn(PLACES, hits) as maps, running(tmp_path, **maps.addresses) as world:

        async def offered(name):
            reply = await world.admin.do("admin setup", town=name)
            await world.env.advance_time(1)  # Nominatim's pace.
            return reply.text

        assert "Eastcap, Examplia\n-# Everything within 15 km" in await offered("Eastcap")
        assert "your town?\nLionport" in await offered("Lionport")
        assert "Old Docks, Exley" in await offered("Old Docks")
        assert "Millbrook, Examplia\nMillbrook Province" in await offered("Millbrook")


async def test_each_installation_has_a_lasting_name_of_its_own_and_links_the_policy(maps, tmp_path):
    for name in ("one", "another", "one"):
        async with running(tmp_path / name, **maps.addresses) as world:
            found = await world.admin.do("admin setup", town="Exley")
    first, second, first_again = (call.user_agent for call in maps.calls)
    assert first == first_again != second
    assert "operations.osmfoundation.org/policies/nominatim" in found.text


async def test_an_abbreviated_time_zone_follows_the_clocks_or_is_asked_about(world):
    for typed, shown in {
        "EST": "America/New\\_York",
        "pacific time": "America/Los\\_Angeles",
        "CST": "**Time zone:** America/Chicago",  # The demo town's own.
        "MST": "America/Denver or America/Phoenix?",
        "gmt": "Europe/London or UTC?",
        "utc": "**Time zone:** UTC",
        "tokyo": "Asia/Tokyo",
        "Etc/GMT+5": "don't know",
    }.items():
        assert shown in (await world.admin.do("admin setup", timezone=typed)).text
    assert "EST" not in [one["name"] for one in await world.admin.suggestions("admin setup", "timezone", "est")]
