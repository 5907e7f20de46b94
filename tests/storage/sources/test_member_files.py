from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.geo import Point
from storage.sources.member_links import read_links, read_yelp_id
from storage.sources.member_ratings import ImportedRating, read_ratings
from tests.uploads import takeout, xlsx, zipped

YELP_ID = "-abcdefghij_KLMNOPQR12"
SAFFRON = ImportedRating("Saffron Court", 4, Point(60.17, 24.94), "4 Mill Lane", date(2024, 3, 1), "Good naan")
TODAYS = {
    "date": "2024-03-01T19:30:00.123Z",
    "five_star_rating_published": 4,
    "review_text_published": "Good naan",
    "location": {"name": "Saffron Court", "address": "4 Mill Lane"},
}
OLDER = {
    "Published": "2024-03-01T19:30:00Z",
    "Star Rating": 4,
    "Review Comment": "Good naan",
    "Location": {
        "Business Name": "Saffron Court",
        "Address": "4 Mill Lane",
        "Geo Coordinates": {"Latitude": "60.17", "Longitude": "24.94"},
    },
}


def test_takeout_old_and_new():
    assert read_ratings(takeout(TODAYS)).ratings == read_ratings(takeout(OLDER, at=(0, 0))).ratings == [SAFFRON]


def test_takeout_with_parts_missing():
    bare = {"five_star_rating_published": 2, "location": {"name": "Otter"}}
    found = read_ratings(takeout(bare, {"five_star_rating_published": 5}, {"location": {"name": "Mill"}}, at=(0, 0)))
    assert found.ratings == [ImportedRating("Otter", 2)]
    assert found.remarks == ["Entry 2: no restaurant name"]
    assert found.unrated == [ImportedRating("Mill", 0)]


def test_no_stars_means_unrated_only_in_a_takeout():
    unrated = {"five_star_rating_published": 0, "location": {"name": "Mill"}}
    assert [one.name for one in read_ratings(takeout(TODAYS, unrated)).unrated] == ["Mill"]
    found = read_ratings(b"restaurant,score\nOtter,4\nMill,0")
    assert (found.unrated, len(found.remarks)) == ([], 1)


def test_saved_places_are_not_ratings():
    found = read_ratings(takeout({"location": {"name": "Otter"}}, at=(0, 0)))
    assert (found.ratings, found.unrated) == ([], [ImportedRating("Otter", 0)])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (takeout(TODAYS)[:-5], "cut short"),
        (b"[" * 100_000, "damaged"),
        (b"restaurant,rating\nOtter,80\nMill,95\nBarn,4", "What are they out of"),
        (b"restaurant,rating\nOtter,1\nMill,0.8", "1 for a workbook's percentages"),
        (b"what,stars\nOtter,4", 'headed "restaurant"'),
        (b"name,Rating (Ana),Rating (Ben)\nOtter,4,2", 'could be your stars, such as "Rating .Ben."'),
        (b"name,Rating,Notes (Ana),Notes (Ben)\nOtter,4,Good,Bad", "note=HEADING"),
    ],
    ids=range(7),
)
def test_files_that_are_not_ratings(data, cause):
    with pytest.raises(UserError, match=cause):
        read_ratings(data)


def test_a_member_chooses_among_columns_that_differ_only_in_brackets():
    data = b"name,Rating (Ana),Rating (Ben)\nOtter,4,2"
    assert read_ratings(data, "stars=rating (ben)").ratings == [ImportedRating("Otter", 2)]
    with pytest.raises(UserError, match="Several columns"):
        read_ratings(data, "stars=Rating (Chi)")


def test_a_second_table_with_unknown_headings_is_reported():
    found = read_ratings(b"Name,Rating\nOtter,4\n\nWishlist,Cost\nMill,2")
    assert (found.ratings, found.columns.unread_sheets) == ([ImportedRating("Otter", 4)], ["table 2"])


def test_totals_are_skipped_under_every_table():
    found = read_ratings(b"Name,Stars\nOtter,4\nMill,3\nTotal,7\n\nName,Stars,Notes\nBarn,5,")
    assert ([one.stars for one in found.ratings], found.remarks) == ([4, 3, 5], ["table 1, line 4: a row of totals"])


def test_a_ratings_spreadsheet():
    found = read_ratings(
        "My ratings\nName;Rating;Date;Notes;place_id\n"
        "Otter;4,5;31.03.2024;'=cmd();\n"
        ";★★★☆☆;March 2, 2024;'tis good;yelp:-x\nMill;4/5;01/02/2024;;\nBarn;44;;;\n"
        "Quay;3;;;\nYard;3;;;\nTotal;9;;;\n".encode()
    )
    assert found.ratings == [
        ImportedRating("Otter", 4.5, day=date(2024, 3, 31), note="=cmd()"),
        ImportedRating("", 3, day=date(2024, 3, 2), note="'tis good", place_id="yelp:-x"),
        ImportedRating("Mill", 4),
        ImportedRating("Quay", 3),
        ImportedRating("Yard", 3),
    ]
    assert found.remarks == [
        "Line 9: a row of totals",
        'Line 5: the date "01/02/2024" is unclear; write it as 2025-03-31',
        "Line 6: Barn has no rating from 1 to 5 stars",
    ]


