"""Servers and members that Yelp's data lacks."""

import csv
import io
import json
import shutil

import discord

from bot.services.operations.setup import share
from storage.sources.demo_town import FRIENDS
from tests.harness import Server, controls, parts, running
from tests.standins.maps import MapStandIn, hit, node
from tests.towns import in_town, install, place

OPEN = {"opening_hours": "11:00-23:00", "addr__street": "Quay", "website": "https://example.org"}
EXLEY = [
    *(
        node(10 + n, "Bun Barn", 60.17 + n / 1000, amenity="fast_food", cuisine="burger", diet__vegan="yes", **OPEN)
        for n in range(4)
    ),
    node(1, "Kiosk", amenity="cafe", cuisine="coffee_shop", **OPEN),
    node(2, "Koi", cuisine="sushi", diet__vegan="yes", **OPEN),
    node(3, "Nori", cuisine="sushi", **OPEN),
    node(4, "The Chophouse", cuisine="italian", diet__vegan="no", **OPEN),
    node(5, "Bare Entry"),
    *(
        node(20 + n, f"{c.title()} Garden", cuisine=c, diet__vegan="yes", **OPEN)
        for n, c in enumerate(["thai", "indian"])
    ),
    *(node(30 + n, f"{c.title()} Table", cuisine=c, **OPEN) for n, c in enumerate(["greek", "french", "mexican"])),
]


async def finish_taste(person, **stated):
    card = await person.state_taste(**stated)
    while "This or that" in card.text:
        card = await person.press(card, "")
    return card


async def test_three_newcomers_in_a_town_from_the_map(tmp_path):
    async with MapStandIn(EXLEY) as maps, running(tmp_path, **maps.addresses) as world:
        match = await world.admin.do("admin setup", town="Exley")
        assert "Exley, Northshire" in match.text
        ready = await world.admin.press(match, "This one")
        assert all(
            fact in ready.text for fact in ("14 places from Exley. ", "Europe/Helsinki", "© OpenStreetMap contributors")
        )

        vegan, lover, hater = (world.member(name) for name in ("Vee", "Lou", "Hal"))
        assert not {"Bun Barn", "Kiosk", "Bare Entry"} & set((await vegan.dinner()).picks)
        assert "vegan options" in (await finish_taste(vegan, needs=["vegan"])).text
        await finish_taste(lover, likes=["Sushi Bars"])
        await finish_taste(hater, dislikes=["Sushi Bars"])
        assert {"Koi", "Nori"} & set((await lover.dinner()).picks)

        card = await vegan.dinner(lover, hater)
        assert card.picks[0] in ("Thai Garden", "Indian Garden")
        assert not {"Koi", "Nori", "The Chophouse", "Bun Barn", "Kiosk"} & set(card.picks)
        assert "© OpenStreetMap contributors" in card.text
        await hater.do("rate", restaurant=card.picks[0], stars=1)
        assert card.picks[0] not in (await vegan.dinner(lover, hater)).picks

        neighbours = Server(world.env, "Neighbours")
        await neighbours.admin.press(await neighbours.admin.do("admin setup", town="Exley"), "This one")
        assert sum("interpreter" in call.path for call in maps.calls) == 1


async def test_a_failed_download_or_a_limit_changes_nothing(data_dir):
    async with MapStandIn([]) as maps:
        for limits, message in (({"town_downloads": False}, "switched"), ({"max_towns": 0}, "as many"), ({}, "")):
            async with running(data_dir, **maps.addresses, **limits) as world:
                await world.admin.do("admin setup", area="demo")
                reply = await world.admin.do("admin setup", town="Exley")
                if controls(reply.message):
                    reply = await world.admin.press(reply, "This one")
                assert message in reply.text
                assert "Ready" not in reply.text
                assert "Status of demo" in (await world.admin.do("admin status")).text


async def test_a_town_that_no_server_uses_makes_room_for_another(tmp_path):
    towns = [hit("Exley, Examplia"), hit("Exley, Farland", lat=60.2, osm_id=1002)]
    async with MapStandIn(EXLEY, towns) as maps, running(tmp_path, **maps.addresses, max_towns=1) as world:
        await world.admin.press(await world.admin.do("admin setup", town="Exley"), "This one")
        assert "as many" in (await world.admin.press(await world.admin.do("admin setup", town="Exley"), "This", 1)).text
        await world.admin.do("admin setup", area="own list only")
        await world.admin.press(await world.admin.do("admin setup", town="Exley"), "This one", 1)
        assert world.settings.folder.areas() == ["exley-r1002"]


