"""Adding, correcting and removing places, and lifting vetoes."""

from contextlib import asynccontextmanager
from datetime import date

from tests.harness import controls, running
from tests.towns import install, place

TOWN = [
    place("Marrow & Sage", "Italian", lat=25.03, lon=24.02, address="4 Mill Lane", hours="Mo-Su 11:00-23:00; PH off"),
    place("Lantern House", "Thai", lat=25.031, lon=24.03, hours="Mo-Su 11:00-23:00", kitchen_hours="11:00-15:00"),
    place("Quince", "Greek", lat=25.04, lon=24.04),
]


@asynccontextmanager
async def town(data_dir, places=TOWN):
    install(data_dir, "town", places)
    async with running(data_dir) as world:
        await world.admin.do("admin setup", area="town", timezone="UTC")
        yield world, world.member("Ana")


async def offered(person, when):
    return set((await person.dinner(when=when)).picks)


def buttons(reply):
    return [control["label"] for control in controls(reply.message)]


async def test_naming_some_days_changes_only_those_and_can_be_undone(tmp_path):
    async with town(tmp_path) as (_, ana):
        sunday = await ana.do("place edit", restaurant="Marrow & Sage", hours="Sun 12-4")
        assert "Mo-Su 11:00-23:00; PH off → **Su 12:00-16:00; Mo-Sa 11:00-23:00; PH off**" in sunday.text
        await ana.do("place edit", restaurant="Quince", hours="Thu closed")
        assert await offered(ana, "thu 7pm") == {"Marrow & Sage"}
        assert await offered(ana, "sun 7pm") == {"Quince"}
        await ana.do("place edit", restaurant="Marrow & Sage", price=3)
        assert "Undone" in (await ana.press(sunday, "Undo")).text
        assert await offered(ana, "sun 7pm") == {"Marrow & Sage", "Quince"}
        assert "had already" in (await ana.do("place edit", restaurant="Marrow & Sage", price=3)).text


async def test_a_members_hours_outrank_the_kitchens_on_the_days_named(tmp_path):
    async with town(tmp_path) as (_, ana):
        await ana.do("place edit", restaurant="Lantern House", hours="Fri 11-23")
        assert "Lantern House" in await offered(ana, "fri 7pm")
        assert "Lantern House" not in await offered(ana, "sat 7pm")


async def test_undo_never_wipes_a_later_change(tmp_path):
    async with town(tmp_path) as (world, ana):
        first = await ana.do("place edit", restaurant="Quince", name="Medlar")
        await world.member("Ben").do("place edit", restaurant="Medlar", name="Damson")
        assert "changed again" in (await ana.press(first, "Undo")).text
        assert "Damson" in await offered(ana, "thu 7pm")


async def test_a_place_that_probably_exists_gets_a_question(tmp_path):
    async with town(tmp_path) as (world, ana):
        for details in (
            {"name": "Marow and Sage"},
            {"name": "The Marrow & Sage Restaurant", "address": "4 Mill Ln"},
            {"name": "Lantern", "position": "25.031,24.0301"},
            {"name": "Lanterne Haus", "position": "25.031,24.0301"},
            {"name": "Lantern House Thai"},
        ):
            assert "Add as a new place" in buttons(await ana.do("place add", **details)), details
        updated = await ana.press(await ana.do("place add", name="Quinces", hours="Thu 9-12"), "Update")
        assert "### Quince\n" in updated.text
        assert await offered(ana, "thu 7pm") == {"Marrow & Sage"}

        question = await ana.do("place add", name="Quince")
        assert "Added" in (await ana.press(await ana.do("place add", name="Quince Tree"), "Add as")).text
        assert "Added" in (await ana.do("place add", name="Marrow & Sage", address="90 Harbour Road")).text
        await world.restart()
        assert "Run the command again" in (await ana.press(question, "Add as")).text


async def test_a_far_position_gets_a_question(tmp_path):
    async with town(tmp_path) as (_, ana):
        question = await ana.do("place add", name="Tamarind", position="24.03, 25.05")
        assert "Tamarind" not in await offered(ana, "thu 7pm")
        await ana.press(question, "Swap")
        assert "Tamarind" in (await ana.dinner(near="25.05,24.03", within="100 m")).picks
        far = await ana.do("place edit", restaurant="Tamarind", position="40, 40")
        assert buttons(far) == ["Cancel"]
        assert "Nothing was changed" in (await ana.press(far, "Cancel")).text
        assert "Keep the position" in buttons(await ana.do("place add", name="Roadhouse", position="25.6, 24"))


async def test_swapped_coordinates_that_are_not_on_earth(tmp_path):
    async with town(tmp_path, [place("Quince", "Greek", lat=25.04, lon=121.5)]) as (_, ana):
        await ana.press(await ana.do("place add", name="Tamarind", position="121.51, 25.05"), "Swap")
        assert "Tamarind" in await offered(ana, "thu 7pm")


async def test_an_added_place_can_be_removed_and_brought_back(tmp_path):
    async with town(tmp_path) as (_, ana):
        await ana.press(await ana.do("place add", name="Slip"), "Undo")
        await ana.do("place add", name="Tamarind", cuisine="thai")
        await ana.do("rate", restaurant="Tamarind", stars=5, note="Great pad thai")
        await ana.press(await ana.dinner(when="sat 7pm", cuisine="thai"), "Decide now")
        removed = await ana.do("place remove", restaurant="Tamarind")
        assert await offered(ana, "thu 7pm") == {"Marrow & Sage", "Quince"}
        for command in ("history", "me show", "me export"):  # The harness fails on any error that these log.
            await ana.do(command)
        await ana.press(removed, "Undo")
        assert "Tamarind" in await offered(ana, "thu 7pm")
        assert "/place close" in (await ana.do("place remove", restaurant="Quince")).text


async def test_reopening_outranks_the_maps_last_day(tmp_path):
    async with town(tmp_path, [*TOWN, place("Bygone", "Thai", last_day=date(2020, 1, 1))]) as (_, ana):
        assert "Bygone" not in await offered(ana, "thu 7pm")
        await ana.do("place reopen", restaurant="Bygone")
        assert "Bygone" in await offered(ana, "thu 7pm")


async def test_lifting_a_veto_says_what_still_keeps_the_place_out(tmp_path):
    async with town(tmp_path) as (_, ana):

        async def lifted(name):
            await ana.do("place veto", restaurant=name)
            return (await ana.do("place veto", restaurant=name)).text

        await ana.do("rate", restaurant="Quince", stars=1)
        await ana.do("place close", restaurant="Lantern House")
        assert "still stays out of your dinners: you gave it one or two stars" in await lifted("Quince")
        assert "still stays out of your dinners: it is closed" in await lifted("Lantern House")
        assert "can be picked" in await lifted("Marrow & Sage")
