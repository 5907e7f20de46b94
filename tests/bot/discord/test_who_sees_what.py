"""The privacy rule: what others see is computed only from what is public."""

import random
import re
from datetime import timedelta

import numpy as np
import pytest

from core.places.diets import Food, Need, Support
from core.ranking.limits import left_by, request_limits
from storage.sources.demo_town import FRIENDS
from tests.bot.operations.helpers import query
from tests.evenings import decision, decisions, pinged
from tests.harness import Server, controls, parts, running, text_of
from tests.towns import in_town, install, place

CUISINES = ["Indian", "Italian", "Japanese", "Mexican", "Thai"]
THAI_NOTE = "Great pad thai, lovely chicken satay and delicious fried rice."


@pytest.fixture
def same_picks(monkeypatch):
    """Private data may steer which places are picked, and nothing else. So take the first places that fit."""

    def choose(ranking, _choices, selection):
        area, fitting = ranking.context.area, left_by(request_limits(ranking.context))
        kept = [row for row in area.rows_of(selection.kept) if fitting[row]]
        return list(dict.fromkeys([*kept, *np.flatnonzero(fitting).tolist()]))[: selection.count]

    monkeypatch.setattr("core.ranking.recommend._choose", choose)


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
        await person.in_me("Link", text=rng.choice([FRIENDS["Dev"], FRIENDS["Eli"]]))
    for name in rng.sample(names, rng.randint(0, 3)):
        await person.do("rate", restaurant=name, stars=rng.randint(1, 5))
    for name in rng.sample(names, rng.randint(0, 2)):
        await person.veto(name)
    await person.in_me("Starting point", text=rng.choice(names))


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
            seen.append((text_of(message), list(filter(None, labels))))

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
    await ben.press(card, "I'm in")
    look(await ana.press(card, "For me"), await ana.press(card, "Vote"))
    look(await ana.press(card, "Decide now"))
    look(await dev.press(decisions(server)[-1], "I'm in"), await ana.press(decisions(server)[-1], "It's full"))
    await world.wait(days=2, hours=12)
    look(await ana.in_plans("Past outings"), await ana.do("taste"), await ana.do("menu", restaurant=spot))
    world.now -= timedelta(days=2, hours=12)
    return [(re.sub(r"/channels/[\d/]+", "", text), labels) for text, labels in seen]


@pytest.mark.parametrize("seed", range(4))
async def test_a_member_s_private_data_changes_nothing_that_others_see(world, demo_area, same_picks, seed):
    users = [world.env.create_user(name) for name in ("Ana", "Ben", "Chi", "Dev")]
    places = [one for one in demo_area.places if not one.closed][:12]
    first, second = [await evening(world, users, places, seed, secrets) for secrets in (2 * seed, 2 * seed + 1)]
    assert any("Known for" in text for text, _ in first)
    assert first == second


async def cards_and_scores(world, users, start):
    """What Ana sees of dinners with Ben, with her scores, in a new server in which only his starting point varies."""
    server, seen = Server(world.env, "Friends"), []
    await server.admin.do("admin setup", area="demo")
    ana, ben, chi = people = [server.member(user.name, user) for user in users]
    for person in people:
        await server.admin.do("admin link", member=person, yelp=FRIENDS[person.actor.name])
    assert ("point:** none" in (await ben.in_me("Starting point", text=start)).text) == (not start)
    for options in ({}, {"within": "2 km"}, {"near": "Saffron Court"}):
        card = await ana.dinner(ben, chi, **options)
        seen += [card.text, (await ana.press(card, "For me")).text]
        assert "▰" in seen[-1]
    return [*seen, (await ana.dinner(ben, when="4am", cuisine="indian", within="50 m")).text]


async def test_a_starting_point_changes_no_figure_that_others_see(world, demo_area, same_picks):
    users, (lat, lon) = [world.env.create_user(name) for name in ("Ana", "Ben", "Chi")], demo_area.centre
    starts = ["", f"{lat + 0.05},{lon}", f"{lat},{lon - 0.2}"]
    without, north, west = [await cards_and_scores(world, users, start) for start in starts]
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
        await ben.save(place_id)
    guides = [await ana.do("guide"), await ana.do("guide", person=ben)]
    shown = [await ana.do("place", restaurant=place_id) for place_id in ids]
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


async def test_no_score_is_public_and_the_card_says_how_it_was_ranked(world, friends):
    ana, ben, chi, *_ = friends
    card = await ana.dinner(ben, chi)
    assert "least happy of you is happiest" in card.text
    scores = re.findall(r"▱ (\d+)", (await ana.press(card, "For me")).text)
    assert len(scores) == 3
    shown = [card.text]
    await ana.press(card, "Decide now")
    for text in (*shown, *map(text_of, world.posted(""))):
        assert not re.search(r"[▰▱]|(?i:happy|average|score) \d", text)


