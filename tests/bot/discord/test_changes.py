"""The world moves while votes are open and weekly dinners stand."""

import json
from datetime import timedelta

from bot.services.dinners import lifecycle
from bot.services.members import exports
from storage.sources.demo_town import FRIENDS
from tests.bot.discord.panels import people_on
from tests.evenings import all_in, cards, decision, in_regular, past_outings, pinged, start_regular
from tests.harness import controls, running, text_of
from tests.towns import install, place

KITCHENS = ("Thai", "Steakhouses", "Sushi Bars", "Italian", "Mexican", "Indian")


def town(lat=60.0, but=""):
    return [place(f"{kitchen} {lat:.0f}", kitchen, lat=lat, lon=25.0) for kitchen in KITCHENS if kitchen not in but]


async def move_to(world, data_dir, name, places):
    install(data_dir, name, places)
    await world.admin.do("admin setup", area=name, timezone="UTC")


async def test_neither_a_look_alone_nor_another_teams_lunch_calls_a_dinner_off(world, friends):
    ana, ben, chi, dev, eve = friends
    started = [
        await ana.do("dinner", who=f"{one.mention} {two.mention} not me") for one, two in ((ben, chi), (dev, eve))
    ]
    for card, person in zip(started, (ben, dev), strict=True):
        await all_in(card, person)
    started += [await ana.dinner(ben, when="thu"), await eve.dinner(when="fri", guests=3)]
    await ana.dinner(when="thu")
    await world.wait(hours=8)
    await world.wait(hours=17)
    assert all("Decided" in card.text for card in started)


async def test_a_weekly_dinner_follows_the_server_to_a_new_town(world, friends, data_dir):
    ana, ben, *_ = friends
    await move_to(world, data_dir, "north", town(60))
    await ana.add_place("Mummola", cuisine="thai", position="60,25")
    await ana.do("rate", restaurant="Mummola", stars=5)
    await start_regular(ana, ben.mention, "thu 7pm", within="3")
    await move_to(world, data_dir, "south", town(42))
    await world.wait(hours=26)
    [card] = map(text_of, cards(world))
    assert card.count(" 42**") == 3
    assert "Mummola" not in (await ana.dinner()).picks


async def test_a_weekly_dinner_goes_on_without_those_who_left_it_or_the_server(world, friends):
    ana, ben, chi, dev, _ = friends
    await start_regular(ana, f"{ben.mention} {chi.mention} {dev.mention}", "thu 7pm")
    assert "Every Thu" not in (await in_regular(ben, "Every Thu at 19:00", "Leave for good")).text
    world.guild.remove_member(chi.actor)
    await world.wait(hours=30)
    assert people_on(*cards(world)) == "Waiting for Ana and Dev"
    world.guild.remove_member(ana.actor)
    for days in (1, 6):
        await world.wait(days=days)
    assert controls((await dev.press(cards(world)[-1], "More…")).message, "Call off")


async def test_whoever_starts_a_regular_hears_that_the_time_zone_is_not_known(tmp_path):
    async with running(tmp_path) as world:
        await world.admin.add_place("Roma")
        assert "UTC" in (await start_regular(world.admin, "me", "fri 7pm")).text


async def test_open_and_weekly_dinners_follow_the_time_zone_once_it_is_known(tmp_path):
    async with running(tmp_path) as world:
        ana, ben = world.member("Ana"), world.member("Ben")
        await ana.add_place("Roma")
        await start_regular(ana, ben.mention, "fri 7pm")
        card = await ana.dinner(ben, when="sat 7pm")
        await world.wait(minutes=1)
        assert "UTC" in card.text
        await ana.add_place("Siam", position="-33.87,151.21")
        await world.wait(minutes=1)
        assert "UTC" not in card.text
        assert (await world.saved(card)).meal_at.isoformat() == "2026-01-10T19:00:00+11:00"
        await world.wait(hours=38)
        assert world.posted("Fri 9 Jan, 19:00")