async def test_a_server_runs_on_its_own_list(tmp_path):
    async with running(tmp_path) as world:
        ana = world.member("Ana")
        await ana.add_place("Nonna Rosa", "$$", cuisine="italian", hours="Mon-Sun 5pm-11pm")
        assert (await ana.dinner()).picks == ["Nonna Rosa"]
        assert "Times are in UTC" in (await ana.dinner()).text
        assert not controls((await ana.do("place", restaurant="nonna rosa")).message, "Add")
        assert "opening hours" in (await ana.dinner(when="lunch")).text

        await ana.add_place("Blue Fig")
        await ana.edit_place("blue fig", name="Green Fig", cuisine="greek")
        assert (await ana.dinner(cuisine="greek")).picks[0] == "Green Fig"
        for label, expected in (("Closed for good", 1), ("Reopen", 2)):
            await ana.edit_place("Green Fig", label)
            assert len((await ana.dinner()).picks) == expected
        for label, expected in (("Veto", 1), ("Lift veto", 2)):
            await ana.press(await ana.do("place", restaurant="Green Fig"), label)
            assert len((await ana.dinner()).picks) == expected

        assert "A guess, from the cuisine" in (await ana.do("menu", restaurant="nonna")).text
        await ana.do("rate", restaurant="Nonna Rosa", stars=5, note="The carbonara is to die for. Awful tiramisu.")
        assert "Carbonara · liked in 1 of 1 note" in (await world.admin.do("menu", restaurant="nonna")).text

        await ana.edit_place("Nonna Rosa", position="34.05, -118.24")
        assert "America/Los" in (await world.admin.do("admin setup", edits="admins")).text
        assert "Only admins" in (await ana.edit_place("Green Fig")).text


async def test_a_place_added_to_an_area_can_be_picked_at_once(world, friends):
    ana = friends[0]
    await ana.add_place("Addis", cuisine="ethiopian", position="Saffron Court", hours="daily 12-22")
    assert (await ana.dinner(cuisine="ethiopian", near="Saffron Court", within="100m")).picks[0] == "Addis"
    assert (await ana.suggestions("menu", "restaurant", "addi"))[0]["name"].startswith("Addis")
    assert "5★ for **Addis**" in (await ana.do("rate", restaurant="Addis", stars=5)).text
    assert "Addis" in (await ana.press(await ana.dinner(cuisine="ethiopian"), "For me")).text


async def test_members_ratings_lift_a_place_for_their_server(world, friends):
    newcomer = world.member("Newcomer")
    first, second, _ = (await world.saved(await newcomer.dinner())).picks
    for friend in friends:
        await friend.do("rate", restaurant=first.place_id, stars=1)
        await friend.do("rate", restaurant=second.place_id, stars=5)
    assert (await newcomer.dinner()).picks[0] == second.place.name


async def test_nothing_one_server_enters_changes_another(world):
    other = Server(world.env, "Other")
    await other.admin.do("admin setup", area="demo")
    here = world.member("Ana")
    there = other.member("Ana", here.actor.user)

    async def seen_here():
        card = await here.dinner()
        replies = [
            card,
            await here.do("menu", restaurant=card.picks[0]),
            await here.in_plans("Past outings"),
            await here.do("taste"),
        ]
        return [reply.text for reply in replies], await here.suggestions("menu", "restaurant", "secret spot")

    before = await seen_here()
    first, second, third = (pick.place_id for pick in (await world.saved(await here.dinner())).picks)
    await there.press(await there.dinner(), "Vote")
    await there.in_me("Link Yelp", text=FRIENDS["Ben"])
    await finish_taste(there, likes=["Pizza"], needs=["vegan"], price=["1"])
    await there.do("rate", restaurant=first, stars=1, note="The best lasagna and borscht ever.")
    await there.edit_place(second, "Closed for good")
    await there.veto(third)
    await there.edit_place(first, name="Renamed")
    await there.add_place("Secret Spot")
    await other.admin.do("admin setup", units="miles", timezone="Tokyo")
    assert await seen_here() == before


async def test_a_spreadsheet_area_is_only_for_the_servers_it_was_shared_with(world, data_dir):
    install(data_dir, "office", [place("Canteen")], source="csv")
    assert "no area called" in (await world.admin.do("admin setup", area="office")).text
    assert not await world.admin.suggestions("admin setup", "area", "off")
    await share(world.context, "office", world.guild.id, revoke=False)
    await world.admin.do("admin setup", area="Office")
    assert (await world.admin.dinner()).picks == ["Canteen"]
    await share(world.context, "office", world.guild.id, revoke=True)
    assert not (await world.admin.dinner()).picks
    assert "no area called" in (await world.admin.do("admin setup", area="office")).text


