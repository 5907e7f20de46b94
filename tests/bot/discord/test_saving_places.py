"""Saving places by name, link, message, form and file, through the real bot."""

import json
from datetime import timedelta

import numpy as np
import pytest

from bot.services.importing import import_csv_file
from bot.services.members import privacy
from bot.services.members.diners import load_diners
from bot.services.operations.training import train_area
from bot.services.servers import open_server
from core.places.place import OWN_PREFIX
from storage.state.place_ids import move_to_current_ids
from storage.state.saves import load_saves
from storage.state.servers import share_area
from tests.harness import Reply, Server, controls

LIST = (
    "name,cuisine,address,lat,lon,website\n"
    'Otter,thai,"2 Mill Lane, Exley",50.500,-3.250,https://www.otter.example/\n'
    'Barn,pizza,"7 Hay Road, Exley",50.510,-3.250,https://social.example/barn\n'
    'Noodle Loft,ramen,"1 North Street, Exley",50.520,-3.250,https://noodleloft.example/north\n'
    'Noodle Loft,ramen,"9 South Street, Exley",50.490,-3.250,https://noodleloft.example/south\n'
    '"Salt, Pepper",greek,"4 Quay Side, Exley",50.505,-3.240,\n'
)
GOOGLE = "https://www.google.com/maps"


def pin(name, lat, lon=-3.25):
    return f"{GOOGLE}/place/{name}/@50.5,-3.2,17z/data=!8m2!3d{lat}!4d{lon}"


@pytest.fixture
async def exley(world, tmp_path):
    """A server with a small town of its own."""
    (tmp_path / "exley.csv").write_text(LIST)
    import_csv_file(world.settings.folder, "exley", tmp_path / "exley.csv")
    train_area(world.settings.folder, "exley")
    async with world.context.db.transaction() as writing:
        await share_area(writing, "exley", world.guild.id)
    assert "5 places" in (await world.admin.do("admin setup", area="exley")).text
    return world


async def saved(world):
    """The server's saves, by the place's name."""
    area = (await open_server(world.context, world.guild.id)).area
    saves = await load_saves(world.context.db, world.guild.id)
    return {area.places[area.rows[save.place]].name: (save.kind, save.why) for save in saves}


async def own_places(world):
    area = (await open_server(world.context, world.guild.id)).area
    return [place for place in area.places if place.id.startswith(OWN_PREFIX)]


async def test_a_save_can_be_changed_and_taken_back_and_is_labelled_as_visible(exley):
    ana = exley.member("Ana")
    card = await ana.do("place", restaurant="otter")
    assert card.private
    assert "Everyone here sees your saves" in card.text
    card = await ana.fill(await ana.press(card, "Favourite"), "Say why", text="**Curry** @everyone")
    assert "**Curry**" not in card.text
    assert await saved(exley) == {"Otter": ("favourite", "**Curry** @everyone")}
    card = await ana.press(card, "Want to try")
    assert await saved(exley) == {"Otter": ("want to try", "**Curry** @everyone")}
    await ana.press(card, "Want to try ✓")
    assert await saved(exley) == {}


async def test_an_older_card_undoes_only_its_own_change_and_only_while_that_stands(exley):
    ana = exley.member("Ana")
    await ana.save("Salt, Pepper", "Want to try", why="The view")
    listed = await ana.fill(await ana.do("taste"), "Name my favourites", names="Otter\nBarn\nSalt, Pepper")
    await ana.fill(await ana.do("place", restaurant="Otter"), "Say why", text="The curry")
    await ana.press(listed, "Undo")
    assert await saved(exley) == {"Otter": ("favourite", "The curry"), "Salt, Pepper": ("want to try", "The view")}

    older = await ana.save("Barn", "Want to try")
    await ana.save("Barn", why="The crust")
    await ana.press(older, "Want to try ✓")
    assert (await saved(exley))["Barn"] == ("favourite", "The crust")


@pytest.mark.parametrize("way", ["/rate", "its card", "after the meal"])
async def test_a_low_rating_of_one_s_own_favourite_offers_to_unsave_it(exley, way):
    ana, ben = exley.member("Ana"), exley.member("Ben")
    await ana.save("Otter")
    for person, stars in ((ana, 3), (ben, 1)):
        assert not controls((await person.do("rate", restaurant="Otter", stars=stars)).message, "Unsave")
    if way == "/rate":
        reply = await ana.do("rate", restaurant="Otter", stars=1)
    elif way == "its card":
        reply = await ana.fill(await ana.do("place", restaurant="Otter"), "Rate", stars=["2"])
    else:
        await ana.press(await ana.dinner(cuisine="thai"), "Decide now")
        await exley.wait(days=1)
        reply = await ana.press(exley.posted("How was Otter")[0], "1★")
    assert "Ana's favourite" in (await exley.admin.dinner(cuisine="thai")).text
    await ana.press(reply, "Unsave")
    assert "Ana's favourite" not in (await exley.admin.dinner(cuisine="thai")).text


