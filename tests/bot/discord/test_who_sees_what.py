"""The privacy rule: what others see is computed only from what is public."""

import random
import re
from datetime import timedelta

import numpy as np
import pytest

from core.places.diets import Food, Need
from core.ranking.limits import left_by, public_limits
from core.ranking.rank import Ranking
from storage.sources.demo_town import FRIENDS
from tests.harness import Server, controls, parts, running, text_of
from tests.towns import install, place

FIGURES = re.compile(r"\nLeast happy .*")
CUISINES = ["Indian", "Italian", "Japanese", "Mexican", "Thai"]
THAI_NOTE = "Great pad thai, lovely chicken satay and delicious fried rice."


def ignoring_the_diners(ranking, count, kept=(), passed_over=()):
    """In place of the shortlist, so that two servers get the same picks."""
    fitting = np.flatnonzero(left_by(public_limits(ranking.context).values())).tolist()
    return list(dict.fromkeys([*kept, *(row for row in fitting if row not in passed_over)]))[: max(count, len(kept))]


async def tell_secrets(person, names, rng):
    """Everything private that a member can tell the bot."""
    question = await person.state_taste(
        likes=rng.sample(CUISINES, rng.randint(0, 2)),
        dislikes=rng.sample(CUISINES, rng.randint(0, 1)),
        needs=rng.sample([need.value for need in Need], rng.randint(0, 2)),
        avoids=rng.sample([food.name for food in Food], rng.randint(0, 5)),
        price=rng.sample(["1", "2", "3"], rng.randint(0, 1)),
    )
    await person.press(question, "", rng.randint(0, 2))
    if rng.random() < 0.5:
        await person.do("me link", yelp=rng.choice([FRIENDS["Dev"], FRIENDS["Eli"]]))
    for name in rng.sample(names, rng.randint(0, 3)):
        await person.do("rate", restaurant=name, stars=rng.randint(1, 5))
    for name in rng.sample(names, rng.randint(0, 2)):
        await person.do("place veto", restaurant=name)
    await person.do("me location", near=rng.choice(names))


async def evening(world, users, places, plan_seed, secret_seed):
    """All that anyone but Ben is shown, in a new server in which only Ben's secrets depend on `secret_seed`."""
    server, plan, seen = Server(world.env, "Friends"), random.Random(plan_seed), []
    await server.admin.do("admin setup", area="demo")
    ana, ben, chi, dev = (server.member(user.name, user) for user in users)
    ids = [one.id for one in places]
    for person in (ana, chi):
        await server.admin.do("admin link", member=person, yelp=FRIENDS[person.actor.name])
    await chi.state_taste(share=True, needs=[plan.choice(["vegan", "halal", "step-free"])], avoids=["PEANUTS"])
    await tell_secrets(ben, ids, random.Random(secret_seed))

    def look(*replies):
        for message in [message for reply in replies for message in reply.messages] + server.posted(""):
            labels = [part.get("label") or part.get("options") for part in parts(message)]
            seen.append((FIGURES.sub("", text_of(message)), list(filter(None, labels))))

    spot = plan.choice(ids)
    requests = [
        {"cuisine": plan.choice(CUISINES)},
        {"craving": "pizza"},
        {"near": spot, "within": "50 m"},
        {"price": 1},
    ]
    tables = [f"{ben.mention} not me", ben.mention, f"{ben.mention} {chi.mention}", f"{ben.mention} {dev.mention}"]
    for who, options in zip(tables, plan.sample(requests, 4), strict=True):
        look(await ana.do("dinner", who=who, **options), await ana.do("menu", restaurant=plan.choice(ids), who=who))
    look(await ben.dinner(), await ana.dinner(ben, when="4am", cuisine="indian", near=spot, within="50 m"))

    card = await ana.dinner(chi, when="fri 7")
    await ben.press(card, "Join")
    look(await ana.press(card, "For me"), await ana.press(card, "Vote"))
    look(await ana.press(card, "Decide now"))
    await world.wait(days=2, hours=12)
    look(await ana.do("history"), await ana.do("taste"), await ana.do("menu", restaurant=spot))
    world.now -= timedelta(days=2, hours=12)
    return seen


@pytest.mark.parametrize("seed", range(4))
async def test_a_member_s_private_data_changes_nothing_that_others_see(world, demo_area, monkeypatch, seed):
    monkeypatch.setattr(Ranking, "shortlist", ignoring_the_diners)
    monkeypatch.setattr("core.area._WORTH_PICKING_OUT", 0)  # Scores the places that are ruled out, too.
    users = [world.env.create_user(name) for name in ("Ana", "Ben", "Chi", "Dev")]
    places = [one for one in demo_area.places if not one.closed][:12]
    first, second = [await evening(world, users, places, seed, secrets) for secrets in (2 * seed, 2 * seed + 1)]
    assert any("Known for" in text for text, _ in first)
    assert first == second