async def test_a_meal_that_is_moved_while_its_area_is_being_rebuilt_keeps_its_time_zone(world, friends, data_dir):
    ana, ben, *_ = friends
    card = await ana.dinner(ben, when="fri 7pm")
    saved = await world.saved(card)
    await ana.press(card, "Decide now")
    question = await ana.fill(decision(world), "Change time", text="8pm")
    (data_dir / "areas/demo/model.npz").unlink()
    world.context.areas.unload_idle(world.now + timedelta(days=1))
    await ana.press(question, "Yes")
    assert (await lifecycle.fetch(world.context, saved.server, saved.id)).meal_at == saved.meal_at + timedelta(hours=1)


async def test_votes_for_a_place_that_has_gone_reopen_the_vote(world, friends, data_dir):
    ana, ben, *_ = friends
    await move_to(world, data_dir, "north", town())
    card = await ana.dinner(ben)
    await ana.press(card, "Vote", 1)
    install(data_dir, "north", town(but=card.picks[1]))
    await ben.press(card, "Vote", 1)
    assert pinged(*world.posted("Please vote")) == {ana.id, ben.id}
    assert "0 of 2 voted" in card.text


async def test_a_winner_that_has_gone_can_still_be_rated(world, friends, data_dir):
    ana, ben, *_ = friends
    await move_to(world, data_dir, "north", town())
    card = await ana.dinner(ben)
    winner = card.picks[0]
    await ana.press(card, "Decide now")
    assert "planned" in (await past_outings(ana))
    install(data_dir, "north", town(but=winner))
    assert "no longer" in (await ana.press(world.posted(f"## {winner}")[0], "For me")).text
    await world.wait(hours=12)
    assert f"1★ for **{winner}**" in (await ana.press(*world.posted("How was"), "1★")).text
    assert "planned" not in (await past_outings(ana))
    install(data_dir, "north", town())
    assert winner not in (await ana.dinner(cuisine=winner.removesuffix(" 60"))).picks


async def test_an_old_panel_cannot_cancel_behind_the_decision(world, friends):
    ana, ben, *_ = friends
    card = await ana.dinner(ben)
    panel = await ana.press(card, "More…")
    await ben.press(card, "Decide now")
    await ana.press(panel, "Call off")
    assert "Decided" in card.text


async def test_a_vote_closes_without_the_diner_who_asked_to_be_forgotten(world, friends):
    ana, ben, chi, *_ = friends
    card = await ana.dinner(ben, chi)
    for voter in (ana, ben):
        await voter.press(card, "Vote")
    await chi.forget()
    await world.wait(minutes=1)
    assert "Decided" in card.text
    assert "Chi" not in card.text


async def test_an_export_holds_no_clue_to_the_other_diners_happiness(world, friends):
    ana, ben, *_ = friends
    await ana.press(await ana.dinner(ben), "Decide now")
    [dinner] = json.loads(await exports.export(world.context, ana.id, {}))["dinners"]
    assert dinner["seat"].keys() == {
        "name",
        "status",
        "guests",
        "can_make",
        "order",
        "vote",
        "voted_among",
        "happiness",
    }


async def test_a_link_takes_effect_when_its_area_is_imported_later(data_dir, tmp_path):
    demo = (data_dir / "areas/demo").rename(tmp_path / "not yet")
    async with running(data_dir) as world:
        await move_to(world, data_dir, "north", [place(f"{one} {n}", one) for one in KITCHENS for n in range(12)])
        chi = world.member("Chi")
        await world.admin.do("admin link", member=chi, yelp=FRIENDS["Chi"])
        assert not (await chi.dinner()).picks[0].startswith("Sushi")
        demo.rename(data_dir / "areas/demo")
        await world.restart(hours=1)
        assert (await chi.dinner()).picks[0].startswith("Sushi")