async def test_a_link_brings_cuisine_tastes_from_another_area(world, data_dir):
    kitchens = ("Thai", "Steakhouses", "Sushi Bars", "Italian", "Mexican", "Indian")
    install(data_dir, "elsewhere", [place(f"{kitchen} {n}", kitchen) for kitchen in kitchens for n in range(12)])
    await world.admin.do("admin setup", area="elsewhere")
    ana, chi = world.member("Ana"), world.member("Chi")
    for person in (ana, chi):
        assert "another area" in (await person.in_me("Link Yelp", text=FRIENDS[person.actor.name])).text
    assert (await ana.dinner()).picks[0].split()[0] in ("Thai", "Indian")
    assert (await chi.dinner()).picks[0].startswith("Sushi")
    await ana.in_me("Unlink Yelp")
    assert "no ratings" in (await ana.in_me("Link Yelp", text="x" * 22)).text


async def test_importing_ratings(world, demo_area):
    ana, court = world.member("Ana"), demo_area.places[demo_area.finder.named("Saffron Court")[0]]

    def review(name, lon, lat):
        properties = {"five_star_rating_published": 1, "location": {"name": name}, "date": "2025-05-01T10:00:00Z"}
        return {"type": "Feature", "geometry": {"type": "Point", "coordinates": [lon, lat]}, "properties": properties}

    features = [review(court.name, court.lon, court.lat), review("Chez Faraway", 2.35, 48.85)]
    takeout = json.dumps({"type": "FeatureCollection", "features": features}).encode()
    reply = await ana.in_me("Import", file=("Reviews.json", takeout))
    assert "Imported 1 rating" in reply.text
    assert "Chez Faraway" in reply.text
    assert court.name not in (await ana.dinner(cuisine="indian")).picks

    await ana.in_me("Import", file=("mine.csv", b"Restaurant;Stars;Date\r\nsaffron court;4,5;1.6.25\r\n"))
    assert court.name in (await ana.dinner(cuisine="indian")).picks
    assert "limit of 5 MB" in (await ana.in_me("Import", file=("big.csv", b"x" * 6_000_000))).text


async def test_links_survive_export_and_import_with_a_report_by_row(world, friends):
    listing = await world.admin.do("admin links")
    exported = await listing.message.attachments[0].read()
    assert f"'{FRIENDS['Chi']}" in exported.decode()
    for friend in friends:
        await world.admin.do("admin unlink", member=friend)
    world.member("Flo"), world.member("Gus")

    extra = f"flo,{FRIENDS['Ana']}\ngus,#NAME?\n=cmd(),{FRIENDS['Ana']}\n".encode()
    reply = await world.admin.do("admin import-links", file=("links.csv", exported + extra))
    assert "Linked 6 of 8 rows" in reply.text
    *_, damaged, unknown = csv.reader(io.StringIO((await reply.message.attachments[0].read()).decode("utf-8-sig")))
    assert "spreadsheet" in damaged[2]
    assert unknown[:2] == ["9", "'=cmd()"]
    assert FRIENDS["Chi"] in (await friends[2].do("me")).text


async def test_members_see_nine_commands(world):
    commands = await world.bot.tree.fetch_commands()
    slash = [command for command in commands if command.type is discord.AppCommandType.chat_input]
    offered = {command.name for command in slash if command.default_member_permissions is None}
    assert offered == {"dinner", "menu", "rate", "taste", "guide", "help", "place", "plans", "me"}
    assert set(world.member("Ana").actor.available_commands(world.channel)) == offered
    help_text = (await world.admin.do("help")).text
    assert all(f"`/{name}" in help_text for name in offered - {"help"})


async def test_a_yelp_link_is_offered_only_once_an_area_has_yelp_s_data(tmp_path, trained_demo):
    async with in_town(tmp_path, [place("Otter", "Thai")]) as world:
        ana = world.member("Ana")
        for command in ("me", "taste", "help", "guide"):
            reply = await ana.do(command)
            assert "Yelp" not in str(parts(reply.message))
        await world.admin.do("admin link", member=ana, yelp=FRIENDS["Ana"])
        assert not controls((await ana.in_me("Unlink Yelp")).message, "Link Yelp")

        shutil.copytree(trained_demo.root / "areas/demo", tmp_path / "areas/demo")
        assert controls((await ana.do("me")).message, "Link Yelp")
