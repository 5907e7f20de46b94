"""When a dinner changes under its diners, they hear of it, and nothing that they gave is left in the wrong place."""

import pytest

from storage.state.members import load_ratings
from tests.harness import text_of
from tests.towns import install, place

KITCHENS = ("Thai", "Barbeque", "Sushi Bars", "Italian", "Mexican", "Indian")


@pytest.fixture
async def town(world, data_dir):
    """Six places of which nothing is known but the cuisine, and three members."""
    install(data_dir, "town", [place(f"{kitchen} House", kitchen) for kitchen in KITCHENS])
    await world.admin.do("admin setup", area="town", timezone="UTC")
    return world, *map(world.member, ("Ana", "Ben", "Chi"))


def direct_messages(person):
    return [text_of(message) for message in person.actor.user.dm_channel.history()]


async def move(person, card, when):
    question = await person.submit(await person.press(await person.press(card, "More…"), "Change time"), text=when)
    await person.press(question, "Yes")


@pytest.mark.parametrize("cause", ["veto", "join", "closure", "new time"])
async def test_whoever_loses_a_vote_is_asked_again_and_has_time(town, cause):
    world, ana, ben, chi = town
    card = await ana.dinner(ben, when="7pm")
    chosen = card.picks[1]
    await ben.press(card, "Vote", 1)
    if cause == "new time":
        await ana.do("place edit", restaurant=chosen, hours="daily 17-20:30")
    await world.wait(minutes=119)
    if cause == "veto":
        await ana.choose(await ana.press(card, "Veto"), chosen)
    elif cause == "join":
        await chi.do("place veto", restaurant=chosen)
        await chi.press(card, "Join")
    elif cause == "closure":
        await chi.do("place close", restaurant=chosen)
    else:
        await move(ana, card, "9pm")
    await world.wait(minutes=5)

    [ping], [asked] = world.posted("vote again"), direct_messages(ben)
    assert "vote again" in asked
    assert not direct_messages(ana)
    assert ping.content.startswith(f"{ana.mention} {ben.mention}")
    assert ping.interaction_metadata is None
    winner = card.picks[2]
    await ben.press(card, "Vote", 2)
    await world.wait(hours=2)
    assert f"Decided: **{winner}**" in card.text


async def test_a_voted_pick_that_still_fits_outlasts_a_join_a_new_time_and_a_leave(town):
    world, ana, ben, chi = town
    card = await ana.dinner(ben, when="7pm")
    await ana.press(await ana.press(card, "More…"), "More picks")
    chosen = card.picks[5]
    await ben.press(card, "Vote", 5)
    install(world.settings.folder.root, "town", [place(f"{k} {n}", k) for k in KITCHENS for n in ("House", "Hut")])
    await chi.state_taste(dislikes=[chosen.removesuffix(" House")])
    await chi.press(card, "Join")
    await move(ana, card, "8pm")
    await ana.press(await ana.press(card, "More…"), "Leave")
    assert chosen in card.picks
    assert "1 of 2 voted" in card.text
    assert not direct_messages(ben)


async def test_a_new_time_is_confirmed_and_the_others_are_told(town):
    world, ana, ben, _ = town
    card = await ana.dinner(ben, when="7pm")
    question = await ben.submit(await ben.press(await ben.press(card, "More…"), "Change time"), text="fri 8pm")
    assert question.private
    assert "Fri 9 Jan, 20:00" in question.text
    assert "Wed 7 Jan, 19:00" in card.text
    await ben.press(question, "Yes")
    [notice] = world.posted("new time")
    assert (ana.mention in notice.content, ben.mention in notice.content) == (True, False)
    assert "Fri 9 Jan, 20:00" in notice.content
    assert "Fri 9 Jan, 20:00" in card.text


async def test_calling_off_is_confirmed_and_the_others_are_told(town):
    world, ana, ben, _ = town
    card = await ana.dinner(ben, when="7pm")
    winner = card.picks[0]
    await ana.press(card, "Decide now")
    question = await ana.press(*world.posted(f"## {winner}"), "Call off")
    assert question.private
    assert winner in (await ben.do("history")).text
    await ana.press(question, "Yes")
    [notice] = world.posted("is called off")
    assert ben.mention in notice.content
    assert not world.posted(f"## {winner}")


