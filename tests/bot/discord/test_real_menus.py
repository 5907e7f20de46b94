"""A restaurant's own menu, from storing it to the cards."""

import json
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from typer.testing import CliRunner

from bot.cli.app import app
from bot.services.places import menu_uploads
from bot.services.places.editing import Editor
from bot.services.places.menu_storing import save_area_menu
from core.errors import UserError
from core.menus.items import Mark, MenuItem
from core.menus.published import MenuSource, MenuSummary, Provider, PublishedMenu
from core.places.diets import Need, Support
from storage.files import DataFolder
from storage.menu_encoding import encode_menu
from storage.state import menus as supplied
from tests.bot.discord.test_redrawn_places import OUTLINE, POINT, refresh
from tests.core.menus.town import menu_of
from tests.harness import Server, running
from tests.towns import install, place

PLACES = OTTER, HERON, MARTEN, *_ = [
    place(name, "Thai") for name in ("Otter", "Heron", "Marten", "Stoat", "Vole", "Wren", "Newt")
]
MEATS = ["Lamb stew", "Beef stew", "Roast chicken", "Pork chop", "Roast duck", "Grilled salmon"]


def menu(*items, provider=Provider.WEBSITE):
    return PublishedMenu.of(items, MenuSource(provider, date(2026, 1, 3), "https://otter.example/menu"))


def mains(price, *names, **facts):
    return [MenuItem(name, "Mains", price=price, currency="€", **facts) for name in names]


MIXED = menu(
    MenuItem("Pork dumplings", "Starters", price=6),
    *mains(19, *MEATS),
    *mains(14, "Tofu curry", "Bean chilli", marks=(Mark.VEGAN,)),
    *mains(17, "The Terrible Lighthouse", description="beef, onion, mustard"),
)


@pytest.fixture
async def town(tmp_path):
    install(tmp_path, "exley", PLACES)
    return DataFolder(tmp_path)


async def supply(world, place, menu):
    draft = menu_uploads.MenuDraft(place, None, menu, "", ())
    await menu_uploads.save(world.context, Editor(world.guild.id, 1, is_admin=True), draft, adding=False)


async def set_up(world):
    await world.admin.do("admin setup", area="exley")
    return world.member("Ana"), world.member("Ben")


async def test_a_menu_shows_at_the_next_command_with_prices_date_and_link_and_follows_the_diet(town):
    async with running(town.root) as world:
        ana, ben = await set_up(world)
        assert "A guess" in (await ana.do("menu", restaurant="Otter")).text
        save_area_menu(town, "exley", [OTTER], MIXED)
        text = (await ana.do("menu", restaurant="Otter")).text
        for expected in ("mains €14-19", "Lamb stew · €19", "read 3 Jan 2026", "(https://otter.example/menu)"):
            assert expected in text
        assert "A guess" not in text
        assert "mains €14-19" in (await ana.do("place", restaurant="Otter")).text

        await ben.state_taste(needs=["vegan"])
        text = (await ben.do("menu", restaurant="Otter")).text
        assert "2 of 10 items look right for you" in text
        assert "Tofu curry €14\n-# About €14 with one main" in text
        assert "Lamb" not in text

        town.menus("exley").unlink()
        assert "€" not in (await ana.do("menu", restaurant="Otter")).text


async def test_a_vegan_gets_dishes_to_eat_and_a_private_need_changes_no_order(town):
    save_area_menu(town, "exley", [MARTEN], MIXED)
    save_area_menu(town, "exley", [OTTER], menu(*mains(12, *MEATS)))
    async with running(town.root) as world:
        ana, ben = await set_up(world)
        await ben.state_taste(share=True, needs=["vegan"])
        card = await ana.dinner(ben)
        assert card.picks[0] == "Marten"
        assert "Otter" not in card.picks
        assert "Order: " in card.text
        assert "Tofu curry €14 (vegan)" in card.text

        chi, dev = world.member("Chi"), world.member("Dev")
        await chi.state_taste(needs=["vegan"])
        await dev.state_taste(avoids=["BEEF"])
        seen = [(await ana.do("menu", restaurant="Marten", who=other.mention)).text for other in (chi, dev)]
        assert seen[0] == seen[1]
        card = await ana.dinner(chi)
        assert "Order: " not in card.text
        assert "a head" not in card.text
        assert "Tofu curry €14" in (await chi.press(card, "For me")).text


