"""Every card, limit and signal has the same facts about a place, and a request's limits hold."""

import re

import pytest

from bot.services.operations.demo import build_map_area
from bot.services.places.menu_storing import save_area_menu
from core.menus.items import Mark, MenuItem
from core.menus.published import MenuSource, Provider, PublishedMenu
from core.places.diets import Need, Support
from storage.files import DataFolder
from tests.harness import WEDNESDAY, running, text_of
from tests.preview import friends_with_saves
from tests.towns import in_town, place

VEGAN_MAINS = {"Chickpea curry": 9, "Lentil stew": 10, "Bean burger": 11}


def nearby(name, *cuisines, minutes=1, **facts):
    """So many minutes' walk north of Alder, in a town that pays in euros."""
    return place(name, *cuisines, lat=50 + minutes / 15 / 111.2, lon=10.0, **facts)


def town(**herons):
    others = {"Alder": "Thai", "Birch": "Greek", "Cedar": "Indian", "Damson": "French"}
    listed = [nearby(name, cuisine, minutes=0, price=2, hours="24/7") for name, cuisine in others.items()]
    return [*listed, nearby("Heron", "British", **herons)]


def put_menu(world, listed, dishes, marks=()):
    items = [MenuItem(name, "Mains", price=price, currency="€", marks=marks) for name, price in dishes.items()]
    menu = PublishedMenu.of(items, MenuSource(Provider.WEBSITE, WEDNESDAY.date(), "https://heron.example/menu"))
    save_area_menu(world.settings.folder, "town", [listed], menu)


def about(text, name):
    """The lines under a place's name, on a card that has several."""
    return re.search(rf"^\*\*(?:\d · )?{name}\*\*\n((?:(?!\*\*).*\n)*)", f"{text}\n", re.MULTILINE)[1]


async def from_the_map(world):
    pass


async def from_its_website(world):
    put_menu(world, town()[-1], VEGAN_MAINS, (Mark.VEGAN,))


async def from_a_members_menu(world):
    text = "\n".join(f"{name} (vegan) €{price}" for name, price in VEGAN_MAINS.items())
    await world.admin.press(await world.admin.give_menu("Heron", text=f"Mains:\n{text}"), "Save")


async def from_diners(world):
    diner = world.member("Dev")
    await diner.state_taste(share=True, needs=["vegan"])
    card = await diner.do("dinner", who="me today 7pm, british")
    await diner.press(card, "Vote")
    await world.wait(hours=8)
    questions = await diner.press(world.posted("How was Heron?")[0], "4★")
    await diner.press(await diner.press(questions, "€ "), "Yes")


async def from_an_edit(world):
    await world.admin.edit_place("Heron", "Vegan options", "$")


VEGAN_AND_CHEAP, NEITHER = ({"supports": {Need.VEGAN: v}, "price": p} for v, p in ((Support.YES, 1), (Support.NO, 3)))


