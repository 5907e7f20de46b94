"""What the cards give away, and what a member can take back."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import timedelta

from bot.services import privacy
from storage.importers.demo_town import FRIENDS
from tests.harness import Server, running, text_of

FIGURES = re.compile("Least happy|average|▰|▱")


def described(card):
    """What the card says about each place, less its rank."""
    blocks = re.split(r"^\*\*\d · ", card.text.split("\n-# 0 of")[0], flags=re.MULTILINE)[1:]
    return dict(zip(card.picks, (block.strip() for block in blocks), strict=True))


async def test_figures_need_three_known_diners_or_one(world, friends):
    ana, ben, chi, *_ = friends
    assert FIGURES.search((await ana.dinner()).text)
    assert FIGURES.search((await ana.dinner(ben, chi)).text)
    for card in (
        await ana.dinner(ben),
        await ana.dinner(ben, guests=3),
        await ana.dinner(world.member("New"), guests=1),
    ):
        assert card.picks
        assert not FIGURES.search(card.text)


async def test_join_and_leave_give_away_no_score_veto_or_avoided_food(world, friends):
    ana, ben, chi, dev, eli = friends
    await dev.state_taste(needs=["vegetarian"], avoids=["DAIRY", "GLUTEN"])
    card = await ana.dinner(ben, chi, cuisine="indian")
    await eli.press(card, "Join")
    before = described(card)
    await dev.press(card, "Join")
    during = described(card)
    assert not FIGURES.search(card.text)
    assert before.keys() & during.keys()
    assert all(before[name] == during[name] for name in before.keys() & during.keys())

    vetoed = card.picks[0]
    await dev.choose(await dev.press(card, "Veto"), vetoed)
    await dev.press(await dev.press(card, "More…"), "Leave")
    assert vetoed not in card.picks
    assert not any(re.search("(?i)dairy|avoid|vetoed", text_of(message)) for message in world.posted(""))


async def test_no_dish_is_offered_to_someone_who_avoids_it(world, friends):
    ana, ben, *_ = friends
    assert "chicken" in (await ana.do("menu", restaurant="Saffron Court")).text
    await ana.state_taste(needs=["vegetarian"])
    for reply in (await ana.do("menu", restaurant="Saffron Court"), await ana.dinner(cuisine="indian")):
        assert "masala" in reply.text
        assert not re.search("(?i)chicken|rogan josh|lamb", reply.text)
    assert "For the table" in (await ben.do("menu", restaurant="Saffron Court", who=ana.mention)).text
    assert "theirs to see" in (await ben.do("menu", restaurant="Saffron Court", who=f"{ana.mention} not me")).text


async def test_a_member_who_removes_a_link_must_consent_to_the_next(world, friends):
    ana = friends[0]
    assert "by an admin" in (await ana.do("me show")).text
    await ana.do("me unlink")
    assert "opted out" in (await world.admin.do("admin link", member=ana, yelp=FRIENDS["Ana"])).text
    assert "Linked." in (await ana.do("me link", yelp=FRIENDS["Ana"])).text
    assert "linked themselves" in (await world.admin.do("admin link", member=ana, yelp=FRIENDS["Ben"])).text
    assert FRIENDS["Ana"] not in (await world.admin.do("admin links")).text


async def test_export_has_everything_and_forget_leaves_only_the_marker(world, friends, data_dir):
    zed, ben = world.member("Zedekiah"), friends[1]
    other = Server(world.env, "Other")
    await other.member("Zedekiah", zed.actor.user).state_taste(avoids=["PORK"])
    await zed.do("me link", yelp="Zz" * 11)
    await zed.do("rate", restaurant="Saffron Court", stars=4, note="An unmistakable note")
    await zed.press(await zed.dinner(), "Vote")
    await zed.do("weekly start", who=ben.mention, when="sun 7")
    open_vote = await zed.dinner(ben)

    held = json.loads(await (await zed.do("me export")).message.attachments[0].read())
    assert held["servers"][str(other.guild.id)]["foods_avoided"] == ["pork"]
    assert held["servers"][str(world.guild.id)]["ratings"][0]["note"] == "An unmistakable note"
    assert (len(held["dinners"]), len(held["weekly_dinners"])) == (2, 1)

    await zed.press(await zed.do("me forget"), "Forget me")
    on_disk = b"".join(path.read_bytes() for path in data_dir.glob("state.sqlite*"))
    assert not any(trace in on_disk for trace in (b"Zedekiah", b"unmistakable", b"ZzZzZz"))
    with closing(sqlite3.connect(data_dir / "state.sqlite")) as database:
        [marker] = [line for line in database.iterdump() if str(zed.id) in line]
    assert "opt_outs" in marker
    assert "opted out" in (await world.admin.do("admin link", member=zed, yelp=FRIENDS["Ana"])).text
    await ben.press(open_vote, "Vote")
    assert "Dinner for Ben\n" in open_vote.text


async def test_a_server_s_data_goes_thirty_days_after_the_bot_leaves(world, friends):
    async def links_after(days, servers):
        world.now += timedelta(days=days)
        await privacy.tidy(world.context, servers)
        return len(await world.context.db.run("SELECT 1 FROM profiles"))

    assert await links_after(0, []) == await links_after(29, [world.guild.id]) == 5
    assert await links_after(2, []) == await links_after(29, []) == 5
    assert await links_after(2, []) == 0


async def test_nobody_can_look_up_one_other_person(world, friends):
    ana, ben, chi, *_ = friends
    await chi.state_taste(likes=["Indian"], needs=["vegan", "kosher"])
    general = described(await ana.do("dinner", who=f"{ben.mention} not me", cuisine="indian"))
    for card in (
        await ana.do("dinner", who=f"{chi.mention} not me", cuisine="indian"),
        await chi.do("dinner", who="@here", cuisine="indian"),
    ):
        assert not FIGURES.search(card.text)
        assert described(card).items() & general.items()

    tables = [await ana.do("menu", restaurant="Saffron Court", who=other.mention) for other in (ben, chi)]
    assert tables[0].text == tables[1].text


async def test_a_dead_end_does_not_point_at_whoever_joined(tmp_path):
    async with running(tmp_path) as world:
        ana, ben = world.member("Ana"), world.member("Ben")
        await ana.do("place add", name="Upstairs", step_free="no")
        await ben.state_taste(needs=["step-free"])
        assert "diet or access needs" in (await ben.dinner()).text
        card = await ana.dinner()
        await ben.press(card, "Join")
        assert "ruled out by the diners' own limits" in card.text
