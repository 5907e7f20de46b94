"""The office lunch: a channel's defaults, a named spot, and a weekly on every working day."""

from contextlib import asynccontextmanager
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from storage.state.weeklies import load_weeklies
from tests.bot.discord.panels import heading_of, options_of
from tests.evenings import cards, pinged
from tests.harness import Person, Server, controls, filled_in, parts, picks_on, running
from tests.standins.maps import MapStandIn, node

ZONE = ZoneInfo("Europe/Helsinki")
WEDNESDAY = datetime(2026, 3, 25, 16, tzinfo=ZONE).astimezone(UTC)  # The clocks go forward on Sunday.
OPEN = {"opening_hours": "11:00-23:00"}
CUISINES = "Thai Greek Indian Korean Turkish Spanish Chinese German Polish Cuban Irish Nepalese"
BY_THE_OFFICE = {f"{cuisine} Hatch" for cuisine in CUISINES.split()}
EXLEY = [
    *(node(n, name, 60.2 + n / 2000, cuisine=name.split()[0], **OPEN) for n, name in enumerate(sorted(BY_THE_OFFICE))),
    *(node(20 + n, f"{c} Hall", cuisine=c, **OPEN) for n, c in enumerate(["French", "Sushi", "Pizza", "Mexican"])),
    node(50, "Exley", 60.171, amenity="", railway="station"),
    node(51, "Millbrook", 60.203, amenity="", railway="station"),
]


@asynccontextmanager
async def office(tmp_path):
    async with MapStandIn(EXLEY) as maps, running(tmp_path, WEDNESDAY, **maps.addresses) as world:
        await world.admin.press(await world.admin.do("admin setup", town="Exley"), "This one")
        ana, ben = world.member("Ana"), world.member("Ben")
        await ana.in_plans("Name a spot", name="the office", address="60.2,24.94")
        card = await ana.in_plans("Set defaults", when="12:15", where="near the office, 10 min walk", budget="cheap")
        assert "\n12:15 · cheap · within 10 min walk of the office\n" in card.text
        yield world, ana, ben


async def test_lunch_on_working_days_through_a_skipped_date_and_a_change_of_clock(tmp_path):
    async with office(tmp_path) as (world, ana, ben):

        async def votes_at(*moment):
            await world.wait(seconds=(datetime(2026, *moment, tzinfo=ZONE) - world.now).total_seconds())
            return cards(world)

        listing = await ana.do("dinner", who=f"{ben.mention} mon-fri, not greek")
        assert all(
            text in listing.text for text in ("Mon-Fri at 12:15", "Thu 26 Mar", "opens Thu 26 Mar, 09:00", "the office")
        )
        assert "already" in (await ben.do("dinner", who=f"{ana.mention} every other tue 12")).text
        assert not await votes_at(3, 26, 8, 59)
        [vote] = await votes_at(3, 26, 9)
        assert set(picks_on(vote)) < BY_THE_OFFICE - {"Greek Hatch"}
        second = picks_on(vote)[1]
        await ben.press(vote, "Vote", 1)
        await votes_at(3, 26, 11, 15)
        assert world.posted(f"Decided: **{second}**")
        await votes_at(3, 26, 14, 15)
        await ben.press(world.posted("How was")[0], "5★")
        assert second in (await ben.in_plans("Past outings")).text

        panel = await ben.choose(await ben.do("plans"), "Every Mon-Fri at 12:15")
        panel = await ben.choose(await ben.choose(panel, "Skip Fri 27 Mar"), "Skip Mon 30 Mar")
        assert "skips Fri 27 Mar and Mon 30 Mar" in panel.text
        assert len(await votes_at(3, 27, 9)) == 1
        await ben.choose(panel, "Bring back Mon 30 Mar")
        await world.restart()
        assert len(await votes_at(3, 28, 9)) == len(await votes_at(3, 30, 8, 59)) == 1
        assert sorted(heading_of(vote)[:17] for vote in await votes_at(3, 30, 9)) == [
            "Mon 30 Mar, 12:15",
            "Thu 26 Mar, 12:15",
        ]


async def test_a_request_overrides_the_defaults_which_stay_in_their_channel(tmp_path):
    async with office(tmp_path) as (world, ana, _):
        usual = await ana.do("dinner", who="me")
        assert all(text in heading_of(usual) for text in ("Thu 26 Mar, 12:15", "the office", "cheap"))
        assert set(usual.picks) < BY_THE_OFFICE
        assert "Fri 27 Mar, 12:15" in heading_of(await ana.do("dinner", who="me fri lunch"))
        assert "Millbrook station" in heading_of(await ana.do("dinner", who="me near the station"))
        evening = await ana.do("dinner", who="me after work near exley station")
        assert "17:30" in heading_of(evening)
        assert not set(evening.picks) & BY_THE_OFFICE

        elsewhere = Person(ana.actor, world.guild.create_text_channel("evenings"))
        assert heading_of(await elsewhere.dinner()) == "Wed 25 Mar, 19:00"
        assert "Exley station" in heading_of(await elsewhere.do("dinner", who="me near the station"))
        assert "the office" in heading_of(await elsewhere.dinner(near="our office"))
        assert "office" not in (await Server(world.env, "Other").admin.do("plans")).text

        await ana.in_plans("Name a spot", name="The Office", address="French Hall")
        assert not set((await ana.dinner()).picks) & BY_THE_OFFICE
        changed = await ana.choose(await ana.in_plans("Set defaults", when="1pm"), "The Office")
        assert "\n13:00 · cheap" in changed.text and "office" not in changed.text.lower()
        await ana.press(changed, "Clear")
        assert heading_of(await ana.dinner()) == "Wed 25 Mar, 19:00"