async def test_a_meal_that_has_begun_cannot_be_called_off(town):
    world, ana, ben, _ = town
    card = await ana.dinner(ben, when="7pm")
    winner = card.picks[0]
    await ana.press(card, "Decide now")
    [decision] = world.posted(f"## {winner}")
    question = await ana.press(decision, "Call off")
    await world.wait(hours=3, minutes=30)
    assert "has begun" in (await ana.press(decision, "Call off")).text
    assert "has begun" in (await ana.press(question, "Yes")).text
    assert winner in (await ben.do("history")).text


@pytest.mark.parametrize("how", ["stopped", "left by all"])
async def test_a_weekly_that_ends_takes_its_open_vote_along(town, how):
    world, ana, ben, _ = town
    await ana.do("weekly start", who=ben.mention, when="wed 8pm")
    await world.wait(minutes=1)
    if how == "stopped":
        await ana.press(await ana.do("weekly stop"), "Stop")
    else:
        for person in (ben, ana):
            await person.choose(await person.do("weekly stop"), "Wednesdays at 20:00")
    await world.wait(hours=4)
    assert "No outings" in (await ana.do("history")).text
    assert ben.mention in text_of(*world.posted("is called off"))
    assert world.posted("Called off")


async def test_the_same_weekly_started_again_stays_one(town):
    world, ana, ben, chi = town
    await ana.do("weekly start", who=ben.mention, when="wed 8pm")
    assert "already" in (await ana.do("weekly start", who=ben.mention, when="wed 8pm")).text
    assert "already" in (await ben.do("weekly start", who=f"{ana.mention} {chi.mention}", when="wed 8:30pm")).text
    assert "already" not in (await chi.do("weekly start", who=world.admin.mention, when="wed 8pm")).text
    await world.wait(minutes=1)
    [card] = world.posted("Dinner for Ana")

    await ana.press(card, "Decide now")
    await ana.press(await ana.do("weekly stop"), "Stop")
    await ana.do("weekly start", who=ben.mention, when="wed 8pm")
    await world.wait(minutes=1)
    assert len(world.posted("Dinner for Ana")) == 1
    await world.wait(days=7)
    assert len(world.posted("Dinner for Ana")) == 2


async def test_a_meals_ratings_follow_the_outing(town):
    world, ana, ben, chi = town

    async def ratings():
        given = await load_ratings(world.context.db, world.guild.id, [ana.id, ben.id, chi.id])
        return {(one.member, one.place): (one.stars, one.note) for one in given}

    card = await ana.dinner(ben, chi, when="7pm")
    planned, other = (pick.place for pick in (await world.saved(card)).picks[:2])
    await ana.press(card, "Decide now")
    await ben.do("rate", restaurant=planned.name, stars=5, note="Last spring")
    before = await ratings()
    await world.wait(hours=6)
    [prompt] = world.posted("How was")
    for person, stars in ((ana, "4★"), (ben, "1★"), (ben, "2★")):
        await person.press(prompt, stars)

    await chi.submit(await chi.press(prompt, "Somewhere else"), text=other.name)
    assert await ratings() == before | {(ana.id, other.id): (4, ""), (ben.id, other.id): (2, "")}
    await ana.do("rate", restaurant=other.name, stars=3)
    await chi.press(prompt, "We didn't go")
    assert await ratings() == before | {(ana.id, other.id): (3, "")}


@pytest.mark.parametrize("dms", ["open", "closed"])
async def test_whoever_has_an_unconfirmed_need_hears_of_it_alone(town, dms):
    world, ana, ben, _ = town
    await ben.state_taste(needs=["step-free"])
    card = await ana.dinner(ben, when="7pm")
    winner = card.picks[0]
    if dms == "closed":
        world.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    await world.wait(hours=2)
    await world.wait(minutes=5)

    told = direct_messages(ben)
    assert [winner in text and "step-free access" in text for text in told] == [True] * (dms == "open")
    assert not direct_messages(ana)
    assert not world.posted("step-free") + world.posted("⚠")
    assert "step-free access" in (await ben.press(*world.posted(f"## {winner}"), "For me")).text


async def test_the_decision_keeps_the_warning_about_a_need_that_was_shared(town):
    world, ana, ben, _ = town
    await ben.state_taste(needs=["step-free"], share=True)
    card = await ana.dinner(ben, when="7pm")
    winner = card.picks[0]
    await ana.press(card, "Decide now")
    assert "⚠ Not confirmed" in text_of(*world.posted(f"## {winner}"))
