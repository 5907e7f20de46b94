"""What members and admins upload, and whether the reply is true."""

from dataclasses import replace

import pytest

from bot.services.members.ratings import RatingsImport, _match
from core.geo import Point
from core.places.landmarks import Landmark, LandmarkKind, Landmarks
from storage.sources.member_ratings import read_ratings
from storage.state.members import load_ratings
from tests.harness import running
from tests.towns import area_of, in_town, place
from tests.uploads import ods, takeout, xlsx, zipped

YELP_ID, OTHER_ID = "-abcdefghij_KLMNOPQR12", "Zabcdefghij_KLMNOPQR34"


@pytest.fixture
def town(data_dir):
    """No area is chosen, but one has Yelp's data."""
    return running(data_dir)


async def regular(world):
    ana = world.member("Ana")
    for name in ("Otter", "Mill", "Barn"):
        await ana.add_place(name, cuisine="thai")
    return ana


async def upload(person, content, command="", **options):
    file = "file", content.encode() if isinstance(content, str) else content
    return await (person.do(command, file=file, **options) if command else person.in_me("Import", file=file, **options))


async def stars(world, person):
    """Of the Otter, the Mill and the Barn, as far as they are rated."""
    ratings = await load_ratings(world.context.db, world.guild.id, person.id)
    rows = await world.context.db.run("SELECT place FROM corrections ORDER BY rowid")
    return [rating.stars for (place,) in rows for rating in ratings if rating.place == place]


@pytest.mark.parametrize("day", ["", "2024-05-01", "2026-01-07", "2062-01-01", "soon"])
async def test_a_file_does_not_overwrite_a_rating_unless_it_is_later(town, day):
    async with town as world:
        ana = await regular(world)
        await ana.do("rate", restaurant="Otter", stars=1)
        reply = await upload(ana, f"restaurant,stars,date\nOtter,5,{day}\nMill,4,\n")
        assert await stars(world, ana) == [1, 4]
        assert "Imported 1 rating." in reply.text
        assert "**Kept your rating** of Otter (1★)" in reply.text


async def test_the_latest_row_wins_and_a_second_import_changes_nothing(town):
    sheet = "Name,Restaurant,Rating,Date,Paid\nAna,Otter,2,25/03/24,9\nAna,Otter,4,01/02/24,8\n"
    async with town as world:
        ana = await regular(world)
        assert "Columns ignored: Name and Paid." in (await upload(ana, sheet)).text
        assert await stars(world, ana) == [2]
        assert "Imported 0 ratings.\nYou had given 1 rating already." in (await upload(ana, sheet)).text
        await upload(ana, ods([["restaurant", "stars", "date"], ["Otter", 3.5, "26.3.24"]]))
        assert await stars(world, ana) == [3.5]


@pytest.mark.parametrize(
    ("heading", "marks", "expected"),
    [
        ("score", (4, 8, 10), [2, 4, 5]),
        ("Rating (1-10)", (4, 5, 1), [2, 2.5, 1]),
        ("rating", ("4/10", "4/5", "9 out of 10"), [2, 4, 4.5]),
    ],
)
async def test_marks_out_of_ten(town, heading, marks, expected):
    async with town as world:
        ana = await regular(world)
        reply = await upload(ana, xlsx(Mine=[["place", heading], *zip(("Otter", "Mill", "Barn"), marks, strict=True)]))
        assert await stars(world, ana) == expected
        assert "out of 10" in reply.text


async def test_a_doubtful_scale_and_unknown_headings_get_questions(town):
    sheet = "Paikka;Arvio\nOtter;4\nMill;5\nBarn;7\n"
    async with town as world:
        ana = await regular(world)
        assert "Paikka, Arvio. Which is the restaurant?" in (await upload(ana, sheet)).text
        assert "`stars=HEADING`" in (await upload(ana, sheet, columns="Paikka")).text
        assert "What are they out of?" in (await upload(ana, sheet, columns="name=Paikka, stars=Arvio")).text
        assert await stars(world, ana) == []
        await upload(ana, sheet, columns="name=Paikka, stars=Arvio", out_of="10")
        assert await stars(world, ana) == [2, 2.5, 3.5]


async def test_takeout_s_reviews_are_ratings_and_its_lists_are_places_to_try(town):
    files = {
        "Takeout/Maps (Meine Orte)/Rezensionen.json": takeout(
            {"five_star_rating_published": 2, "location": {"name": "Otter"}}, at=(0, 0)
        ),
        "Takeout/Saved/Want to go.csv": "Title,Note,URL\nOtter,,\nMill,,\nBarn,,\nDropped pin,,\nFaraway,,\n",
    }
    async with town as world:
        ana = await regular(world)
        reply = await upload(ana, zipped(files))
        assert all(part in reply.text for part in ("Imported 1 rating", "1 dropped pin", "Faraway"))
        assert await stars(world, ana) == [2]
        assert "Saved 2 places as want to try" in reply.text


