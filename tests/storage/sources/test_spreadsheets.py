import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.places.diets import Need, Support
from core.places.place import Kind, Place
from storage.sources.delimited import MAX_LINE
from storage.sources.member_links import read_links
from storage.sources.member_ratings import read_ratings
from storage.sources.places_csv import read_places, read_price
from storage.sources.sheets import MAX_BYTES, MAX_ROWS, TITLE_ROWS
from tests.uploads import kml, takeout, zipped

CLEAN = """name,cuisine,address,lat,lon,price,hours,website,diets,step-free,closed
Saffron Court,Indian / Thai,"4 Mill Lane, Exley",60.17,24.94,$$,daily 11am-10pm,saffron.example,vegan,limited,
Café Léon,cafe,,,,1,,,,no,yes
"""
EUROPEAN = """\ufeffOur places;;\r\n;;\r\n\
Restaurant;CUISINES;Address;Latitude;Longitude;Price (1-4);Opening_hours;URL;Diet;Wheelchair;Closed\r\n\
Café Léon ;Café;;;;€;;-;;FALSE;x\r\n;;;;\r\n\r\n\
Saffron Court;"indian; thai";4 Mill Lane, Exley;60,17;24,94;2,0;11-22;https://saffron.example;Vegan;Limited;no\r\n"""


def ids(text, previous=()):
    return {place.address: place.id for place in read_places(text.encode(), previous).places}


def test_a_clean_list():
    listing = read_places(CLEAN.encode())
    leon, saffron = listing.places
    assert (leon.kind, leon.closed, leon.price, leon.supports) == (Kind.CAFE, True, 1, {Need.STEP_FREE: Support.NO})
    assert saffron == Place(
        id="csv:saffron-court",
        name="Saffron Court",
        categories=("Indian", "Thai", "Restaurants"),
        supports={Need.VEGAN: Support.YES, Need.STEP_FREE: Support.LIMITED},
        lat=60.17,
        lon=24.94,
        address="4 Mill Lane, Exley",
        hours="Mo-Su 11:00-22:00",
        price=2,
        website="https://saffron.example",
    )
    assert not listing.warnings


@pytest.mark.parametrize(
    "text", [EUROPEAN, CLEAN.replace("\n", "\r"), EUROPEAN.replace(";", "\t").replace("\t thai", ",thai")]
)
def test_a_list_as_spreadsheets_save_it(text):
    assert read_places(text.encode()) == read_places(CLEAN.encode())


def test_what_cannot_be_read_is_named_with_its_line():
    listing = read_places(b"name,price,lat,lon\nOtter,depends,91,0\n,2\nOtter\nMill,1,60,17,24,94\n")
    assert [(place.name, place.price, place.lat) for place in listing.places] == [("Otter", None, None)]
    expected = [
        "2: position",
        '2: price "depends"',
        "3 was skipped: no name",
        "4 was skipped: listed twice",
        "5 was skipped: more cells",
    ]
    assert all(part in warning for part, warning in zip(expected, listing.warnings, strict=True))


def test_a_row_of_totals_is_no_place_but_a_place_may_be_called_total():
    listing = read_places(b"name,address,price\nOtter,,1\nTotal,Ring Road,2\nTOTAL:,,3\n")
    assert [place.name for place in listing.places] == ["Otter", "Total"]
    assert listing.warnings == ["Line 4 was skipped: a row of totals."]


def test_ids_survive_reordering_corrections_and_new_branches():
    assert ids("name,address\nBarn,Quay\nBarn,Hill") == ids("name,address\nBarn,Hill\nBarn,Quay")
    assert ids("name,address\nBarn,Key")["Key"] == ids("name,address\nBarn,Quay")["Quay"]
    before = read_places(b"name,address\nBarn,Quay").places
    assert ids("name,address\nBarn,Hill\nBarn,Quay", before) == {"Quay": "csv:barn", "Hill": "csv:barn-hill"}
    assert ids("id,name,address\n7,New Name,Quay") == {"Quay": "csv:7"}


@pytest.mark.parametrize(("text", "price"), [("$$$", 3), (" €€ ", 2), ("4", 4), ("5", None), ("$15", None), ("", None)])
def test_prices(text, price):
    assert read_price(text) == price


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04sheet", "damaged"),
        (b"\x89PNG\0\0", "not a kind of file"),
        (b"\n\n", "no rows"),
        (b"Otter,Irish\n", 'headed "name"'),
        (b"name\n" + b"x" * MAX_BYTES, "over 5 MB"),
        (b"name\n" + b"x" * (MAX_LINE + 1), "a line of over"),
        (b"name\n" + b"x\n" * (MAX_ROWS + TITLE_ROWS), "over 20,000 rows"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_read_names_the_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        read_places(data)


NAMES = st.lists(st.text("abé李 ,;\"|'", max_size=8).map(lambda text: f"Z{text}z"), min_size=1, max_size=6)


@given(
    NAMES, st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.text('a,;" \n', max_size=9)
)
def test_whatever_a_spreadsheet_writes_is_read_back(names, separator, encoding, note):
    names, text = [" ".join(name.split()) for name in names], io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("name", "stars", "note"), *((name, 4, note) for name in names)])
    found = read_ratings(text.getvalue().encode(encoding))
    assert [(one.name, one.stars, one.note) for one in found.ratings] == [(name, 4, note.strip()) for name in names]


HEADER = "name,stars,date,discord,yelp,cuisine,lat,lon,price,hours,website,diets\n"
CELLS = st.text("0123456789-/.:$ eé", max_size=12) | st.sampled_from(["4", "1 May 2024", "Thai", '12" x', '"4"'])


@given(st.lists(st.lists(CELLS, max_size=13), max_size=5))
def test_every_row_of_any_table_is_either_read_or_reported(rows):
    data = (HEADER + "".join(",".join([f"Place {n}", *cells]) + "\n" for n, cells in enumerate(rows))).encode()
    listing, found, (links, _) = read_places(data), read_ratings(data, out_of=5), read_links(data)
    assert len({place.id for place in listing.places}) + sum(listing.skipped.values()) == len(rows)
    skipped = [remark for remark in found.remarks if not re.match(r"Line \d+: the (date|position)", remark)]
    assert len(found.ratings) + len(found.unrated) + len(skipped) == len(rows)
    assert all(1 <= rating.stars <= 5 for rating in found.ratings)
    assert [bool(link.yelp_id) != bool(link.problem) for link in links] == [True] * len(rows)


SOUND = [CLEAN.encode(), zipped({"a.csv": CLEAN}), kml("<name>Otter</name>"), takeout({"Title": "Otter"})]


@given(st.sampled_from(SOUND), st.integers(0, 400), st.binary(min_size=1, max_size=4))
def test_a_damaged_file_gives_named_places_or_a_message(sound, at, damage):
    at %= len(sound)
    try:
        listing = read_places(sound[:at] + damage + sound[at + len(damage) :])
    except UserError as error:
        assert str(error).endswith(".")
    else:
        assert listing.places or listing.skipped
        assert all(place.name and place.id for place in listing.places)
