"""When a dinner changes under its diners, they hear of it, and nothing that they gave is left in the wrong place."""

import pytest

from storage.state.members import load_ratings
from tests.evenings import (
    all_in,
    cards,
    decision,
    direct_messages,
    in_regular,
    move,
    past_outings,
    pinged,
    start_regular,
)
from tests.harness import controls, text_of
from tests.towns import install, place

KITCHENS = ("Thai", "Barbeque", "Sushi Bars", "Italian", "Mexican", "Indian")


@pytest.fixture
async def town(world, data_dir):
    """Six places of which nothing is known but the cuisine, and three members."""
    install(data_dir, "town", [place(f"{kitchen} House", kitchen) for kitchen in KITCHENS])
    await world.admin.do("admin setup", area="town", timezone="UTC")
    return world, *map(world.member, ("Ana", "Ben", "Chi"))


@pytest.mark.parametrize("cause", ["veto", "join", "closure", "new time"])
async def test_whoever_loses_a_vote_is_asked_again_and_has_time(town, cause):
    world, ana, ben, chi = town
    card = await ana.dinner(ben, when="7pm")
    chosen = card.picks[1]
    await ben.press(card, "Vote", 1)
    if cause == "new time":
        await ana.edit_place(chosen, hours="daily 17-20:30")
    await world.wait(minutes=119)
    if cause == "veto":
        await ana.choose(await ana.press(card, "Veto"), chosen)
    elif cause == "join":
        await chi.veto(chosen)
        await chi.press(card, "I'm in")
    elif cause == "closure":
        await chi.edit_place(chosen, "Closed for good")
    else:
        await move(ana, card, "9pm")
    await world.wait(minutes=5)

    [ping] = world.posted("Please vote")
    assert not direct_messages(ana) + direct_messages(ben)
    assert ping.content.startswith(f"{ana.mention} {ben.mention}")
    assert ping.interaction_metadata is None
    winner = card.picks[2]
    await ben.press(card, "Vote", 2)
    await world.wait(hours=2)
    assert f"Decided: **{winner}**" in card.text


async def test_a_voted_pick_that_still_fits_outlasts_a_join_a_new_time_and_a_leave(town):
    world, ana, ben, chi = town
    card = await ana.dinner(ben, when="7pm")
    await ana.press(card, "More picks")
    chosen = card.picks[5]
    await ben.press(card, "Vote", 5)
    install(world.settings.folder.root, "town", [place(f"{k} {n}", k) for k in KITCHENS for n in ("House", "Hut")])
    await chi.state_taste(dislikes=[chosen.removesuffix(" House")])
    await chi.press(card, "I'm in")
    await move(ana, card, "8pm")
    await ana.press(card, "Can't come")
    assert chosen in card.picks
    assert "1 of 2 voted" in card.text
    assert not world.posted("Please vote")


async def test_a_new_time_is_confirmed_and_the_others_are_told(town):
    world, ana, ben, _ = town
    card = await ana.dinner(ben, when="7pm")
    question = await ben.submit(await ben.press(card, "Change time"), text="fri 8pm")
    assert question.private
    assert "Fri 9 Jan, 20:00" in question.text
    assert "Wed 7 Jan, 19:00" in card.text
    await ben.press(question, "Yes")
    [notice] = world.posted("new time")
    assert (ana.mention in notice.content, ben.mention in notice.content) == (True, False)
    assert "Fri 9 Jan, 20:00" in notice.content
    assert "Fri 9 Jan, 20:00" in card.text


@pytest.mark.parametrize("is_decided", [False, True])
@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("an hour later", "Fri 9 Jan, 20:00"),
        ("half an hour earlier", "Fri 9 Jan, 18:30"),
        ("15 minutes later", "Fri 9 Jan, 19:15"),
        ("two hours later", "Fri 9 Jan, 21:00"),
    ],
)
async def test_a_new_time_can_be_counted_from_the_old_one(town, is_decided, typed, meant):
    _, ana, ben, _ = town
    card = message = await ana.dinner(ben, when="fri 7pm")
    if is_decided:
        await ana.press(card, "Decide now")
        message = decision(town[0])
    await move(ana, message, typed)
    assert meant in card.text


