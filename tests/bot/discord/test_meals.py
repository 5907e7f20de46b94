"""The meals that people arrange: who is in, a named place, one's own ballot, regulars and meet-ups."""

import asyncio
from contextlib import asynccontextmanager
from datetime import datetime
from functools import partial

import pytest
from icalendar import Calendar

from bot.services.dinners import lifecycle
from core.dinner.model import Participant
from core.dinner.party import join
from tests.bot.discord.panels import heading_of, people_on
from tests.evenings import (
    all_in,
    call_off,
    cards,
    decision,
    decisions,
    direct_messages,
    in_regular,
    past_outings,
    pinged,
    start_regular,
)
from tests.harness import controls, running, text_of
from tests.stories import until
from tests.towns import in_town, install, place

NAMES = ("Alder Inn", "Birch Hall", "Cedar Rooms", "Damson Yard", "Elmwood", "Firefly Lodge", "Gorse Hill")
TOWN = [place(name) for name in NAMES]


@pytest.fixture
async def town(tmp_path):
    install(tmp_path, "town", TOWN)
    return tmp_path


@asynccontextmanager
async def friends_in(data_dir):
    async with running(data_dir) as world:
        await world.admin.do("admin setup", area="town")
        yield world, *map(world.member, ("Ana", "Ben", "Chi", "Dev"))


async def test_only_those_who_are_in_are_counted_reminded_and_remembered(town):
    async with friends_in(town) as (world, ana, ben, chi, dev):
        card = await ana.dinner(ben, chi, dev, when="tomorrow 7pm")
        await ben.press(card, "Vote")
        await chi.press(card, "Can't come")
        assert people_on(card) == "In: Ana and Ben · Waiting for Dev"
        await world.wait(hours=24)
        assert "**Table for 2** so far" in text_of(decision(world))
        await world.wait(hours=2)
        assert pinged(*world.posted("see you at")) == {ana.id, ben.id}
        await world.wait(hours=3)
        assert "-# Ana and Ben\n" in await past_outings(ana)
        await dev.press(*world.posted("How was"), "4★")
        assert "-# Ana, Ben and Dev\n" in await past_outings(ana)
        assert not any(map(direct_messages, (ana, ben, chi, dev)))


@pytest.mark.parametrize("said", ["let's go to Birch Hall", "at Birch Hall", "Birch Hall"])
async def test_a_named_place_is_a_plan_that_takes_one_press_each(town, said):
    async with friends_in(town) as (world, ana, ben, chi, _):
        await ana.do("dinner", who=f"{ben.mention} {chi.mention} fri 7pm {said}")
        assert not cards(world)
        assert pinged(*world.posted("Are you in?")) == {ben.id, chi.id}
        await all_in(decision(world), ben, chi)
        assert "## Birch Hall" in text_of(decision(world)) and "**Table for 3**\n" in text_of(decision(world))
        [entry] = Calendar.from_ical(await decision(world).attachments[0].read()).events
        [event] = await world.bot.guilds[0].fetch_scheduled_events()
        assert entry.summary == event.name == "Dinner at Birch Hall"
        await world.wait(days=3)
        assert world.posted("How was Birch Hall")

        await ben.do("dinner", who=f"{ana.mention} same as last time")
        assert "## Birch Hall" in text_of(max(decisions(world), key=lambda one: one.id))


async def test_whoever_a_named_place_does_not_suit_is_told_in_private(town):
    async with friends_in(town) as (world, ana, ben, chi, dev):
        await ben.veto("Birch Hall")
        await chi.state_taste(needs=["step-free"])
        await ana.do("dinner", who=f"{ben.mention} {chi.mention} {dev.mention} let's go to Birch Hall")
        assert len(direct_messages(ben, "Not for you")) == len(direct_messages(chi, "step-free")) == 1
        assert not direct_messages(dev) and not world.posted("⚠")


async def test_named_places_are_the_ballot_until_more_picks_are_asked_for(town):
    async with friends_in(town) as (_, ana, ben, *_):
        card = await ana.do("dinner", who=f"{ben.mention} Birch Hall or Elmwood or Gorse Hill")
        assert card.picks == ["Birch Hall", "Elmwood", "Gorse Hill"]
        await ana.press(card, "More picks")
        assert len(card.picks) == 6 and {"Birch Hall", "Elmwood", "Gorse Hill"} < {*card.picks}


async def test_a_monthly_regular_opens_days_ahead(town):
    async with friends_in(town) as (world, ana, ben, *_):
        plans = await ana.do("dinner", who=f"{ben.mention} first friday of the month 8pm")
        assert "Next on Fri 6 Feb" in plans.text
        for month in (2, 3):
            await until(world, datetime(2026, month, 1).date(), 19)
            await world.wait()
        assert [*map(heading_of, cards(world))] == ["Fri 6 Feb, 20:00", "Fri 6 Mar, 20:00"]