async def test_what_cannot_be_kept_is_refused_and_changes_nothing(tmp_path):
    async with office(tmp_path) as (world, ana, ben):
        before = (await ana.do("plans")).text
        assert "one time" in (await ana.in_plans("Set defaults", when="mon-fri 1pm")).text
        assert "other words" in (await ana.in_plans("Name a spot", name="friday", address="French Hall")).text
        for text, reason in {
            "every mon 12 or fri 7pm": "one time of day",
            "thu every 9 weeks": "up to 8 weeks",
        }.items():
            refusal = await ana.do("dinner", who=text)
            assert reason in refusal.text and not controls(refusal.message, "Post it")
        await world.admin.do("admin setup", edits="admins")
        assert "Only admins" in (await ben.in_plans("Clear")).text
        assert "Only admins" in (await ben.in_plans("Set defaults", when="1pm")).text
        assert (await ana.do("plans")).text == before

        panel = await ana.choose(await ana.dinner(when="every other thu"), "Every other Thu at 12:15")
        assert options_of(panel)[:2] == ["Skip Thu 26 Mar", "Skip Thu 9 Apr"]
        await ben.do("dinner", who=f"{ana.mention} every fri")
        old_panel, panel = [await ana.choose(await ana.do("plans"), "Every Fri at 12:15") for _ in range(2)]
        await ana.press(panel, "Leave for good")
        assert "is not yours" in (await ana.choose(old_panel, "Skip Fri 27 Mar")).text
        assert not any(weekly.skipped for weekly in await load_weeklies(world.context.db))


async def test_the_lunch_stays_by_the_office_when_its_host_is_forgotten(tmp_path):
    async with office(tmp_path) as (world, ana, ben):
        await ana.do("dinner", who=f"{ben.mention} weekdays near Sushi Hall, any price")
        await ana.forget()
        await world.wait(hours=17)
        [vote] = cards(world)
        assert heading_of(vote) == "Thu 26 Mar, 12:15 · within 10 min walk of the office"


@pytest.mark.parametrize(
    ("text", "schedule"),
    [
        ("monday through friday", "Every Mon-Fri at 12:15"),
        ("every tue thru thu 1pm", "Every Tue-Thu at 13:00"),
        ("weekdays but not wed", "Every Mon, Tue, Thu and Fri at 12:15"),
        ("every other fri from 10 Apr", "Next on Fri 10 Apr"),
    ],
)
async def test_a_regular_starts_on_the_schedule_that_was_meant(tmp_path, text, schedule):
    async with office(tmp_path) as (_, ana, ben):
        reply = await ana.do("dinner", who=f"{ben.mention} {text}")
        assert reply.text.startswith("Started") and schedule in reply.text


async def test_a_regular_that_was_not_read_whole_is_shown_to_its_host_first(tmp_path):
    async with office(tmp_path) as (world, ana, ben):
        for text in (
            *("every thu 7pm except 9 Apr", "every thu near work", "every thu until easter", "every thu in term time"),
            *("mon-fri next week", "I can't do fridays, thursday?"),
        ):
            preview = await ana.do("dinner", who=f"{ben.mention} {text}")
            assert preview.private and "Is this what you meant?" in preview.text, text
        assert await load_weeklies(world.context.db) == []


async def test_editing_a_regular_changes_only_what_was_typed(tmp_path):
    async with office(tmp_path) as (world, ana, ben):
        await ana.do("dinner", who=f"{ben.mention} fortnightly on tue and fri from 6 Apr, not greek")

        async def edited(**fields):
            listing = await ben.do("plans")
            return (await ben.fill(await ben.choose(listing, options_of(listing)[0]), "Edit", **fields)).text

        for fields, time in (
            ({"when": "1pm"}, "13:00"),
            ({"when": "half an hour earlier"}, "12:30"),
            ({"when": "Every other Tue and Fri at 10:30am, from 7 Apr 2026"}, "10:30"),
            ({"wanted": "thai"}, "10:30"),
        ):
            text = await edited(**fields)
            assert all(part in text for part in (f"Every other Tue and Fri at {time}", "Next on Tue 7 Apr", "no Greek"))
        panel = await ben.choose(await ben.do("plans"), "Every other Tue and Fri at 10:30")
        assert filled_in(await ben.press(panel, "Edit"))["when"] == "Every other Tue and Fri at 10:30, from 7 Apr 2026"
        assert len(world.posted("Ben changed a regular")) == 4
        await ben.press(panel, "Stop")
        assert await load_weeklies(world.context.db) == []
        assert world.posted("Ben stopped this regular: **Every other Tue and Fri at 10:30**")


async def test_a_newcomer_can_be_added_to_a_regular(world, friends):
    ana, ben, chi, *_ = friends
    plans = await ana.do("dinner", who=f"{ben.mention} every thu 7pm")
    panel = await ana.choose(plans, options_of(plans)[0])
    adding = next(one for one in parts(panel.message) if one.get("placeholder") == "Add diners")
    await ana.actor.select(panel.message, [chi.actor, ben.actor], custom_id=adding["custom_id"])
    await world.wait(days=1, hours=4)
    assert pinged(*world.posted("where shall we eat")) == {ana.id, ben.id, chi.id}


@pytest.mark.parametrize(("near", "stays"), [({}, True), ({"near": "60.201,24.94"}, False)])
async def test_a_host_who_drops_out_takes_their_own_coordinates_but_not_the_channels(tmp_path, near, stays):
    async with office(tmp_path) as (world, ana, ben):
        await ben.in_plans("Set defaults", where="near 60.2,24.94, 10 min walk")
        card = await ana.dinner(ben, when="fri", **near)
        await ana.press(card, "Can't come")
        dinner = await world.saved(card)
        assert (dinner.host, bool(dinner.request.within_km)) == (ben.id, stays)