async def test_a_name_needs_no_article_and_a_namesake_in_another_town_is_not_rated(tmp_path):
    places = [place(name, address="1 Quay, Exley") for name in ("The Otter", "Mill")]
    async with in_town(tmp_path, places) as world:
        reply = await upload(world.admin, "Name,City,Stars\nOtter,Exley,4\nMill,Paris,1")
        assert "Imported 1 rating." in reply.text and "here: Mill (Paris)." in reply.text
        reply = await upload(world.admin, "Name,City,Stars\nMill,Paris,1")
        assert "Imported 0 ratings." in reply.text and "not one that I know here" in reply.text
        long = "Name,City,Address,Stars\n" + "Mill Restaurant,Town,Exley EX1 2AB,5\n" * 2001
        assert "Imported 1 rating." in (await upload(world.admin, long)).text


@pytest.mark.parametrize(
    "text", ["place_id,stars\n{},4", "Name,Place ID,Stars\nx,{},4", "Name,City,Stars\nMill,Exley,4"]
)
async def test_an_id_will_do_for_a_name_and_a_list_without_towns_takes_any(tmp_path, text):
    async with in_town(tmp_path, [mill := place("Mill")]) as world:
        assert "Imported 1 rating." in (await upload(world.admin, text.format(mill.id))).text


@pytest.mark.parametrize(
    ("address", "town", "is_here"),
    [
        ("1 Quay, Saint Exley EX1 2AB", "St. Exley, England", True),
        ("1 Quay, New Exley", "New Haven", False),
        ("1 Paris Street", "Paris", False),
        ("114 臺北市內湖區成功路1號", "台北市", True),
        ("", "Harbourside", True),
    ],
)
def test_a_town_is_known_from_addresses_and_districts(address, town, is_here):
    districts = Landmarks([Landmark("Harbourside", LandmarkKind.DISTRICT, Point(50, 10))])
    area = replace(area_of([place("Mill", address=address)]), landmarks=districts)
    result = RatingsImport(read_ratings(f'Name,City,Stars\nMill,"{town}",4'.encode()))
    assert bool(_match(area, result)) == is_here


async def test_the_reply_to_a_list_begins_with_the_places_that_others_can_now_see(town):
    async with town as world:
        reply = await upload(await regular(world), "Otter\nMill\nFaraway\n")
        assert reply.text.startswith("**Saved 2 places as want to try:** Otter and Mill.")
        assert "Faraway" in reply.text and "notes" not in reply.text


@pytest.mark.parametrize(("first", "later"), [(5, 1), (1, 5)])
async def test_a_later_rating_leaves_the_verdict_of_an_old_note(town, first, later):
    async with town as world:
        ana = await regular(world)
        await ana.do("rate", restaurant="Otter", stars=first, note="green curry, pad thai")
        for _ in range(2):
            await ana.do("rate", restaurant="Otter", stars=later)
            menu = (await ana.do("menu", restaurant="Otter")).text
            assert "Members have had" in menu
            assert "Skip" not in menu
        assert "green curry" in (await (await ana.in_me("Export")).message.attachments[0].read()).decode()


async def test_an_id_that_is_linked_twice_is_remarked_on(town):
    async with town as world:
        ana, ben, chi = map(world.member, ("Ana", "Ben", "Chi"))
        for _ in range(2):
            assert "also linked" not in (await world.admin.do("admin link", member=ana, yelp=YELP_ID)).text
        assert f"also linked to <@{ana.id}>" in (await world.admin.do("admin link", member=ben, yelp=YELP_ID)).text
        told = (await chi.in_me("Link Yelp", text=YELP_ID)).text
        assert "also linked" in told
        assert "<@" not in told


async def test_nobody_learns_which_id_a_member_linked_themselves_to(town):
    async with town as world:
        ana, ben = map(world.member, ("Ana", "Ben"))
        await ana.in_me("Link Yelp", text=YELP_ID)

        async def link_oneself(yelp):
            reply = (await world.admin.in_me("Link Yelp", text=yelp)).text.replace("\\", "").replace(yelp, "")
            await world.admin.in_me("Unlink Yelp")
            return reply

        async def link_another(yelp):
            return (await world.admin.do("admin link", member=ben, yelp=yelp)).text

        for ask in (link_another, link_oneself):
            hit, miss = [await ask(yelp) for yelp in (YELP_ID, "x" * 22)]
            assert hit == miss
            await world.admin.do("admin link", member=ben, yelp=OTHER_ID)


async def test_links_from_a_workbook(town):
    async with town as world:
        ana, *_ = map(world.member, ("Ana", "Ben", "Chi"))
        rows = [
            ["Wer", "Yelp", "Team"],
            [str(ana.id), YELP_ID, "A"],
            ["Ben", YELP_ID, "B"],
            [10**18 + 1, OTHER_ID, "C"],
        ]
        assert "Which is the member?" in (await upload(world.admin, xlsx(Links=rows), "admin import-links")).text
        text = (await upload(world.admin, xlsx(Links=rows), "admin import-links", columns="Wer")).text
        for part in ("Linked 2 of 3 rows", f"also linked to <@{ana.id}>", "by rounding it", "Columns ignored: Team."):
            assert part in text