async def test_a_regular_that_nobody_answers_pauses_and_says_so_once(town):
    async with friends_in(town) as (world, ana, ben, *_):
        await start_regular(ana, ben.mention, "wed 8pm")
        for _ in range(5):
            for hours in (0, 4, 7 * 24 - 4):
                await world.wait(hours=hours)
        assert len(cards(world)) == 3 and not decisions(world)
        assert pinged(*world.posted("paused")) == {ana.id}
        await in_regular(ben, "Every Wed at 20:00", "Resume")
        await world.wait(days=7)
        assert controls(cards(world)[-1], "Vote")


async def test_a_regular_that_everybody_declines_does_not_pause(town):
    async with friends_in(town) as (world, ana, *_):
        await start_regular(ana, "me", "wed 8pm")
        for days in (0, 7, 7):
            await world.wait(days=days)
            await ana.press(cards(world)[-1], "Can't come")
        assert "Paused" not in (await ana.do("plans")).text


async def test_a_meet_up_has_seats_a_waiting_list_and_a_thread(town):
    async with friends_in(town) as (world, ana, ben, chi, dev):
        await ana.do("dinner", who="@here sat 7pm at Elmwood, 2 seats", title="Book club")
        [thread] = world.bot.guilds[0].threads
        assert thread.name == "Book club, Sat 10 Jan, 19:00"
        await all_in(decision(world), ben, chi)
        assert "number 2 on the waiting list" in (await dev.press(decision(world), "I'm in")).text
        assert people_on(decision(world)) == "In: Ana and Ben · 2 of 2 seats · Waiting list: Chi and Dev"
        assert "no seat left" in (await ben.press(decision(world), "Bring a guest")).text
        assert not controls((await ben.press(decision(world), "More…")).message, "Change time")
        for label in ("More…", "I paid"):
            assert "no seat yet" in (await dev.press(decision(world), label)).text

        await ben.press(decision(world), "Can't come")
        assert pinged(*world.posted("a seat has come free")) == {chi.id}
        await ana.fill(decision(world), "Seats", text="5")
        assert people_on(decision(world)) == "In: Ana, Chi and Dev · 3 of 5 seats"

        poll = await ana.do("dinner", who="@here fri or sun 7pm, 2 seats")
        await ben.choose(poll, "Fri 9 Jan, 19:00")
        assert "number 1 on the waiting list" in (await chi.choose(poll, "Fri 9 Jan, 19:00")).text
        await call_off(ana, poll)
        assert pinged(*world.posted("is called off")) == {ben.id, chi.id}
        assert people_on(await ana.do("dinner", who="again")) == "In: Ana · Waiting for Ben"


async def test_the_invited_hear_when_the_last_diner_out_calls_a_meal_off(town):
    async with friends_in(town) as (world, ana, ben, *_):
        await ana.press(card := await ana.dinner(ben), "Vote 1")
        await ana.press(card, "Decide now")
        await ana.press(decision(world), "Can't come")
        assert pinged(*world.posted("is called off")) == {ben.id}


async def test_of_several_who_take_the_last_seat_at_once_one_gets_it(town):
    async with friends_in(town) as (world, ana, *others):
        dinner = await world.saved(await ana.do("dinner", who="@here sat 7pm, 2 seats"))
        joins = (partial(join, joining=Participant(one.id, ""), now=world.now) for one in others)
        await asyncio.gather(*(lifecycle.apply(world.context, dinner.server, dinner.id, one) for one in joins))
        party = (await lifecycle.fetch(world.context, dinner.server, dinner.id)).party
        assert [one.status for one in party.participants] == ["in", "in", "waitlisted", "waitlisted"]


@pytest.mark.parametrize(("guests", "books", "reminders"), [(5, False, 1), (5, True, 0), (4, False, 0)])
async def test_the_host_of_a_big_table_is_reminded_once_to_book(town, guests, books, reminders):
    async with friends_in(town) as (world, ana, *_):
        await ana.do("dinner", who=f"me +{guests} 17 jan 7pm at Elmwood")
        if books:
            await ana.press(decision(world), "I've booked")
        for _ in range(20):
            await world.wait(hours=12)
        assert [*map(pinged, world.posted("time to book"))] == [{ana.id}] * reminders


async def test_whoever_lost_last_has_a_place_on_the_card_and_breaks_a_tie(town):
    async with friends_in(town) as (world, ana, ben, chi, _):
        card = await ana.dinner(ben, chi)
        lost = card.picks[2]
        for person, number in ((ana, 0), (ben, 2), (chi, 0)):
            await person.press(card, "Vote", number)
        await world.wait(days=7)
        card = await ana.dinner(ben)
        assert "Ben's turn: their last choice lost" in card.text
        theirs = card.picks.index(lost)
        await ana.press(card, "Vote", int(not theirs))
        await ben.press(card, "Vote", theirs)
        assert world.posted(f"## {lost}\n*A tie at 1 vote each, and it was Ben's turn")


