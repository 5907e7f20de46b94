import json
from datetime import datetime, timedelta

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opening_hours import OpeningHours

from core.geo import Point, parse_point
from core.places.diets import Need, Support
from core.places.hours.rules import CLOSED, OPEN, UNKNOWN
from core.places.hours.timetable import status_of
from core.places.place import Kind
from storage.sources.yelp.businesses import Business, to_place, with_chains_agreeing

WEEK = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONDAY = datetime(2024, 1, 1)


def place(**fields):
    return to_place(msgspec.convert({"business_id": "x", "name": "Mill"} | fields, Business, strict=False))


def state(listed, days, **time):
    return status_of(place(hours=listed), MONDAY + timedelta(days, **time), 1)


@pytest.mark.parametrize("raw", [["Thai", "Bars"], "Thai, Bars", "Thai;Bars", "[u'Thai', u'Bars']", "Thai,Bars,Thai,"])
def test_categories_in_every_layout(raw):
    assert place(categories=raw).categories == ("Thai", "Bars")


def test_nulls_are_unknown():
    bare = place(categories=None, attributes=None, hours=None, latitude=None, longitude=None)
    assert (bare.categories, bare.attributes, bare.price, bare.hours, bare.lat) == ((), {}, None, "", None)
    assert place(hours={}).hours == ""
    assert place(latitude=0, longitude=0).lat is None


@pytest.mark.parametrize(
    "raw",
    [
        {"Take-out": True, "Wi-Fi": "free", "Parking": {"lot": False}, "Price Range": 2},
        ["RestaurantsTakeOut: True", "WiFi: free", "BusinessParking: {'lot': False}", "RestaurantsPriceRange2: 2"],
        {
            "RestaurantsTakeOut": "True",
            "WiFi": "u'free'",
            "BusinessParking": "{u'lot': False, u'valet': None}",
            "RestaurantsPriceRange2": "2",
            "Caters": "None",
        },
        {"restaurantstakeout": "TRUE", "wifi": "'free'", "parking.lot": "False", "price_range": "2.0"},
    ],
)
def test_attributes_in_every_layout(raw):
    wifi = {"WiFi.free": True, "WiFi.no": False, "WiFi.paid": False}
    assert place(attributes=raw).attributes == {"RestaurantsTakeOut": True, "BusinessParking.lot": False, **wifi}
    assert place(attributes=raw).price == 2


def test_serving_no_alcohol_differs_from_not_saying():
    assert place(attributes={"Alcohol": "u'none'"}).attributes["Alcohol.none"] is True
    assert place(attributes={"Alcohol": "None"}).attributes == {}


def test_literals_are_never_run(tmp_path):
    trap = tmp_path / "ran"
    attributes = {"Ambience": f"{{'casual': open({str(trap)!r}, 'w')}}", "Music": "[" * 5000, "HasTV": "True"}
    assert place(attributes=attributes).attributes == {"HasTV": True}
    assert not trap.exists()


def test_an_unticked_diet_is_unknown_but_no_wheelchair_access_is_a_fact():
    attributes = {"DietaryRestrictions": "{'halal': True, 'kosher': False}", "WheelchairAccessible": "False"}
    read = place(categories="Vegan", attributes=attributes)
    assert {need: read.support(need) for need in Need if read.support(need)} == {
        Need.VEGAN: Support.YES,
        Need.VEGETARIAN: Support.YES,
        Need.HALAL: Support.YES,
        Need.STEP_FREE: Support.NO,
    }


@pytest.mark.parametrize(
    "hours",
    [
        {"Monday": "18:0-2:0"},
        ["Monday 18:00-2:00"],
        {"Monday": {"open": "18:00", "close": "02:00"}},
        {"monday.open": "18:00", "monday.close": "02:00"},
        {"Monday": "18:0-2:0", "Tuesday": "11:0-14:0"},
        {"Monday": "18:0-2:0", "Tuesday": "0:0-0:0"},
    ],
)
def test_monday_night_runs_into_tuesday(hours):
    assert state(hours, 1, minutes=30) == OPEN
    assert state(hours, 1, hours=3) != OPEN
    assert state(hours, 0, minutes=30) == state(hours, 3, hours=19) == CLOSED


def test_midnight_to_midnight_is_always_open_or_unknown():
    assert place(hours=dict.fromkeys(WEEK, "0:0-0:0")).hours == "24/7"
    hours = dict.fromkeys(WEEK, "11:0-21:0") | {"Monday": "0:0-0:0"}
    assert place(hours=hours).hours == "Mo unknown; Tu-Su 11:00-21:00"