LOST = {"google_maps_url": "http://maps.google.com/?q=Otter,+2+Mill+Lane&ftid=0x1:0x2", "Comment": "No location"}
PIN = "https://www.google.com/maps/place/{}/@50.4,-3.2,17z/data=!3d50.5!4d-3.25\n"
FILES = {
    "top mark in brackets": ("name,Score (10)\nOtter,5", {"Otter": 2.5}),
    "top mark in words": ("name,Rating (1=worst 10=best)\nOtter,4", {"Otter": 2}),
    "tabs with one scale": (
        xlsx(A=[["Name", "Score"], ["Otter", 9], ["Mill", 8]], B=[["Name", "Score", "Notes"], ["Barn", 4, "Meh"]]),
        {"Otter": 4.5, "Mill": 4, "Barn": 2},
    ),
    "unlike tabs": (
        xlsx(Next=[["Name", "Address", "Notes"], ["Mill", "Quay", "Soon"]], Been=[["Name", "Stars"], ["Otter", 3]]),
        {"Mill": 0, "Otter": 3},
    ),
    "German Takeout": (
        zipped({"Rezensionen.json": takeout(TODAYS), "Favoriten.csv": "Titel,Notiz,URL\n,,\nOtter,,\n"}),
        {"Saffron Court": 4, "Otter": 0},
    ),
    "Takeout with only links": (takeout(LOST, at=(0, 0)), {"Otter": 0}),
    "older Takeout with only a title": (takeout(OLDER, {"Title": "Otter"}), {"Saffron Court": 4, "Otter": 0}),
    "a second table": ("Name,Rating\nOtter,4\nPlace,Price\nMill,2", {"Otter": 4, "Mill": 0}),
    "a second table in another order": ("Name,Rating\nOtter,4\n\nPrice,Name\n2,Mill", {"Otter": 4, "Mill": 0}),
    "a fuller second table": ("Name,Price\nMill,££\n\nName,Rating\nOtter,4", {"Otter": 4, "Mill": 0}),
    "names like headings": ("Name,Stars,Note\nEatery,,Soon\n\nVenue,3\nMill,2", {"Eatery": 0, "Venue": 3, "Mill": 2}),
    "halves": ("Name,Rating\nOtter,4½\nMill,3 1/2", {"Otter": 4.5, "Mill": 3.5}),
    "marks in a list": (
        "Otter - 4/5\n2. Mill: 4½ - good naan\nBarn ★★☆☆☆\nQuay (3 stars)\nCafe 24/7\nThai 5 Star\nYard ⭐",
        {"Otter": 4, "Mill": 4.5, "Barn": 2, "Quay": 3, "Cafe 24/7": 0, "Thai 5 Star": 0, "Yard ⭐": 0},
    ),
    "other GeoJSON": (takeout({"Name": "Otter", "Rating": 4}), {"Otter": 4}),
    "links with commas": (PIN.format("Otter") + PIN.format("Mill"), {"Otter": 0, "Mill": 0}),
    "a link with an ID": ("https://www.openstreetmap.org/node/12", {"osm:node/12": 0}),
    "sections": ("Cafes:\nOtter\nRestaurants:\nMill", {"Otter": 0, "Mill": 0}),
    "a section with no colon": ("Otter\nPlaces\nMill", {"Otter": 0, "Places": 0, "Mill": 0}),
    "a headed list": ("Restaurants\n1. Otter\n---\n[x] Mill\nSalt, Fat", {"Otter": 0, "Mill": 0, "Salt, Fat": 0}),
}


def test_google_s_own_comment_is_no_note():
    assert [one.note for one in read_ratings(takeout(LOST)).unrated] == [""]


@pytest.mark.parametrize("form", FILES)
def test_every_row_keeps_its_name_and_its_stars(form):
    data, expected = FILES[form]
    found = read_ratings(data.encode() if isinstance(data, str) else data)
    assert {one.name or one.place_id: one.stars for one in found.ratings + found.unrated} == expected
    assert not found.remarks


@pytest.mark.parametrize(("telling", "expected"), [("25/03/2024", date(2024, 2, 1)), ("3/25/24", date(2024, 1, 2))])
def test_one_clear_date_settles_the_order_for_the_file(telling, expected):
    assert read_ratings(f"name,stars,date\nOtter,4,01/02/2024\nMill,4,{telling}".encode()).ratings[0].day == expected


VALUES = st.recursive(st.none() | st.text() | st.integers() | st.floats(), lambda inner: st.lists(inner, max_size=3))


@given(st.dictionaries(st.sampled_from([*TODAYS, *OLDER]), VALUES), VALUES)
def test_any_takeout_review_is_kept_skipped_or_refused(changes, at):
    with suppress(UserError):
        found = read_ratings(takeout(TODAYS | changes, at=at))
        assert len(found.ratings + found.unrated) == 1 or len(found.remarks) == 1


@pytest.mark.parametrize(
    "text", [f" {YELP_ID} ", f"'{YELP_ID}", f"<https://www.yelp.com/user_details?userid={YELP_ID}&utm_source=share>"]
)
def test_a_yelp_id_or_profile_address(text):
    assert read_yelp_id(text) == YELP_ID


@pytest.mark.parametrize("text", ["", "Ana B.", "https://www.yelp.com/biz/saffron-court", YELP_ID + "!"])
def test_other_text_is_not_a_yelp_id(text):
    with pytest.raises(UserError, match="not a Yelp user ID"):
        read_yelp_id(text)


def test_links_are_reported_by_row():
    rows, _ = read_links(
        f"Yelp ID;Discord ID\n{YELP_ID};<@123>\n\n#NAME?;ben\n{YELP_ID};1,23E+17\n{YELP_ID};\n".encode()
    )
    assert rows[0] == (2, "<@123>", YELP_ID, "")
    causes = {4: "spreadsheet damaged this Yelp ID", 5: "spreadsheet damaged this Discord ID", 6: "no member"}
    assert [row.line for row in rows[1:] if causes[row.line] in row.problem] == [4, 5, 6]