async def test_notes_attach_to_house_dishes_and_only_its_items_are_ordered(town):
    save_area_menu(town, "exley", [OTTER], MIXED)
    async with running(town.root) as world:
        ana, ben = await set_up(world)
        note = "The terrible lighthouse was delicious. Great pad thai. The lamb stew was awful."
        assert "Terrible Lighthouse" in (await ana.do("rate", restaurant="Otter", stars=4, note=note)).text
        text = (await ben.do("menu", restaurant="Otter")).text
        assert "The Terrible Lighthouse · €17 · 1 of 1" in text
        assert "**For you**: The Terrible Lighthouse €17" in text
        assert "**Skip**\nLamb stew" in text
        assert text.lower().count("pad thai") == 1 and "Pad thai · liked in 1 of 1 note" in text


def test_reviews_attach_to_the_one_item_that_they_name(demo_area):
    [row] = demo_area.finder.named("Saffron Court")
    court, menus = demo_area.places[row], demo_area.menus
    best, *others = menu_of(menus, court, row).dishes
    item = MenuItem(f"Grandmother's {best.name}", price=12, course=best.course)
    [attached] = menus.menu(menus.dishes_at(court, row, (), menu(*mains(12, "Fish pie"), item)), row).dishes
    assert others
    assert (attached.name, attached.basis, attached.price, attached.liked) == (item.name, "menu", 12, best.liked)


async def test_a_long_menu_is_paged_within_the_limits_and_its_text_stays_text(town):
    items = [
        MenuItem(f"Stew {n} @everyone " + "*" * 200, f"Part {n // 10} " + "_" * 200, "[x](y)" * 200, 10 + n % 7)
        for n in range(400)
    ]
    save_area_menu(town, "exley", [OTTER], menu(*items))
    async with running(town.root) as world:
        ana, _ = await set_up(world)
        first = await ana.press(await ana.do("menu", restaurant="Otter"), "See all 400")
        second = await ana.press(first, "Next")
        assert "11 to 20 of 400" in second.text
        assert "@everyone" not in second.text
        assert len(second.text) <= 4000
        section = await ana.choose(second, ("Part 7 " + "_" * 200)[:99] + "…")
        assert "71 to 80 of 400" in section.text
        assert "On the menu" in (await ana.press(section, "Back")).text


async def test_a_members_menu_outranks_the_areas_in_their_server_alone(town, monkeypatch):
    save_area_menu(town, "exley", [OTTER], MIXED)
    async with running(town.root) as world:
        (ana, _), (stranger, _) = await set_up(world), await set_up(Server(world.env, "Others"))
        own = menu(*mains(9, "Fish pie"), provider=Provider.MEMBER)
        await supply(world, OTTER, own)
        assert "Fish pie · €9" in (await ana.do("menu", restaurant="Otter")).text
        assert "mains €14-19" in (await stranger.do("menu", restaurant="Otter")).text

        monkeypatch.setattr(supplied, "MOST_MENUS", 1)
        await supply(world, OTTER, own)
        with pytest.raises(UserError, match="limit"):
            await supply(world, HERON, own)
        await menu_uploads.remove(world.context, Editor(world.guild.id, 1, is_admin=True), OTTER)
        async with world.context.db.transaction() as writing:
            await supplied.save_supplied_menu(writing, world.guild.id, "no longer listed", encode_menu(own), ())
        await supply(world, HERON, own)
        assert "mains €14-19" in (await ana.do("menu", restaurant="Otter")).text


async def test_menus_outlast_an_import_that_gives_their_place_another_id(tmp_path):
    refresh(tmp_path, POINT)
    async with running(tmp_path) as world:
        (ana, _), (stranger, _) = await set_up(world), await set_up(Server(world.env, "Others"))
        area = await world.context.areas.get("exley", world.now)
        otter = area.places[area.rows["osm:node/1"]]
        save_area_menu(DataFolder(tmp_path), "exley", [otter], MIXED)
        await supply(world, otter, menu(*mains(9, "Fish pie")))
        refresh(tmp_path, OUTLINE)
        assert "Fish pie" in (await ana.do("menu", restaurant="Otter")).text
        assert "Lamb stew" in (await stranger.do("menu", restaurant="Otter")).text