def test_a_night_stays_whole_and_a_slip_is_read_as_on_a_map():
    assert place(hours={"Tuesday": "11:0-10:0", "Monday": "18:0-2:0"}).hours == "Mo 18:00-02:00; Tu 11:00-22:00"


@given(st.lists(st.none() | st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=7, max_size=7))
def test_hours_agree_with_a_literal_reading(week):
    week = [span and (3 * span[0], 3 * span[1]) for span in week]
    hours = {day: f"{span[0]}:0-{span[1]}:0" for day, span in zip(WEEK, week, strict=True) if span}
    if not hours or set(week) == {(0, 0)}:
        return
    expected = [UNKNOWN if week[hour // 24] == (0, 0) else CLOSED for hour in range(168)]
    for day, span in enumerate(week):
        if span and span != (0, 0):
            end = 24 if span == (12, 12) else span[1] + 24 * (span[1] <= span[0])  # Noon to midnight.
            for hour in range(span[0], end):
                expected[(24 * day + hour) % 168] = OPEN
    read = place(hours=hours)
    assert [status_of(read, MONDAY + timedelta(hours=hour + 0.5), 1) for hour in range(168)] == expected


@pytest.mark.parametrize("flag", [{"is_open": 0}, {"open": False}, {"is_open": "0"}, {"is_open": "0.0"}])
def test_closed_places_are_marked(flag):
    assert place(**flag).closed
    assert not place(is_open=1).closed


def test_names_and_addresses_are_tidied():
    assert place(name='"Cr\\u00eape\n Bar"').name == "Crêpe Bar"
    assert place(full_address="1 Mill Rd\nSte 2\nTown, AZ 85000", city="Town").address == "1 Mill Rd, Town"


@pytest.mark.parametrize(
    ("name", "categories", "kind"),
    [
        ("Mill", "Steakhouses, Desserts, Bars", Kind.RESTAURANT),
        ("Mill", "Thai, Cafes, Coffee & Tea", Kind.RESTAURANT),
        ("Mill", "Italian, Pubs", Kind.RESTAURANT),
        ("Mill Tavern", "Italian, Pubs", Kind.PUB),
        ("Mill", "Sports Bars, Nightlife, Chicken Wings", Kind.PUB),
        ("Mill", "Burgers, Fast Food, Coffee & Tea", Kind.FAST_FOOD),
        ("Mill", "Food, Coffee & Tea, Sandwiches", Kind.CAFE),
        ("Mill Donuts", "Donuts, Sandwiches", Kind.SWEETS),
    ],
)
def test_kind_is_what_a_place_mainly_is(name, categories, kind):
    assert place(name=name, categories=f"Restaurants, {categories}").kind == kind


def test_a_chain_is_fast_food_in_every_branch_but_two_namesakes_are_no_chain():
    marked, unmarked = place(categories="Fast Food"), place(categories="Mexican")
    assert {branch.kind for branch in with_chains_agreeing([marked, unmarked, unmarked])} == {Kind.FAST_FOOD}
    assert with_chains_agreeing([marked, unmarked]) == [marked, unmarked]


WORDS = st.sampled_from([*WEEK, "Monday.open", "open", "close", "WiFi", "Price Range", "free", "9:0-24:0", "{[]}"])
TEXT = WORDS | st.text(max_size=12) | st.text("u'\"{}[]:,\\ 01-", max_size=12)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=4) | inner.map(repr),
    max_leaves=8,
)


@given(ANYTHING, ANYTHING, ANYTHING.map(repr) | TEXT)
def test_any_values_give_a_storable_place(attributes, hours, categories):
    result = place(attributes=attributes, hours=hours, categories=categories)
    assert json.loads(msgspec.json.encode(result))["id"] == "yelp:x"
    assert all(isinstance(value, bool) for value in result.attributes.values())
    assert not result.hours or OpeningHours(result.hours)


def test_a_literal_that_cannot_be_stored_is_unknown():
    assert place(categories="['\\ud800']", attributes="{'\\ud800': True}") == place()


def test_points_as_people_type_them():
    typed = ["39.95,-75.16", " 39.95, -75.16 ", "(39.95 -75.16)", "39.95°; −75.16°"]
    assert {parse_point(text) for text in typed} == {Point(39.95, -75.16)}
    assert {parse_point(text) for text in ["", "Tampa", "-112.07,33.45", "39,95,-75,16", "nan,nan"]} == {None}