@pytest.mark.parametrize(
    ("listed", "tell", "source", "price"),
    [
        (VEGAN_AND_CHEAP, from_the_map, "OpenStreetMap", "€"),
        (NEITHER, from_its_website, "its own site or menu", "mains €9-11"),
        (NEITHER, from_a_members_menu, "its own site or menu", "mains €9-11"),
        ({}, from_diners, "diners, after a meal", "€"),
        (NEITHER, from_an_edit, "a member", "€"),
        ({"supports": {Need.VEGETARIAN: Support.NO}}, from_an_edit, "a member", "€"),
    ],
)
async def test_a_place_is_vegan_and_cheap_everywhere_whoever_said_so(tmp_path, listed, tell, source, price):
    async with in_town(tmp_path, town(**listed)) as world:
        await tell(world)
        ana, shown_price = world.member("Ana"), rf"(?<!€){price}(?![€\d])"

        card = await ana.save("Heron", "Want to try")
        facts = about(card.text, f"From {source}")
        assert "Vegan options: yes" in facts and "Vegetarian options: yes" in facts and re.search(shown_price, facts)
        assert not re.search("Not known: .*diets", card.text) and "€€" not in card.text
        menu = (await ana.do("menu", restaurant="Heron")).text
        assert "Vegan options · vegetarian options" in menu and re.search(shown_price, menu)
        assert "Heron" in (await ana.do("guide", cuisine="vegan")).text

        world.channel = ana.channel = world.guild.create_text_channel("other")
        for limit in ({"cuisine": "vegan"}, {"price": 1}, {"who": "me under 12 each"}):
            dinner = await ana.do("dinner", **{"who": "me", "when": "fri 7pm"} | limit)
            assert dinner.picks[0] == "Heron" and "⚠" not in about(dinner.text, "Heron")
            assert all("⚠" in about(dinner.text, other) for other in dinner.picks[1:])

        await ana.state_taste(share=True, needs=["vegan"])
        await ana.save("Birch")
        dinner = await ana.do("dinner", who="me sat 7pm")
        assert dinner.picks[0] == "Heron"
        assert "Vegan options" in about(dinner.text, "Heron") and re.search(shown_price, about(dinner.text, "Heron"))
        assert "Not confirmed: vegan options" in about(dinner.text, "Birch")
        for_me = (await ana.press(dinner, "For me")).text
        assert "eets your vegan need" in about(for_me, "Heron") and "Not confirmed" in about(for_me, "Birch")
        await ana.press(dinner, "Vote")
        [decision] = map(text_of, world.posted("Table for 1"))
        assert "Vegan options" in decision and re.search(shown_price, decision) and "Not confirmed" not in decision


async def test_a_members_no_outranks_a_menu_everywhere(tmp_path):
    async with in_town(tmp_path, town(**VEGAN_AND_CHEAP)) as world:
        await from_its_website(world)
        ana = world.member("Ana")
        await ana.edit_place("Heron", "No vegetarian options", "$$$", hours="Sun closed")
        facts = about((await ana.save("Heron")).text, "From a member")
        assert "Vegan options: no" in facts and "Vegetarian options: no" in facts and "Price: €€€" in facts
        assert "No vegan options" in (await ana.do("menu", restaurant="Heron")).text
        assert "Heron" not in (await ana.do("guide", cuisine="vegan")).text
        assert "Heron" in (await ana.do("dinner", who="me fri 7pm")).picks
        for request in ("fri 7pm vegan", "fri 7pm up to $$", "sun 7pm"):
            assert "Heron" not in (await ana.do("dinner", who=f"me {request}")).picks


REGIONS = {
    "asian": {"Chinese", "Sushi Bars", "Ramen", "Vietnamese"},
    "european": {"Italian", "Tapas Bars", "Polish"},
    "eastern european": {"Polish"},
    "latin american": {"Tacos", "Peruvian"},
    "noodles": {"Ramen", "Vietnamese"},
    "middle eastern": {"Lebanese", "Kebab"},
    "african": {"Ethiopian"},
}


@pytest.mark.parametrize("region", REGIONS)
async def test_a_region_stands_for_the_cuisines_within_it(tmp_path, region):
    cuisines = sorted({"Burgers"}.union(*REGIONS.values()))
    within = {f"House {number}" for number, name in enumerate(cuisines, 10) if name in REGIONS[region]}
    async with in_town(tmp_path, [nearby(f"House {n}", name) for n, name in enumerate(cuisines, 10)]) as world:
        ana = world.member("Ana")
        for name in (*within, f"House {cuisines.index('Burgers') + 10}"):
            await ana.save(name)
        assert set(re.findall(r"House \d+", (await ana.do("guide", cuisine=region)).text)) == within
        card = await ana.do("dinner", who=f"me fri 7pm, {region}")
        fitting = [name for name in card.picks if "⚠" not in about(card.text, name)]
        assert fitting == card.picks[: min(len(within), 3)] and set(fitting) <= within
        assert within.isdisjoint((await ana.do("dinner", who=f"me sat 7pm, no {region}")).picks)