async def test_a_veto_or_an_imported_rating_of_one_s_own_favourite_says_that_others_still_see_it(exley):
    ana = exley.member("Ana")
    for name in ("Otter", "Barn"):
        assert "Others still see" not in (await ana.save(name)).text
    assert "Others still see it as your favourite" in (await ana.veto("Otter")).text
    report = await ana.in_me("Import", file=("mine.csv", b"name,stars\nBarn,1\nOtter,4\n"))
    assert "Others still see Barn among" in report.text


async def test_links_find_the_very_place(exley):
    ana = exley.member("Ana")
    for link, street in {
        pin("Otter+Thai+Kitchen", 50.5001): "Mill Lane",
        pin("Noodle+Loft", 50.4901): "South Street",
        "https://maps.google.com/?q=Noodle+Loft,+1+North+St,+Exley&ftid=0x1:0x2": "North Street",
        "https://maps.apple.com/place?coordinate=50.51,-3.25&name=The%20Barn": "Hay Road",
        f"{GOOGLE}/place/Noodle+Loft/@50.52,-3.251,17z": "North Street",
        "otter.example/menu": "Mill Lane",
        "https://noodleloft.example/south/book": "South Street",
        "https://social.example/barn?ref=1": "Hay Road",
    }.items():
        card = await ana.do("place", restaurant=link)
        assert controls(card.message, "Favourite"), link
        assert street in card.text, link
    assert await own_places(exley) == []
    assert not await ana.suggestions("place", "restaurant", pin("Otter", 50.5))


async def test_a_link_that_settles_nothing_gets_a_question_and_is_never_a_name(exley):
    ana = exley.member("Ana")
    for link in (
        "https://social.example/another",
        "https://noodleloft.example",
        "unknown.example",
        "UNKNOWN.COM",
        "Unknown.Example/Menu",
        "geo:50.5,-3.25",
        "https://www.yelp.com/biz/otter-farby",
        "https://www.openstreetmap.org/node/1",
        f"{GOOGLE}/search/tacos/@50.5,-3.2,14z",
        pin("Otter", 40.0),
        "https://maps.app.goo.gl/a1",
    ):
        card = await ana.do("rate", restaurant=link, stars=4)
        assert not controls(card.message, "Add"), link
        assert controls(card.message, "Type the name"), link
    assert await own_places(exley) == []
    assert "4★ for **Barn**" in (await ana.fill(card, "Type the name", text="Barn")).text


async def test_a_namesake_at_another_address_is_asked_about(exley):
    for link in ("https://maps.google.com/?q=Otter,+80+Far+Avenue,+Farby&ftid=0x1:0x2", "yelp.com/biz/otter-exley-2"):
        assert "Do you mean **Otter**" in (await exley.member("Ana").do("place", restaurant=link)).text


async def test_a_place_that_the_map_lacks_is_added_once_by_those_who_may(exley):
    ana, ben = exley.member("Ana"), exley.member("Ben")
    questions = [await person.do("place", restaurant=pin("Heron+Hut", 50.53)) for person in (ana, ben)]
    for person, question in zip((ana, ben), questions, strict=True):
        assert "### Heron Hut" in (await person.press(question, "Add")).text
    await exley.admin.do("admin setup", edits="admins")
    assert "favourite of Ben" in (await ben.save(pin("Heron+Hut", 50.53))).text
    assert "Only admins" in (await ben.add_place("Zuzu's Hatch")).text
    assert [(place.name, place.position) for place in await own_places(exley)] == [("Heron Hut", (50.53, -3.25))]


async def test_a_message_is_saved_by_its_link_and_its_words_are_only_asked_about(exley):
    ana, ben = exley.member("Ana"), exley.member("Ben")

    async def save(text):
        message = await ben.actor.send(exley.channel, text)
        return Reply(await ana.actor.context_menu(exley.channel, "Save to Fairfork", message))

    assert (await save(f"we must go ({pin('Otter', 50.5)})")).private
    assert not controls((await save("see you all at eight")).message, "Add")
    await ana.press(await save("Barn was great https://maps.app.goo.gl/a1"), "Yes")
    assert (await saved(exley)).keys() == {"Otter", "Barn"}


async def test_the_invitation_takes_a_list_of_favourites_and_stays_for_the_next_person(exley):
    ana, ben = exley.member("Ana"), exley.member("Ben")
    invitations = exley.posted("Where do you love to eat?")
    await exley.admin.do("admin setup", area="exley", units="miles")
    assert len(exley.posted("Where do you love to eat?")) == len(invitations) == 2  # One for each area chosen.
    form = await ana.press(invitations[-1], "Name my favourites")
    card = await ana.submit(form, names="1. Salt, Pepper\nottter, noodle loft, and Zuzu's Hatch\nno idea")
    assert card.private
    card = await ana.choose(await ana.press(card, "Yes"), "Noodle Loft · 9 South Street, Exley")
    card = await ana.press(await ana.press(card, "Add"), "Skip")
    assert "Saved 4 favourites" in card.text
    assert (await saved(exley)).keys() == {"Salt, Pepper", "Otter", "Noodle Loft", "Zuzu's Hatch"}
    assert (await ben.submit(await ben.press(invitations[-1], "Set my diet"), needs=["vegan"])).private
    assert len(exley.posted("Where do you love to eat?")) == 2
    form = await ben.press(await ben.do("taste"), "Add favourites")
    await ben.submit(form, places=["csv:otter"])
    assert "**Favourites:** Otter" in (await ben.do("taste")).text


