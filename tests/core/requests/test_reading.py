import asyncio
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.services.dinners import requests
from core.errors import UserError
from core.places.cuisines import with_parents
from core.places.diets import Support
from core.ranking.diner import Diner
from core.ranking.recommend import Selection, recommend
from core.requests.occasions import OCCASIONS
from core.requests.phrases import meanings
from core.requests.reading import read_cuisines, read_time, setting_for, understand_options
from core.requests.request import RequestOptions

NOW = datetime(2026, 1, 7, 12, tzinfo=UTC)


def read_request(area, options, now):
    return asyncio.run(requests.read_request(area, options, setting_for(area, now), None)).settled()


def read_distance(area, typed):
    return understand_options(area, RequestOptions(within=typed), setting_for(area, NOW)).within_km


@pytest.mark.parametrize(("typed", "km"), [("3", 3), ("2,5 km", 2.5), ("800m", 0.8), ("2 Miles", 3.219), (".5", 0.5)])
def test_distances_as_typed(demo_area, typed, km):
    assert read_distance(demo_area, typed) == pytest.approx(km, abs=0.001)


@pytest.mark.parametrize("typed", ["far", "-1", "0", "1,500", "9999 km", "nan"])
def test_an_unusable_distance_is_refused(demo_area, typed):
    with pytest.raises(UserError, match="as a distance"):
        read_distance(demo_area, typed)


def test_cuisines_as_typed():
    assert read_cuisines("Thai food, SUSHI or mexcan") == ("Thai", "Sushi Bars", "Mexican")
    with pytest.raises(UserError, match="qwerty"):
        read_cuisines("thai, qwerty")


def test_a_craving_is_a_dish_or_else_a_cuisine(demo_area):
    def read(craving):
        request = read_request(demo_area, RequestOptions(craving=craving), NOW)
        return request.craving, request.cuisines

    assert read("Pad Thai") == ("pad thai", ())
    assert read("thai") == ("", ("Thai",))
    with pytest.raises(UserError, match="a dish called “qwerty”"):
        read("qwerty")


def test_a_past_time_is_read_only_where_it_is_allowed():
    assert read_time("2020-03-06T18:00+02:00", NOW, allow_past=True) == datetime(2020, 3, 6, 16)
    with pytest.raises(UserError, match="has passed"):
        read_time("2020-03-06T18:00", NOW)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"cuisine": "sushi or thai"}, {"cuisines": ("Sushi Bars", "Thai")}),
        ({"craving": "sushi or thai"}, {"cuisines": ("Sushi Bars", "Thai"), "craving": ""}),
        ({"cuisine": "vegan, thai"}, {"cuisines": ("Vegan", "Thai")}),
        ({"cuisine": "halal"}, {"cuisines": ("Halal",)}),
        ({"craving": "halal"}, {"cuisines": ("Halal",)}),
        ({"craving": "breakfast"}, {"cuisines": ("Breakfast & Brunch",), "at": datetime(2026, 1, 7, 19)}),
        ({"cuisine": "local or thai"}, {"wants": ()}),
        ({"cuisine": "breakfast"}, {"cuisines": ("Breakfast & Brunch",)}),
        ({"craving": "vegan burger"}, {"needs": ("vegan",), "craving": "burger"}),
        ({"cuisine": "vegan burger"}, {"needs": ("vegan",), "craving": "burger"}),
        ({"cuisine": "cheap thai"}, {"cuisines": ("Thai",), "max_price": 1}),
        ({"craving": "cheap"}, {"craving": "", "max_price": 1}),
        ({"within": "500"}, {"within_km": 0.5}),
        ({"within": "5 min walk"}, {"within_km": 5 / 15, "on_foot": True}),
        ({"cuisine": "not pizza"}, {"cuisines": (), "not_cuisines": ("Pizza",)}),
        ({"craving": "anything but sushi"}, {"craving": "", "not_cuisines": ("Sushi Bars",)}),
        ({"craving": "quick"}, {"craving": "", "wants": ("quick",)}),
        ({"cuisine": "thai, chinese", "craving": "noodles"}, {"cuisines": ("Thai", "Chinese"), "dishes": ()}),
        ({"text": "fri, cheap", "when": "8pm", "price": 2}, {"at": datetime(2026, 1, 9, 20), "max_price": 2}),
        ({"when": "fri 7-8pm"}, {"at": datetime(2026, 1, 9, 19)}),
    ],
)
def test_the_named_options_take_everyday_words(demo_area, options, expected):
    request = read_request(demo_area, RequestOptions(**options), NOW)
    assert {name: getattr(request, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"when": "Saturday 11 February"}, "Wednesday 11 February or Saturday 14 February"),
        ({"craving": "tomorrow"}, "a dish called"),
        ({"when": "fri thai"}, "as a time"),
    ],
)
def test_what_an_option_cannot_hold_is_refused_and_not_dropped(demo_area, options, refusal):
    with pytest.raises(UserError, match=refusal):
        read_request(demo_area, RequestOptions(**options), NOW)


def test_every_wish_that_is_read_has_an_effect():
    assert {meaning.value for meaning in meanings().values() if meaning.sort == "want"} == OCCASIONS.keys()


WISHES = "thai|sushi or ramen|pizza and pasta|vegan burger|pub|cheap|under 12 dollars|within 100 m|near Saffron Court"
LIMITS = "not pizza|no indian or sushi|no fast food|not Saffron Court|step-free|vegan|no pork|not quiet"


@given(
    st.lists(st.sampled_from([*WISHES.split("|"), *OCCASIONS]), max_size=4), st.sets(st.sampled_from(LIMITS.split("|")))
)
def test_no_pick_is_excluded_or_breaks_a_need_however_narrow_the_request(demo_area, wishes, limits):
    request = read_request(demo_area, RequestOptions(text="; ".join(["fri 7", *wishes, *sorted(limits)])), NOW)
    found = recommend(demo_area, request, [Diner(demo_area.taste.crowd)], Selection(6), public=True)
    assert found.happiness or found.no_results
    for place in (pick.place for pick in found.picks()):
        assert with_parents(place.categories).isdisjoint(request.not_cuisines)
        assert place.kind not in request.not_kinds
        assert place.id not in {one.id for one in request.not_places}
        assert Support.NO not in map(place.support, request.needs)
