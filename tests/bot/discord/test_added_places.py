"""Places that members add in passing leave no twins and no rubbish, and a forgotten member leaves no name."""

import sqlite3
from contextlib import closing
from urllib.parse import quote_plus

import pytest

from bot.discord.cards.text import reviews_link
from core.places.place import Place
from core.places.plausibility import is_plausible_name
from tests.harness import controls, running
from tests.towns import in_town, install, place

OPEN = {"hours": "Mo-Su 11:00-23:00", "lon": 8.0}
TOWN = [
    place("Otter", "Thai", **OPEN, lat=50.0, address="2 Mill Lane, Exley"),
    place("Quince Hog Roast", "Barbecue", **OPEN, lat=50.01, address="7 Hay Road, Exley"),
    Place("csv:south", "Noodle Loft", **OPEN, lat=50.0005),
    Place("csv:north", "Noodle Loft", **OPEN, lat=50.0105),
]
FAVOURITE = {"as": "favourite"}


def options_of(reply):
    return [option["label"] for control in controls(reply.message) for option in control.get("options", ())]


async def test_a_place_added_before_the_town_was_chosen_becomes_the_map_s(tmp_path):
    install(tmp_path, "town", TOWN)
    async with running(tmp_path) as world:
        ana, ben = map(world.member, ("Ana", "Ben"))
        for name in ("otter", "Noodle Loft", "Zuzu's Hatch"):
            await ana.do("place save", restaurant=name, **FAVOURITE)
        await ana.do("place edit", restaurant="Otter", hours="Mo-Su 10:00-22:00")
        await ana.do("rate", restaurant="Otter", stars=4)
        card = await ana.dinner(ben)
        await ben.press(card, "Vote", card.picks.index("Otter"))

        await world.admin.do("admin setup", area="town")
        await world.wait(minutes=1)
        shown = (await ben.do("place show", restaurant="Otter")).text
        assert all(fact in shown for fact in ("A favourite of Ana", "2 Mill Lane", "10:00-22:00"))
        assert "places of that name" not in shown
        assert "**Otter** · 4★" in (await ana.do("me list")).text
        assert [vote.place_id for vote in (await world.saved(card)).votes.values()] == ["csv:Otter"]
        # Nothing says which branch was meant.
        assert "nearest of 3" in (await ben.do("place show", restaurant="Noodle Loft")).text
        assert "Zuzu's Hatch" in (await ben.do("guide")).text


async def test_a_namesake_that_was_added_on_purpose_stays_apart(tmp_path):
    async with in_town(tmp_path, TOWN) as town:
        await town.admin.press(await town.admin.do("place add", name="Otter"), "Add")
        await town.restart()
        assert "nearest of 2" in (await town.admin.do("place show", restaurant="Otter")).text


async def test_doubtful_names_get_a_question_and_undo_removes_an_unused_place(tmp_path):
    async with in_town(tmp_path, TOWN) as town:
        ana, ben = map(town.member, ("Ana", "Ben"))
        museum = "https://www.google.com/maps/place/Exley+Toy+Museum/data=!3d50.004!4d8.0"
        for text in (museum, "somewhere cheap"):
            assert controls((await ana.do("place save", restaurant=text)).message, "Add")
        assert "Do you mean **Quince Hog Roast**" in (await ana.do("place save", restaurant="Quince Westgate")).text

        slip, shared = [await ana.do("place save", restaurant=name) for name in ("Zuzu's Hatch", "Wren Dumplings")]
        await ben.do("place save", restaurant="Wren Dumplings")
        assert "stays" not in (await ana.press(slip, "Undo")).text
        assert "stays" in (await ana.press(shared, "Undo")).text
        assert "can't find" in (await ben.do("place show", restaurant="Zuzu's Hatch")).text
        assert "Ben wants to try it" in (await ben.do("place show", restaurant="Wren Dumplings")).text


@pytest.mark.parametrize("name", ["Hotel Splendid", "Designmuseo", "青山公園", "that thai place", "pizza again?"])
def test_other_places_and_remarks_are_not_taken_for_restaurants(name):
    assert not is_plausible_name(name)


@pytest.mark.parametrize("name", ["Castle Kitchen", "Station Pizza", "Museum Restaurant", "青山麵館", "Zuzu's"])
def test_a_restaurant_may_be_named_after_another_place(name):
    assert is_plausible_name(name)


async def test_branches_with_no_address_are_told_apart_by_their_neighbours(tmp_path):
    async with in_town(tmp_path, TOWN) as town:
        ana = town.member("Ana")
        question = await ana.do("place save", restaurant="noodle loft")
        assert sorted(options_of(question)) == ["Noodle Loft · near 2 Mill Lane", "Noodle Loft · near 7 Hay Road"]
        assert not controls(question.message, "Add")

        offered = await ana.suggestions("place save", "restaurant", "noodle")
        [north] = [choice["name"] for choice in offered if choice["name"].endswith("near 7 Hay Road")]
        assert "50.01050" in (await ana.do("place save", restaurant=north)).text


async def test_a_suggested_link_keeps_its_address_through_the_question(tmp_path):
    async with in_town(tmp_path, TOWN) as town:
        ana, ben = map(town.member, ("Ana", "Ben"))
        form = await ana.press(await ana.dinner(ben), "Suggest a place")
        link = "https://maps.apple.com/?q=Wren+9&address=5+Fox+Row,+Exley&ll=50.004,8.0"
        await ana.choose(await ana.submit(form, text=link), "Add “Wren 9” as a new place")
        assert "Address: 5 Fox Row, Exley" in (await ana.do("place show", restaurant="Wren 9")).text


async def test_a_forgotten_member_is_named_on_no_pick_even_of_dinners_that_they_were_not_at(tmp_path):
    async with in_town(tmp_path, TOWN) as town:
        ana, ben, zelda = map(town.member, ("Ana", "Ben", "Zelda"))
        await zelda.do("place save", restaurant="Otter", **FAVOURITE)
        await ben.do("place save", restaurant="Quince Hog Roast", **FAVOURITE)
        decided, card = await ana.dinner(ben, when="fri 7pm"), await ana.dinner(ben)
        assert "Zelda's favourite" in decided.text and "Zelda's favourite" in card.text
        await ana.press(decided, "Decide now")

        await zelda.press(await zelda.do("me forget"), "Forget me")
        await town.wait(minutes=1)
        assert "Zelda" not in card.text and "Ben's favourite" in card.text
        with closing(sqlite3.connect(town.settings.folder.state)) as state:
            assert "Zelda" not in "".join(state.iterdump())


@pytest.mark.parametrize("name", ["青山麵館", "Жито", "ครัวป้า"])
def test_the_reviews_link_searches_for_the_name_in_its_own_script(name):
    link = reviews_link(Place("own:1", name, address="河畔路" * 40))
    assert f"query={quote_plus(name.lower())}+" in link and len(link) < 250


async def test_a_pick_with_no_closing_time_says_so(tmp_path):
    install(tmp_path, "town", [place("Late Owl", "Thai", hours="Mo-Su 12:00+")])
    async with running(tmp_path) as town:
        await town.admin.do("admin setup", area="town")
        assert "open, no closing time listed" in (await town.admin.dinner()).text