async def figures_and_scores(world, users, start):
    """What Ana sees of dinners with Ben, figures included, in a new server in which only his starting point varies."""
    server, seen = Server(world.env, "Friends"), []
    await server.admin.do("admin setup", area="demo")
    ana, ben, chi = people = [server.member(user.name, user) for user in users]
    for person in people:
        await server.admin.do("admin link", member=person, yelp=FRIENDS[person.actor.name])
    assert ("You start from" in (await ben.do("me location", **start)).text) == bool(start)
    for options in ({}, {"within": "2 km"}, {"near": "Saffron Court"}):
        card = await ana.dinner(ben, chi, **options)
        assert FIGURES.search(card.text)
        seen += [card.text, (await ana.press(card, "For me")).text]
    return [*seen, (await ana.dinner(ben, when="4am", cuisine="indian", within="50 m")).text]


async def test_a_starting_point_changes_no_figure_that_others_see(world, demo_area, monkeypatch):
    monkeypatch.setattr(Ranking, "shortlist", ignoring_the_diners)
    users, (lat, lon) = [world.env.create_user(name) for name in ("Ana", "Ben", "Chi")], demo_area.centre
    starts = [{}, {"near": f"{lat + 0.05},{lon}"}, {"near": f"{lat},{lon - 0.2}"}]
    without, north, west = [await figures_and_scores(world, users, start) for start in starts]
    assert without == north == west


async def browsing(world, users, ids, secret_seed):
    """The guide and its places as Ana sees them, in a new server in which only Ben's secrets depend on the seed."""
    server, secrets = Server(world.env, "Friends"), random.Random(secret_seed)
    await server.admin.do("admin setup", area="demo")
    ana, ben, chi = (server.member(user.name, user) for user in users)
    await tell_secrets(ben, ids, secrets)
    for place_id in ids:
        await chi.do("rate", restaurant=place_id, stars=4)
        await ben.do("rate", restaurant=place_id, stars=secrets.randint(1, 5), note=f"Visit {secrets.random()}")
        await ben.do("place save", restaurant=place_id)
    guides = [await ana.do("guide"), await ana.do("guide", person=ben)]
    shown = [await ana.do("place show", restaurant=place_id) for place_id in ids]
    files = (await ana.press(guides[0], "Download")).message.attachments
    return [reply.text for reply in guides + shown] + [await file.read() for file in files]


@pytest.mark.parametrize("seed", range(2))
async def test_a_member_s_private_data_changes_nothing_in_the_guide(world, demo_area, seed):
    users = [world.env.create_user(name) for name in ("Ana", "Ben", "Chi")]
    places = [one for one in demo_area.places if not one.closed][:4]
    ids = [one.id for one in places]
    first, second = [await browsing(world, users, ids, secrets) for secrets in (2 * seed, 2 * seed + 1)]
    assert all("Ben" in str(seen) for seen in first)
    assert first == second


async def test_figures_need_three_known_diners(world, friends):
    ana, ben, chi, dev, _ = friends
    trio = await ana.dinner(ben, chi)
    assert FIGURES.search(trio.text)
    await dev.press(trio, "Join")
    for card in (trio, await ana.dinner(), await ana.dinner(ben, guests=3), await ana.dinner(ben, world.member("New"))):
        assert card.picks
        assert not re.search("Least happy|▰|▱", card.text)


async def test_a_menu_for_the_table_does_not_show_what_the_others_avoid(world, friends):
    ana, ben, chi, dev, _ = friends
    await ben.state_taste(needs=["vegan"], avoids=["GLUTEN", "NUTS"])
    await dev.state_taste()
    tables = [
        await ana.do("menu", restaurant="Saffron Court", who=f"{chi.mention} {one.mention}") for one in (ben, dev)
    ]
    assert tables[0].text == tables[1].text
    assert "For the table" not in tables[0].text
    assert "For the table" in (await ana.do("menu", restaurant="Saffron Court", who=chi.mention)).text


