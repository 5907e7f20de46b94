"""The office lunch: a channel's defaults, a named spot, and a weekly on every working day."""

from contextlib import asynccontextmanager
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from storage.state.weeklies import load_weeklies
from tests.harness import Person, Reply, Server, parts, picks_on, running, text_of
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
        usual = "12:15, near the office, 10 min walk, cheap"
        card = await ana.do("defaults", spot="the office", address="60.2,24.94", request=usual)
        assert heading(card) == "12:15 · up to $ · within 10 min walk of the office"
        yield world, ana, ben


def heading(card):
    return (card.text if isinstance(card, Reply) else text_of(card)).splitlines()[1]


async def test_lunch_on_working_days_through_a_skipped_date_and_a_change_of_clock(tmp_path):
    async with office(tmp_path) as (world, ana, ben):

        async def votes_at(*moment):
            await world.wait(seconds=(datetime(2026, *moment, tzinfo=ZONE) - world.now).total_seconds())
            return world.posted("Lunch for Ana and Ben")

        listing = await ana.do("weekly start", who=f"{ben.mention} mon-fri, not greek")
        assert all(text in listing.text for text in ("Mon-Fri at 12:15", "Thu 26 Mar", "opens 09:00", "the office"))
        assert "first" not in listing.text
        assert "already" in (await ben.do("weekly start", who=f"{ana.mention} every other tue 12")).text
        assert not await votes_at(3, 26, 8, 59)
        [vote] = await votes_at(3, 26, 9)
        assert set(picks_on(vote)) < BY_THE_OFFICE - {"Greek Hatch"}
        second = picks_on(vote)[1]
        await ben.press(vote, "Vote", 1)
        await votes_at(3, 26, 11, 15)
        assert world.posted(f"Decided: **{second}**")
        await votes_at(3, 26, 14, 15)
        await ben.press(world.posted("How was")[0], "5★")
        assert second in (await ben.do("history")).text

        listing = await ben.choose(await ben.do("weekly stop"), "Skip Fri 27 Mar, 12:15")
        listing = await ben.choose(listing, "Skip Mon 30 Mar, 12:15")
        assert "Skips Fri 27 Mar and Mon 30 Mar" in listing.text
        assert len(await votes_at(3, 27, 9)) == 1
        await ben.choose(await ben.do("weekly stop"), "Bring back Mon 30 Mar, 12:15")
        await world.restart()
        assert len(await votes_at(3, 28, 9)) == len(await votes_at(3, 30, 8, 59)) == 1
        assert sorted(heading(vote)[:17] for vote in await votes_at(3, 30, 9)) == [
            "Mon 30 Mar, 12:15",
            "Thu 26 Mar, 12:15",
        ]


async def test_a_request_overrides_the_defaults_which_stay_in_their_channel(tmp_path):
    async with office(tmp_path) as (world, ana, _):
        usual = await ana.do("dinner", who="me")
        assert all(text in heading(usual) for text in ("Thu 26 Mar, 12:15", "the office", "$"))
        assert set(usual.picks) < BY_THE_OFFICE
        assert "Fri 27 Mar, 12:15" in heading(await ana.do("dinner", who="me fri lunch"))
        assert "Millbrook station" in heading(await ana.do("dinner", who="me near the station"))
        evening = await ana.do("dinner", who="me after work near exley station")
        assert "17:30" in heading(evening)
        assert not set(evening.picks) & BY_THE_OFFICE

        elsewhere = Person(ana.actor, world.guild.create_text_channel("evenings"))
        assert heading(await elsewhere.dinner()) == "Wed 25 Mar, 19:00"
        assert "Exley station" in heading(await elsewhere.do("dinner", who="me near the station"))
        assert "the office" in heading(await elsewhere.dinner(near="our office"))
        assert "office" not in (await Server(world.env, "Other").admin.do("defaults")).text.split("spot:")[0]

        await ana.do("defaults", spot="The Office", address="French Hall")
        assert not set((await ana.dinner()).picks) & BY_THE_OFFICE
        changed = await ana.choose(await ana.do("defaults", request="1pm"), "The Office")
        assert changed.text.splitlines()[1] == "13:00 · up to $"
        await ana.press(changed, "Clear")
        assert heading(await ana.dinner()) == "Wed 25 Mar, 19:00"


async def test_what_cannot_be_kept_is_refused_and_changes_nothing(tmp_path):
    async with office(tmp_path) as (world, ana, ben):
        before = (await ana.do("defaults")).text
        for command, options, reason in (
            ("defaults", {"request": "1pm, sushi"}, "no food"),
            ("defaults", {"request": "mon-fri 1pm"}, "no diners or days"),
            ("defaults", {"spot": "friday", "address": "French Hall"}, "other words"),
            ("defaults", {"spot": "the lab"}, "give both"),
            ("weekly start", {"who": "me"}, "Name the days"),
            ("weekly start", {"who": "me mon 12 or fri 7pm"}, "one time of day"),
            ("weekly start", {"who": "me thu every 9 weeks"}, "up to 8 weeks"),
        ):
            assert reason in (await ana.do(command, **options)).text
        await world.admin.do("admin setup", edits="admins")
        assert "Only admins" in (await ben.press(await ben.do("defaults"), "Clear")).text
        assert (await ana.do("defaults")).text == before

        listing = await ana.do("weekly start", who="me", when="every other thu")
        assert "Every other Thursday at 12:15" in listing.text
        skip = next(part for part in parts(listing.message) if "options" in part)
        assert [one["label"] for one in skip["options"][:2]] == ["Skip Thu 26 Mar, 12:15", "Skip Thu 9 Apr, 12:15"]
        await ben.do("weekly start", who=f"{ana.mention} fri")
        old_card = await ana.do("weekly stop")
        await ana.choose(await ana.do("weekly stop"), "Fridays at 12:15")
        assert "Only its diners" in (await ana.choose(old_card, "Skip Fri 27 Mar, 12:15")).text
        assert not any(weekly.skipped for weekly in await load_weeklies(world.context.db))


async def test_the_lunch_stays_by_the_office_when_its_host_is_forgotten(tmp_path):
    async with office(tmp_path) as (world, ana, ben):
        await ana.do("weekly start", who=f"{ben.mention} weekdays near Sushi Hall, any price")
        await ana.press(await ana.do("me forget"), "Forget me")
        await world.wait(hours=17)
        [vote] = world.posted("Lunch for Ben")
        assert heading(vote) == "Thu 26 Mar, 12:15 · within 10 min walk of the office"
