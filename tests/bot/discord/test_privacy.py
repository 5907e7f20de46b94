"""What a member can see of their own data, and take back."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from bot.services.members import privacy
from storage.sources.demo_town import FRIENDS
from tests.bot.discord.panels import people_on
from tests.evenings import all_in, decision, exported, past_outings, pinged, start_regular
from tests.harness import Server, controls, running, text_of
from tests.towns import in_town, install, place


async def test_a_member_who_removes_a_link_must_consent_to_the_next(world, friends):
    ana = friends[0]
    assert "by an admin" in (await ana.do("me")).text
    await ana.in_me("Unlink")
    assert "opted out" in (await world.admin.do("admin link", member=ana, yelp=FRIENDS["Ana"])).text
    assert "Linked." in (await ana.in_me("Link", text=FRIENDS["Ana"])).text
    assert "linked themselves" in (await world.admin.do("admin link", member=ana, yelp=FRIENDS["Ben"])).text
    assert FRIENDS["Ana"] not in (await world.admin.do("admin links")).text


async def test_export_has_everything_and_forget_leaves_only_the_marker(world, friends, data_dir):
    zed, ben = world.member("Zedekiah"), friends[1]
    other = Server(world.env, "Other")
    await other.member("Zedekiah", zed.actor.user).state_taste(avoids=["PORK"])
    await zed.in_me("Link", text="Zz" * 11)
    await zed.do("rate", restaurant="Saffron Court", stars=4, note="An unmistakable note")
    await zed.press(await zed.dinner(), "Vote")
    await start_regular(zed, ben.mention, "sun 7")
    open_vote = await zed.dinner(ben)

    held = json.loads(await exported(zed))
    assert held["servers"][str(other.guild.id)]["foods_avoided"] == ["pork"]
    assert held["servers"][str(world.guild.id)]["notes"][0]["note"] == "An unmistakable note"
    assert (len(held["dinners"]), len(held["weekly_dinners"])) == (2, 1)

    await zed.forget()
    on_disk = b"".join(path.read_bytes() for path in data_dir.glob("state.sqlite*"))
    assert not any(trace in on_disk for trace in (b"Zedekiah", b"unmistakable", b"ZzZzZz"))
    with closing(sqlite3.connect(data_dir / "state.sqlite")) as database:
        [marker] = [line for line in database.iterdump() if str(zed.id) in line]
    assert "opt_outs" in marker
    assert "opted out" in (await world.admin.do("admin link", member=zed, yelp=FRIENDS["Ana"])).text
    await ben.press(open_vote, "Vote")
    assert "Decided" in open_vote.text


async def test_a_server_s_data_goes_thirty_days_after_the_bot_leaves(world, friends):
    async def links_after(days, servers):
        world.now += timedelta(days=days)
        await privacy.tidy(world.context, servers)
        return len(await world.context.db.run("SELECT 1 FROM profiles"))

    assert await links_after(0, []) == await links_after(29, [world.guild.id]) == 5
    assert await links_after(2, []) == await links_after(29, []) == 5
    assert await links_after(2, []) == 0


async def test_an_export_names_places_and_foods(world, friends):
    ana, ben, *_ = friends
    await ana.press(await ana.state_taste(avoids=["PORK", "PEANUTS"]), "Can't say")
    await ana.do("rate", restaurant="Saffron Court", stars=4)
    await ana.veto("Nine Paper Cranes")
    card = await ana.dinner(ben)
    await ana.press(card, "Vote")

    text = await exported(ana)
    held = json.loads(text)
    own = held["servers"][str(world.guild.id)]
    assert (own["name"], own["foods_avoided"]) == ("Friends", ["pork", "peanuts"])
    assert [one["name"] for one in own["ratings"] + own["vetoes"]] == ["Saffron Court", "Nine Paper Cranes"]
    assert held["dinners"][0]["seat"]["vote"]["name"] == card.picks[0]
    assert text.count("yelp:") == len(re.findall(r'"place": "yelp:\S+",\s+"name": "', text)) > 5


async def test_a_typed_spot_is_exported_and_erased_with_its_host(tmp_path):
    install(tmp_path, "town", [place(f"Cafe {n}", lat=60.17 + n / 1000, lon=24.94) for n in range(12)])
    async with running(tmp_path) as world:
        await world.admin.do("admin setup", area="town")
        ana, ben = world.member("Ana"), world.member("Ben")
        await ana.press(await ana.dinner(ben, near="60.171234,24.951234"), "Decide now")
        open_vote = await ana.dinner(ben, near="60.171234,24.951234", when="sat")
        await start_regular(ana, ben.mention, "sun 7", near="60.175678,24.955678")
        own = await exported(ana)
        assert "60.171234" in own
        assert "60.175678" in own
        await ana.press(await ana.dinner(ben, near="60.171234,24.951234", when="fri"), "Can't come")
        assert "60.17" not in await exported(ben)

        await ana.forget()
        on_disk = b"".join(path.read_bytes() for path in tmp_path.glob("state.sqlite*"))
        assert not re.search(rb"24\.95(1234|5678)", on_disk)
        await world.wait(minutes=1)
        assert "24.95" not in open_vote.text
        await world.wait(days=3, hours=20)
        [weekly] = world.posted("Sun 11 Jan")
        assert "24.95" not in text_of(weekly)


async def test_a_member_who_leaves_is_not_seated_again_and_is_erased_after_thirty_days(world):
    ana, ben, zed, yan = map(world.member, ("Ana", "Ben", "Zed", "Yan"))
    other = Server(world.env, "Other")
    await other.member("Zed", zed.actor.user).state_taste(avoids=["EGG"])
    for person in (zed, yan):
        await person.state_taste(avoids=["PORK"])
    await ana.press(await all_in(await ana.dinner(ben, zed, yan), zed, yan), "Decide now")
    for person in (zed, yan):
        world.guild.remove_member(person.actor)
    assert people_on(await ana.do("dinner", who="again")) == "In: Ana · Waiting for Ben"

    async def profiles_after(days):
        await world.restart(days=days)
        return set(await world.context.db.run("SELECT server, member FROM profiles"))

    elsewhere, came_back = (other.guild.id, zed.id), (world.guild.id, yan.id)
    assert await profiles_after(1) == await profiles_after(29) == {elsewhere, came_back, (world.guild.id, zed.id)}
    world.member("Yan", yan.actor.user)
    assert await profiles_after(1) == {elsewhere, came_back}
    history = await past_outings(ana)
    assert "Yan" in history
    assert "Zed" not in history


@pytest.mark.parametrize("is_host", [False, True])
async def test_a_diner_who_is_forgotten_after_the_decision_leaves_it_and_the_rest_are_told(tmp_path, is_host):
    async with in_town(tmp_path, [place(f"Cafe {n}", lat=60.17 + n / 1000, lon=24.94) for n in range(6)]) as world:
        ana, ben, zed = map(world.member, ("Ana", "Ben", "Zed"))
        await zed.state_taste(share=True, needs=["kosher"])
        host, *others = (zed, ana, ben) if is_host else (ana, ben, zed)
        card = await host.dinner(*others, when="sat 7pm", near="60.171234,24.951234")
        await zed.press(await all_in(card, ana, ben), "Vote")
        await ana.press(card, "Decide now")
        await zed.press(decision(world), "Bring a guest")
        await ben.press(decision(world), "I've booked")

        def shown():
            return card.text + text_of(decision(world))

        traces = ["Zed", zed.mention, "guest", "kosher", *(["spot"] if is_host else [])]
        assert all(trace in shown() for trace in traces)
        await zed.forget()
        await world.wait()
        assert not [trace for trace in traces if trace in shown()]
        assert "**Table for 2** · ⚠ booked for 4" in shown()
        assert pinged(*world.posted("booked for 4, and you are now 2")) == {ana.id, ben.id}
        assert controls((await ana.press(decision(world), "More…")).message, "Change time")