async def test_an_open_card_follows_a_meal_at_one_of_its_picks(town):
    async with friends_in(town) as (world, ana, ben, *_):
        friday = await ana.dinner(ben, when="fri 7pm")
        first = friday.picks[0]
        await ana.do("dinner", who=f"{ben.mention} tonight at {first}")
        await world.wait()
        assert first not in friday.picks


async def test_saying_that_one_could_eat_at_a_saved_place_counts_for_oneself_alone(town):
    async with friends_in(town) as (_, ana, ben, *_):
        await ben.state_taste(needs=["gluten-free"])
        assert "Could you eat" not in (await ana.save("Elmwood")).text
        asked = await ben.save("Gorse Hill")
        assert "Could you eat" not in (await ben.press(asked, "Yes")).text
        card = await ben.dinner()
        assert card.picks[0] == "Gorse Hill"
        assert "Not confirmed" not in (await ben.press(card, "For me")).text.split("**")[2]
        assert "luten" not in (await ana.do("place", restaurant="Gorse Hill")).text


async def test_late_and_early_meals_start_with_what_is_known_to_be_open(tmp_path):
    known = [place("Night Owl", hours="22:00-04:00"), place("Lark", "Breakfast & Brunch", hours="08:00-14:00")]
    async with in_town(tmp_path, [*TOWN, *known]) as world:
        ana = world.member("Ana")
        await ana.save("Elmwood")
        late, brunch = [await ana.dinner(when=when) for when in ("fri 1am", "sunday brunch")]
        assert (late.picks[0], brunch.picks[0]) == ("Night Owl", "Lark")
        assert late.text.startswith("### A late bite") and brunch.text.startswith("### Brunch")


async def test_a_pick_that_comes_back_wins_for_the_true_reason(town):
    async with friends_in(town) as (world, ana, *_):
        card = await ana.dinner()
        first = card.picks[0]
        for _ in range(2):
            await ana.press(card, "More picks")
        await ana.fill(card, "Suggest a place", text=first)
        await ana.press(card, "Vote", card.picks.index(first))
        assert world.posted(f"## {first}\n*Won with 1 of 1 vote")


async def test_suggesting_the_first_pick_leaves_it_first(town):
    async with friends_in(town) as (_, ana, ben, *_):
        card = await ana.dinner(ben)
        before = card.picks
        await ben.fill(card, "Suggest a place", text=before[0])
        assert card.picks == before


async def test_when_the_host_drops_out_their_guests_go_and_another_diner_changes_the_plan(town):
    async with friends_in(town) as (world, ana, ben, chi, _):
        await ana.do("dinner", who=f"{ben.mention} {chi.mention} +2 at Elmwood")
        await ana.press(await all_in(decision(world), chi), "Can't come")
        assert people_on(decision(world)) == "In: Chi · Waiting for Ben"
        await chi.fill(await chi.press(decision(world), "It's full"), "Name another place", text="gorse hill")
        assert "## Gorse Hill" in text_of(decision(world))


async def test_someone_who_joined_by_themselves_cannot_close_or_move_the_vote(town):
    async with friends_in(town) as (_, ana, ben, chi, _):
        card = await all_in(await ana.dinner(ben), chi)
        offered = {one: buttons_on(await one.press(card, "More…")) for one in (ben, chi)}
        assert offered[ben] - offered[chi] == {"Decide now", "More picks", "Change time"}


def buttons_on(panel):
    return {one["label"] for one in controls(panel.message)}


async def test_saying_that_nobody_went_can_be_undone(town):
    async with friends_in(town) as (world, ana, ben, chi, _):
        await all_in((await ana.do("dinner", who=f"{ben.mention} at Elmwood")).message, ben)
        await world.wait(hours=6)
        assert "Whoever paid can add you" in (await chi.press(*world.posted("How was"), "I paid")).text
        await ben.press(*world.posted("How was"), "We didn't go")
        assert "Elmwood" not in await past_outings(ana)
        await ana.press(*world.posted("none of you went"), "We did go")
        assert "Elmwood" in await past_outings(ana) and world.posted("How was Elmwood")

        await ben.press(await ben.fill(*world.posted("How was"), "Somewhere else", text="Noodle Cart"), "Add “")
        assert "Noodle Cart" in await past_outings(ana) and world.posted("How was Noodle Cart")


@pytest.mark.parametrize(
    ("said", "heading"),
    [
        ("me fri 15-20 a head", "Fri 9 Jan, 19:00 · up to 20 a head"),
        ("me fri 6-8 of us", "Fri 9 Jan, 19:00"),
        ("me deliveroo to mine", "Wed 7 Jan, 19:00 · delivery"),
        *((said, None) for said in ("@here sat, max 12", "me takeaway or eat out", "me just eat friday")),
        *((said, None) for said in ("me something like Elmwood", "me Elmwood fri or Birch Hall sat")),
    ],
)
async def test_a_range_is_no_time_and_words_with_two_meanings_get_a_preview(town, said, heading):
    async with friends_in(town) as (_, ana, *_):
        card = await ana.do("dinner", who=said)
        assert (None if card.private else heading_of(card)) == heading
