"""What members said about a place follows it when the map gives it another ID."""

import json

from bot.services.importing import import_osm_file
from bot.services.operations.training import train_area
from bot.services.servers import open_server
from core.places.diets import Need, Support
from storage.files import DataFolder
from storage.state.histories import load_outings
from storage.state.members import load_ratings
from tests.harness import WEDNESDAY, running
from tests.standins.elements import building
from tests.standins.maps import node

OTHERS = [node(8, "Heron", cuisine="greek"), node(9, "Kingfisher", cuisine="french")]
POINT, OUTLINE = node(1, "Otter", cuisine="thai"), building(2, "Otter", 60.1701, cuisine="thai")
MISPLACED_OUTLINE = building(2, "Otter Annexe", 60.175, cuisine="thai")


def refresh(data_dir, *elements):
    (data_dir / "map.json").write_text(json.dumps({"elements": [*elements, *OTHERS]}))
    import_osm_file(DataFolder(data_dir), "exley", data_dir / "map.json")
    train_area(DataFolder(data_dir), "exley")


async def visited(world, member):
    outings = await load_outings(world.context.db, world.guild.id, [member.id], WEDNESDAY)
    return [outing.place for outing in outings[member.id]]


async def test_a_veto_follows_two_redrawings_and_can_be_lifted(tmp_path):
    refresh(tmp_path, POINT)
    async with running(tmp_path) as world:
        await world.admin.do("admin setup", area="exley")
        ana = world.member("Ana")
        await ana.veto("Otter")
        refresh(tmp_path, OUTLINE)
        refresh(tmp_path, node(3, "Otter"))
        assert "Otter" not in (await ana.dinner()).picks
        await ana.press(await ana.do("place", restaurant="Otter"), "Lift")
        assert "Otter" in (await ana.dinner()).picks


async def test_what_was_said_of_two_places_is_joined_when_they_become_one(tmp_path):
    refresh(tmp_path, POINT, MISPLACED_OUTLINE)
    async with running(tmp_path) as world:
        await world.admin.do("admin setup", area="exley")
        ana, ben = world.member("Ana"), world.member("Ben")
        await ana.do("rate", restaurant="osm:node/1", stars=3)
        await ben.do("rate", restaurant="osm:way/2", stars=5, note="The khao soi was amazing.")
        await ana.edit_place("osm:way/2", "$$$", "No step-free access")
        await ana.edit_place("osm:node/1", "Vegan options", "Step-free access")
        await world.wait(days=2)
        await ana.do("rate", restaurant="osm:way/2", stars=4)

        refresh(tmp_path, POINT, OUTLINE)
        assert "khao soi" in (await ben.do("menu", restaurant="osm:node/1")).text.lower()
        ratings = await load_ratings(world.context.db, world.guild.id)
        assert [(one.place, one.stars) for one in ratings] == [("osm:node/1", 4), ("osm:node/1", 5)]
        area = (await open_server(world.context, world.guild.id)).area
        otter = area.places[area.rows["osm:way/2"]]
        assert (otter.price, otter.supports) == (3, {Need.VEGAN: Support.YES, Need.STEP_FREE: Support.NO})


async def test_an_open_vote_and_its_outing_follow_the_place(tmp_path):
    refresh(tmp_path, POINT)
    async with running(tmp_path) as world:
        await world.admin.do("admin setup", area="exley")
        ana, ben = world.member("Ana"), world.member("Ben")
        card = await ana.dinner(ben)
        await ana.press(card, "Vote", card.picks.index("Otter"))
        refresh(tmp_path, OUTLINE)
        await ben.press(card, "Vote", card.picks.index("Otter"))
        assert await visited(world, ana) == ["osm:way/2"]

        refresh(tmp_path, node(3, "Otter"))
        await ana.dinner()
        assert await visited(world, ana) == ["osm:node/3"]


async def test_a_place_that_the_request_rules_out_stays_out_when_it_is_redrawn(tmp_path):
    refresh(tmp_path, POINT)
    async with running(tmp_path) as world:
        await world.admin.do("admin setup", area="exley")
        ana, ben = world.member("Ana"), world.member("Ben")
        card = await ana.do("dinner", who="me, not Otter")
        refresh(tmp_path, node(3, "Otter"))
        await ben.press(card, "I'm in")
        assert sorted(card.picks) == ["Heron", "Kingfisher"]