async def test_dishes_are_an_order_only_when_they_suit_everyone(tmp_path):
    async with running(tmp_path) as world:
        ana, ben, chi = map(world.member, ("Ana", "Ben", "Chi"))
        await ana.do("place add", name="Siam", cuisine="thai")
        await ana.do("rate", restaurant="Siam", stars=5, note=THAI_NOTE)
        await ben.state_taste(avoids=["PEANUTS"])
        card = await ana.dinner(chi)
        assert re.search("Order: .*pad thai", card.text)

        await ben.press(card, "Join")
        assert "Order" not in card.text
        assert re.search("Known for: .*pad thai", card.text)
        own = (await ben.press(card, "For me")).text
        assert "Order: " in own
        assert not re.search("pad thai|satay", own)

        await ben.press(await ben.do("taste"), "Share my needs")
        shared = (await ana.dinner(ben, chi)).text
        assert "Order: " in shared
        assert not re.search("pad thai|satay", shared)

        await chi.state_taste(share=True, needs=["vegan"])
        unfed = (await ana.dinner(ben, chi)).text
        assert "No main course is known yet that is vegan" in unfed
        assert "Order" not in unfed


async def test_taste_asks_only_once_whether_needs_may_be_seen(world):
    ana = world.member("Ana")
    asked = await ana.submit(await ana.press(await ana.do("taste"), "Start"), needs=["vegan"])
    assert "May the table see your needs?" in asked.text
    assert "Your needs are private" in (await ana.do("taste")).text
    again = await ana.submit(await ana.press(await ana.do("taste"), "Edit"), needs=["halal"])
    assert not controls(again.message, "Share them")


async def test_what_one_loves_is_said_only_to_oneself(world):
    ana = world.member("Ana")
    await ana.state_taste(share=True, likes=["Thai"])
    card = await ana.dinner(cuisine="thai")
    assert "love" not in card.text
    assert "love Thai" in (await ana.press(card, "For me")).text


@pytest.mark.parametrize("options", [{"near": "Addis", "within": "50 m"}, {"cuisine": "ethiopian"}, {"price": 1}])
async def test_a_request_that_one_place_fits_is_no_dead_end_when_it_is_vetoed(tmp_path, options):
    others = [place(f"Grill {n}", lat=60 + n / 1000, lon=25.0, price=2) for n in range(1, 15)]
    install(tmp_path, "town", [place("Addis", "Ethiopian", lat=60.0, lon=25.0, price=1), *others])
    async with running(tmp_path) as world:
        await world.admin.do("admin setup", area="town")
        ana, ben = world.member("Ana"), world.member("Ben")
        before = await ana.do("dinner", who=f"{ben.mention} not me", **options)
        await ben.do("place veto", restaurant="Addis")
        after = await ana.do("dinner", who=f"{ben.mention} not me", **options)
        assert "Addis" not in after.picks
        for card in (before, after):
            assert len(card.picks) == 3
            assert "I looked further" in card.text


@pytest.mark.parametrize("company", [0, 1, 2])
async def test_a_dead_end_does_not_name_the_kind_of_personal_limit(tmp_path, company):
    async with running(tmp_path) as world:
        ana, *others = map(world.member, ("Ana", "Ben", "Chi"))
        await ana.do("place add", name="Upstairs", step_free="no")
        await ana.state_taste(needs=["step-free"])
        assert "ruled out by the diners' own limits" in (await ana.dinner(*others[:company])).text


@pytest.mark.parametrize("fitting", [2, 3, 4])
async def test_a_friend_s_veto_does_not_change_how_many_picks_fit_the_request(tmp_path, fitting):
    nepalese = [place(f"Everest {n}", "Himalayan/Nepalese") for n in range(fitting)]
    install(tmp_path, "town", [*nepalese, *(place(f"Grill {n}") for n in range(12))])
    async with running(tmp_path) as world:
        await world.admin.do("admin setup", area="town")
        ana, ben = world.member("Ana"), world.member("Ben")
        before = await ana.do("dinner", who=f"{ben.mention} not me", cuisine="nepalese")
        await ben.do("place veto", restaurant=before.picks[0])
        after = await ana.do("dinner", who=f"{ben.mention} not me", cuisine="nepalese")
        assert [name[0] for name in before.picks] == [name[0] for name in after.picks]
        assert ("looked further" in before.text) == ("looked further" in after.text) == (fitting < 4)


async def test_the_stars_given_with_a_note_change_nothing_on_the_menu(tmp_path):
    async with running(tmp_path) as world:
        ana, ben, menus = world.member("Ana"), world.member("Ben"), set()
        await ana.do("place add", name="Diner")
        await ben.do("place add", name="Kiosk")
        for stars in range(1, 6):
            await ben.do("rate", restaurant="Diner", stars=stars, note="burger, fries")
            await ben.do("rate", restaurant="Kiosk", stars=stars, note="We had the ramen. Lovely gyoza!")
            menus.add("".join([(await ana.do("menu", restaurant=name)).text for name in ("Diner", "Kiosk")]))
        [menu] = menus
        assert all(dish in menu.lower() for dish in ("burger", "fries", "ramen", "gyoza"))