@pytest.mark.parametrize("limit", ["under 12 each", "cheap"])
@pytest.mark.parametrize("cheap", [2, 3])
async def test_picks_within_a_budget_come_first_and_any_beyond_it_say_so(tmp_path, limit, cheap):
    dear = [nearby("Alder", "Thai"), nearby("Birch", "Greek"), nearby("Cedar", "Indian", price=2)]
    stalls = [nearby(name, "Pizza", minutes=20) for name in ("Heron", "Otter", "Wren")[:cheap]]
    async with in_town(tmp_path, [*dear, *stalls]) as world:
        for listed, price in [(dear[0], 19), (dear[1], 22), *((stall, 8) for stall in stalls)]:
            put_menu(world, listed, {"Roast chicken": price, "Fish stew": price + 1, "Leek pie": price + 2})
        ana = world.member("Ana")
        for listed in dear:
            await ana.save(listed.name)
        card = await ana.do("dinner", who=f"me fri 7pm, {limit}")
        assert set(card.picks[:cheap]) == {stall.name for stall in stalls}
        is_marked = ["Over your budget" in about(card.text, name) for name in card.picks]
        assert is_marked == [False, False, cheap == 2]


async def test_a_budget_must_buy_each_diner_a_main_course_that_they_can_eat(tmp_path):
    alder, heron = nearby("Alder", "Thai"), nearby("Heron", "Greek", minutes=20)
    async with in_town(tmp_path, [alder, heron]) as world:
        put_menu(
            world, alder, {"Roast chicken": 10, "Beef stew": 11, "Lentil stew (vegan)": 19, "Tofu curry (vegan)": 20}
        )
        put_menu(world, heron, VEGAN_MAINS, (Mark.VEGAN,))
        ana = world.member("Ana")
        await ana.save("Alder")
        assert (await ana.do("dinner", who="me fri 7pm, under 15")).picks[0] == "Alder"
        await ana.state_taste(share=True, needs=["vegan"])
        card = await ana.do("dinner", who="me sat 7pm, under 15")
        assert card.picks == ["Heron", "Alder"] and "Over your budget" in about(card.text, "Alder")


@pytest.mark.parametrize("limit", ["10 min walk", "within 700 m"])
@pytest.mark.parametrize("close", [2, 7])
async def test_picks_within_a_distance_come_first_and_any_beyond_it_say_so(tmp_path, limit, close):
    within = [nearby(f"House {10 + number}", "Pizza", minutes=number) for number in range(close)]
    beyond = [nearby("Heron", "Thai", minutes=13), nearby("Otter", "Greek", minutes=40)]
    async with in_town(tmp_path, [*within, *beyond]) as world:
        await world.admin.do("admin setup", centre="House 10")
        ana = world.member("Ana")
        await ana.save("Heron")
        await ana.save("Otter")
        card = await ana.do("dinner", who=f"me fri 7pm, {limit}")
        assert (
            [name for name in card.picks if not name.startswith("House")]
            == card.picks[close:]
            == ["Heron"][: close < 3]
        )
        assert card.text.count("Further than you asked") == (close < 3)


@pytest.mark.parametrize("loved", ["Seafood", "Korean", "French", "Vietnamese"])
async def test_a_newcomers_one_loved_cuisine_is_on_the_card_among_friends_favourites(tmp_path, loved):
    build_map_area(DataFolder(tmp_path), WEDNESDAY)
    async with running(tmp_path) as world:
        friends, newcomer = await friends_with_saves(world), world.member("Newcomer")
        assert loved not in (await newcomer.dinner(*friends[:2], when="fri 7pm")).text
        await newcomer.state_taste(likes=[loved])
        assert f"\n{loved} · " in (await newcomer.dinner(*friends[:2], when="sat 7pm")).text