async def test_a_time_that_cannot_be_taken_is_refused_before_any_confirming(town):
    _, ana, ben, _ = town
    card = await ana.dinner(ben, when="fri 7pm")
    assert "at that time already" in (await ana.fill(card, "Change time", text="fri 19:00")).text


async def test_the_diners_hear_once_that_their_place_has_closed(town):
    world, ana, ben, chi = town
    card = await ana.dinner(ben, when="fri 7pm")
    winner, other, _ = card.picks
    await ana.press(card, "Decide now")
    for name in (winner, other):
        await chi.edit_place(name, "Closed for good")
        await world.wait()
    assert pinged(*world.posted("listed as shut")) == {ana.id, ben.id}
    assert "⚠ Closed for good" in text_of(decision(world))
    choice, _ = controls((await ana.press(decision(world), "It's full")).message)
    assert len(choice["options"]) == 1


async def test_calling_off_is_confirmed_and_the_others_are_told(town):
    world, ana, ben, _ = town
    card = await ana.dinner(ben, when="7pm")
    winner = card.picks[0]
    await ana.press(card, "Decide now")
    question = await ana.press(*world.posted(f"## {winner}"), "Call off")
    assert question.private
    assert winner in (await past_outings(ben))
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
    assert winner in (await past_outings(ben))


@pytest.mark.parametrize("how", ["stopped", "left by all"])
async def test_a_weekly_that_ends_takes_its_open_vote_along(town, how):
    world, ana, ben, _ = town
    await start_regular(ana, ben.mention, "wed 8pm")
    await world.wait(minutes=1)
    await all_in(*cards(world), ben)
    if how == "stopped":
        await in_regular(ana, "Every Wed at 20:00", "Stop")
    else:
        for person in (ben, ana):
            await in_regular(person, "Every Wed at 20:00", "Leave for good")
    await world.wait(hours=4)
    assert "No outings" in (await past_outings(ana))
    assert ben.mention in text_of(*world.posted("is called off"))
    assert world.posted("Called off")


async def test_the_same_weekly_started_again_stays_one(town):
    world, ana, ben, chi = town
    await start_regular(ana, ben.mention, "wed 8pm")
    assert "already" in (await start_regular(ana, ben.mention, "wed 8pm")).text
    assert "already" in (await start_regular(ben, f"{ana.mention} {chi.mention}", "wed 8:30pm")).text
    assert "already" not in (await start_regular(chi, world.admin.mention, "wed 8pm")).text
    await world.wait(minutes=1)
    await ana.press(await all_in(*world.posted("Waiting for Ana and Ben"), ana), "Decide now")
    await in_regular(ana, "Every Wed at 20:00", "Stop")
    await start_regular(ana, ben.mention, "wed 8pm")
    await world.wait(minutes=1)
    assert len(cards(world)) == 2  # One is Chi's.
    await world.wait(days=7)
    await world.wait()
    assert len(cards(world)) == 4


async def test_correcting_an_outing_moves_only_ones_own_rating(town):
    world, ana, ben, chi = town

    async def ratings():
        given = await load_ratings(world.context.db, world.guild.id)
        return {(one.member, one.place): one.stars for one in given}

    card = await ana.dinner(ben, chi, when="7pm")
    planned, other = (pick.place for pick in (await world.saved(card)).picks[:2])
    await ana.press(card, "Decide now")
    await ben.do("rate", restaurant=planned.name, stars=5)
    await world.wait(hours=6)
    [prompt] = world.posted("How was")
    for person, stars in ((ana, "4★"), (ben, "1★"), (ben, "2★"), (chi, "3★")):
        await person.press(prompt, stars)
    others = {(ana.id, planned.id): 4, (ben.id, planned.id): 2}

    await chi.fill(prompt, "Somewhere else", text=other.name)
    assert await ratings() == others | {(chi.id, other.id): 3}
    await chi.press(prompt, "We didn't go")
    assert await ratings() == others

    await ben.fill(prompt, "Somewhere else", text=other.name)
    bens = {(ben.id, planned.id): 5, (ben.id, other.id): 2}
    assert await ratings() == others | bens
    await ana.do("rate", restaurant=planned.name, stars=3)
    await ana.press(prompt, "We didn't go")
    assert await ratings() == bens | {(ana.id, planned.id): 3}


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
