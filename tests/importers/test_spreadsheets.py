from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.diets import Need, Support
from core.errors import UserError
from core.places import Kind, Place
from storage.importers.member_links import read_links
from storage.importers.member_ratings import read_ratings
from storage.importers.places_csv import read_places, read_price
from storage.importers.table import MAX_BYTES, MAX_LINE, MAX_ROWS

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
        supports={Need.VEGAN: Support.YES, Need.VEGETARIAN: Support.YES, Need.STEP_FREE: Support.LIMITED},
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
    listing = read_places(b"name,price,lat,lon\nOtter,cheap,91,0\n,2\nOtter\nMill,1,60,17,24,94\n")
    assert [(place.name, place.price, place.lat) for place in listing.places] == [("Otter", None, None)]
    expected = [
        "2: position",
        '2: price "cheap"',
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
        (b"PK\x03\x04sheet", "Excel"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.encode("cp1252"), "not UTF-8"),
        (b"\n\n", "no rows"),
        (b"Otter,Irish\n", 'headed "name"'),
        (b'name\nOtter\n"Mill\nBarn\n', "Line 3 has a quotation mark"),
        (b"name\n" + b"x" * MAX_BYTES, "over 5 MB"),
        (b"name\n" + b"x" * (MAX_LINE + 1), "a line of over"),
        (b"name\n" + b"x\n" * (MAX_ROWS + 1), "over 20,000 rows"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_read_names_the_cause(data, cause):
    with pytest.raises(UserError, match=cause):
        read_places(data)


HEADER = "name,stars,date,discord,yelp,cuisine,lat,lon,price,hours,website,diets\n"
CELLS = (
    st.text(max_size=12) | st.text('0123456789-/.,:"$ e', max_size=12) | st.sampled_from(["4", "1 May 2024", "Thai"])
)
TABLES = st.lists(st.lists(CELLS, max_size=12).map(",".join), max_size=5).map(lambda rows: HEADER + "\n".join(rows))


@given(TABLES.map(str.encode) | st.binary())
def test_any_file_gives_sound_rows_or_a_message(data):
    with suppress(UserError):
        places = read_places(data).places
        assert len({place.id for place in places if place.name}) == len(places)
    with suppress(UserError):
        assert all(1 <= rating.stars <= 5 for rating in read_ratings(data).ratings)
    with suppress(UserError):
        assert all(bool(row.yelp_id) != bool(row.problem) for row in read_links(data))