async def test_a_vote_is_public_and_the_card_says_so_before_it_is_cast(world):
    ana, ben, chi = map(world.member, ("Ana", "Ben", "Chi"))
    card = await ana.dinner(ben, chi)
    assert "votes are public" in card.text
    second = card.picks[1]
    for voter in (ben, chi):
        await voter.press(card, "Vote", 1)
    assert card.text.index("**2 · ") < card.text.index("🗳️ Ben and Chi") < card.text.index("**3 · ")
    await ana.press(card, "Decide now")
    assert f"-# {second} · Ben and Chi" in card.text


async def test_a_vote_that_was_cast_in_secret_is_shown_by_no_removal_ping_or_drop_out(world):
    ana, ben, chi, dev = map(world.member, ("Ana", "Ben", "Chi", "Dev"))
    card = await ana.dinner(ben, chi)
    for number, voter in enumerate((ben, chi)):
        await voter.press(card, "Vote", number)
    query(world.settings.folder.state, "UPDATE votes SET is_secret = 1")
    await ana.choose(await ana.press(card, "More…"), chi, dev)
    assert re.findall("🗳️ (.*)", card.text) == ["1 unnamed", "1 unnamed"]
    assert pinged(world.posted("Vote above")[-1]) == {ben.id, chi.id, dev.id}

    await ana.press(card, "Decide now")
    before = card.text.splitlines()[1:], re.search("A tie.*", text_of(decision(world)))[0]
    await ben.press(decision(world), "Can't come")
    assert (card.text.splitlines()[1:], re.search("A tie.*", text_of(decision(world)))[0]) == before


LABELS = re.compile("(?i)step-free|vegan|vegetarian|halal|kosher|gluten")
MENU = "Mains:\nChana masala (vegan) 9\nChicken korma (halal) 14\nSaag paneer (v) (gf) 11\nLamb bhuna 15"


@pytest.mark.parametrize("need", ["step-free", "vegan", "halal"])
async def test_a_card_labels_only_the_needs_that_were_asked_for_or_shared(tmp_path, need):
    supports = {Need(need): Support.YES, Need.KOSHER: Support.YES}
    cuisines = {"Alder": "Vegan", "Birch": "Halal", "Cedar": "Gluten-Free"}
    places = [place(name, "Indian", cuisine, supports=supports) for name, cuisine in cuisines.items()]
    async with in_town(tmp_path, places) as world:
        ana, ben = world.member("Ana"), world.member("Ben")
        await ana.press(await ana.give_menu("Birch", text=MENU), "Save")

        async def labels(**options):
            card = await ana.dinner(ben, **options)
            ballot = card.text
            assert "Chana masala" in ballot or "Chicken korma" in ballot
            await ana.press(card, "Vote", card.picks.index("Birch"))
            await ana.press(card, "Decide now")
            return [{*LABELS.findall(text.lower())} for text in (ballot, text_of(decisions(world)[-1]))]

        assert await labels(when="thu") == [set(), set()]
        await ben.state_taste(needs=[need])
        assert await labels(when="fri") == [set(), set()]
        assert await labels(when="sat", cuisine=need) == [{need}, {need}]
        await ben.press(await ben.do("taste"), "Share my needs")
        assert await labels(when="sun") == [{need}, {need}]
        assert "Kosher" in (await ana.do("place", restaurant="Alder")).text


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
        await ana.add_place("Siam", cuisine="thai")
        await ana.do("rate", restaurant="Siam", stars=5, note=THAI_NOTE)
        await ben.state_taste(avoids=["PEANUTS"])
        card = await ana.dinner(chi)
        assert re.search("Order: .*pad thai", card.text)

        await ben.press(card, "I'm in")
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
        assert "No main course is known to be vegan" in unfed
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
        await ben.veto("Addis")
        after = await ana.do("dinner", who=f"{ben.mention} not me", **options)
        assert "Addis" not in after.picks
        for card in (before, after):
            assert len(card.picks) == 3
            assert card.text.count("⚠") == 3 - ("Addis" in card.picks)


@pytest.mark.parametrize("company", [0, 1, 2])
async def test_a_dead_end_does_not_name_the_kind_of_personal_limit(tmp_path, company):
    async with running(tmp_path) as world:
        ana, *others = map(world.member, ("Ana", "Ben", "Chi"))
        await ana.add_place("Upstairs", "No step-free access")
        await ana.state_taste(needs=["step-free"])
        assert "ruled out by the diners' own limits" in (await ana.dinner(*others[:company])).text


async def test_the_stars_given_with_a_note_change_nothing_on_the_menu(tmp_path):
    async with running(tmp_path) as world:
        ana, ben, menus = world.member("Ana"), world.member("Ben"), set()
        await ana.add_place("Otter")
        await ben.add_place("Heron")
        for stars in range(1, 6):
            await ben.do("rate", restaurant="Otter", stars=stars, note="burger, fries")
            await ben.do("rate", restaurant="Heron", stars=stars, note="We had the ramen. Lovely gyoza!")
            menus.add("".join([(await ana.do("menu", restaurant=name)).text for name in ("Otter", "Heron")]))
        [menu] = menus
        assert all(dish in menu.lower() for dish in ("burger", "fries", "ramen", "gyoza"))