async def test_a_vegan_ticks_the_favourites_where_they_can_eat_and_is_not_asked_for_a_diet_again(exley):
    ana = exley.member("Ana")
    listed = await ana.fill(await ana.state_taste(share=True, needs=["vegan"]), "Add favourites", names="Otter\nBarn")
    assert "a diet" not in listed.text
    await ana.choose(listed, "Otter · 2 Mill Lane, Exley")
    otter, barn = [(await ana.do("place", restaurant=name)).text for name in ("Otter", "Barn")]
    assert "Vegan options: yes" in otter and "Could you eat at Barn?" in barn


async def test_a_favourite_teaches_as_five_stars_do_until_the_place_is_rated(world):
    people = fan, rater, curious, nobody, let_down, critic = [world.member(name) for name in "ABCDEF"]
    for person in (fan, let_down):
        await person.save("Saffron Court")
    await curious.save("Saffron Court", "Want to try")
    for person, stars in ((rater, 5), (let_down, 2), (critic, 2)):
        await person.do("rate", restaurant="Saffron Court", stars=stars)
    diners = await load_diners(world.context, await open_server(world.context, world.guild.id), [p.id for p in people])
    planes = {person: diner.hyperplane for person, diner in zip(people, diners, strict=True)}
    for one, other in ((fan, rater), (curious, nobody), (let_down, critic)):
        assert np.allclose(planes[one], planes[other], atol=1e-5)
    assert not np.allclose(planes[fan], planes[nobody], atol=1e-5)


async def test_a_list_imports_as_places_to_try_within_the_limit(exley, monkeypatch):
    monkeypatch.setattr("bot.services.places.saves.MOST_SAVES", 3)
    ana = exley.member("Ana")
    await ana.save("Otter")
    await ana.press(await ana.add_place("Heron Hut"), "Want to try")
    file = b'Title,Note,URL\nOtter,,\nBarn,a private note,\n"Salt, Pepper",,\nA museum,,\n'
    report = await ana.in_me("Import", file=("Want to go.csv", file))
    assert all(words in report.text for words in ("Saved 1 place", "can see", "1 place did not fit", "A museum"))
    assert await saved(exley) == {
        "Otter": ("favourite", ""),
        **dict.fromkeys(("Barn", "Heron Hut"), ("want to try", "")),
    }
    assert "You can save 3 places" in (await ana.save("Salt, Pepper")).text
    await ana.choose(report, "Barn · 7 Hay Road, Exley")
    assert (await saved(exley))["Barn"] == ("favourite", "")
    await ana.press(report, "Undo")
    assert (await saved(exley))["Barn"] == ("favourite", "")

    monkeypatch.setattr("bot.services.places.saves.MOST_SAVES", 1)
    await ana.save("Heron Hut")
    assert [kind for kind, _ in (await saved(exley)).values()] == ["favourite"] * 3, "What is over a limit stays"
    ben = exley.member("Ben")
    await ben.press(await ben.in_me("Import", file=("list.txt", b"Barn\n")), "Undo")
    assert await load_saves(exley.context.db, exley.guild.id, ben.id) == []


async def test_saves_stay_in_their_server_are_exported_and_go_with_their_member(world):
    ana, ben, other = world.member("Ana"), world.member("Ben"), Server(world.env, "Other")
    await other.admin.do("admin setup", area="demo")
    for person in (ana, ben):
        await person.save("Saffron Court", "Want to try", why="The naan")
    assert await load_saves(world.context.db, other.guild.id) == []
    [file] = (await ana.in_me("Export")).message.attachments
    [save] = json.loads(await file.read())["servers"][str(world.guild.id)]["saves"]
    assert (save["name"], save["as"], save["why"]) == ("Saffron Court", "want to try", "The naan")
    await ana.forget()
    assert [save.member_name for save in await load_saves(world.context.db, world.guild.id)] == ["Ben"]

    async def nobody(_):
        return []

    for _ in range(2):
        await privacy.check_members(world.context, world.guild.id, nobody)
        world.now += timedelta(days=31)
    assert await saved(world) == {}


async def test_saves_of_twins_become_one(exley):
    ana = exley.member("Ana")
    await ana.save("Otter", why="Curry")
    await ana.save("Barn", "Want to try")
    async with exley.context.db.transaction() as writing:
        await move_to_current_ids(writing, exley.guild.id, {"csv:otter": "csv:barn"})
    assert await saved(exley) == {"Barn": ("favourite", "Curry")}