async def test_a_menu_file_that_cannot_be_read_costs_only_its_menus(town):
    save_area_menu(town, "exley", [OTTER], MIXED)
    async with running(town.root) as world:
        ana, _ = await set_up(world)
        with closing(sqlite3.connect(town.menus("exley"))) as database:
            database.execute("PRAGMA user_version = 99")
        with pytest.raises(UserError, match="newer"):
            save_area_menu(town, "exley", [HERON], MIXED)
        town.menus("exley").write_bytes(b"not a database" * 100)
        assert "A guess" in (await ana.do("menu", restaurant="Otter")).text
        town.menus("exley").unlink()
        save_area_menu(town, "exley", [HERON], MIXED)
        assert "Lamb stew" in (await ana.do("menu", restaurant="Heron")).text


async def test_a_menu_full_of_meat_outranks_a_listing_that_says_all_vegan(tmp_path):
    stale, vegan = (place(name, "Thai", supports={Need.VEGAN: Support.ONLY}) for name in ("Ferret", "Clover"))
    install(tmp_path, "exley", [stale, vegan, *PLACES])
    save_area_menu(DataFolder(tmp_path), "exley", [stale], menu(*mains(19, *MEATS)))
    save_area_menu(DataFolder(tmp_path), "exley", [vegan], menu(*mains(12, "Chicken burger", "Tofu curry")))
    async with running(tmp_path) as world:
        _, ben = await set_up(world)
        await ben.state_taste(share=True, needs=["vegan"])
        assert "Chicken burger" in (await ben.do("menu", restaurant="Clover")).text
        card = await ben.do("dinner", who="me, let's go to Ferret")
        own = (await ben.press(card, "For me")).text
        at_ferret = own.split("**Ferret**")[1].split("**")[0]
        assert "No main course is known" in at_ferret
        assert "meets your" not in at_ferret
        shown = card.text + own + (await ben.do("menu", restaurant="Ferret")).text
        assert not any(meat in shown for meat in MEATS)


def test_the_terminal_imports_a_menu_and_ranks_by_real_prices_and_cravings(tmp_path, monkeypatch):
    def fairfork(*arguments):
        result = CliRunner().invoke(app, [*map(str, arguments), "--area", "exley"], catch_exceptions=False)
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    def ranked(*arguments):
        return fairfork("dinner", "--top", 9, "--json", *arguments)["picks"]

    monkeypatch.setenv("FAIRFORK_DATA_DIR", str(tmp_path))
    install(tmp_path, "exley", [place(one.name, "Thai", lat=50.0, lon=10.0) for one in PLACES])
    (tmp_path / "menu.txt").write_text("Mains:\nPork ramen €8\nLamb stew €9\nBeef stew €16\nDesserts:\nApple pie €5\n")
    assert "4 items" in fairfork("import", "menu", tmp_path / "menu.txt", "--place", "wren")
    with pytest.raises(UserError, match="nearest names"):
        fairfork("import", "menu", tmp_path / "menu.txt", "--place", "Martin")
    save_area_menu(DataFolder(tmp_path), "exley", [OTTER], menu(*mains(45, *MEATS)))
    save_area_menu(DataFolder(tmp_path), "exley", [HERON], MIXED)

    dishes = fairfork("menu", "Wren", "--json")["dishes"]
    assert [(dish["basis"], dish["price"]) for dish in dishes] == [("menu", price) for price in (8, 9, 16, 5)]
    for limit in (["--price", 1], ["under 12 a head"]):
        names = [pick["name"] for pick in ranked(*limit)]
        assert names[0] == "Wren" and "Otter" not in names
    assert ranked("under 12 a head")[0]["cost_a_head"] <= 12
    [craved] = ranked("--craving", "ramen")
    assert (craved["dishes"][0]["name"], craved["reasons"]) == ("Pork ramen", ["ramen is on the menu"])


def test_only_marks_that_the_words_uphold_are_counted_and_vegan_is_not_kosher():
    summary = MenuSummary.of(menu(*mains(12, "Bean chilli", "Tofu curry", "Lamb stew", marks=(Mark.VEGAN,))))
    assert summary.marked == {Need.VEGAN: 2, Need.VEGETARIAN: 2}
