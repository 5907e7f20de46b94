import asyncio
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.request_wording import summary
from bot.services.dinners import requests, suggestions
from core.errors import UserError
from core.places.cuisines import with_parents
from core.places.diets import Support
from core.ranking.diner import Diner
from core.requests.forms import RequestText, read_cuisines, setting_for
from core.requests.occasions import OCCASIONS
from core.requests.reader import understand
from core.requests.reading import Setting
from core.requests.request import Topic
from tests.towns import area_of, at

NOW = datetime(2026, 1, 7, 12, tzinfo=UTC)


def read_request(area, **options):
    reading = asyncio.run(requests.read_request(area, RequestText(**options), setting_for(area, NOW)))
    if reading.problem:
        raise UserError(reading.problem)
    return reading.request


def read_distance(area, typed):
    return read_request(area, within=typed).within_km


@pytest.mark.parametrize(("typed", "km"), [("3", 3), ("2,5 km", 2.5), ("800m", 0.8), ("2 Miles", 3.219), (".5", 0.5)])
def test_distances_as_typed(demo_area, typed, km):
    assert read_distance(demo_area, typed) == pytest.approx(km, abs=0.001)


@pytest.mark.parametrize("typed", ["far", "-1", "0", "1,500", "9999 km", "nan"])
def test_an_unusable_distance_is_refused(demo_area, typed):
    with pytest.raises(UserError, match="as a distance"):
        read_distance(demo_area, typed)


@pytest.mark.parametrize(
    ("country", "own", "foreign"),
    [("GB", "20 quid", "200 kr"), ("SE", "200 kronor", "£20"), ("JP", "¥2000", "20 dollars"), ("CA", "$20", "20 eur")],
)
def test_a_budget_in_other_money_than_the_towns_is_a_doubt(country, own, foreign):
    assert understand(f"under {own}", Setting(NOW, country)).is_certain
    assert "Prices here are in" in understand(f"under {foreign}", Setting(NOW, country)).doubts[0]


def test_cuisines_as_typed():
    assert read_cuisines("Thai food, SUSHI or mexcan") == ("Thai", "Sushi Bars", "Mexican")
    with pytest.raises(UserError, match="qwerty"):
        read_cuisines("thai, qwerty")


def test_a_craving_is_a_dish_or_else_a_cuisine(demo_area):
    def read(craving):
        request = read_request(demo_area, craving=craving)
        return request.craving, tuple(request.wanted(Topic.CUISINE))

    assert read("Pad Thai") == ("pad thai", ())
    assert read("thai") == ("", ("Thai",))
    with pytest.raises(UserError, match="a dish called “qwerty”"):
        read("qwerty")


def test_a_past_time_is_read_only_in_the_terminal(demo_area):
    assert suggestions.read(demo_area, RequestText(when="2020-03-06T18:00")).times == [datetime(2020, 3, 6, 18)]
    with pytest.raises(UserError, match="has passed"):
        read_request(demo_area, when="2020-03-06T18:00")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"cuisine": "sushi or thai"}, "cuisine Sushi Bars, cuisine Thai"),
        ({"craving": "sushi or thai"}, "cuisine Sushi Bars, cuisine Thai"),
        ({"cuisine": "vegan, thai"}, "cuisine Vegan, need vegan, cuisine Thai"),
        ({"wanted": "vegan, thai"}, "need vegan, cuisine Thai"),
        ({"cuisine": "halal"}, "cuisine Halal, need halal"),
        ({"craving": "halal"}, "cuisine Halal, need halal"),
        ({"craving": "breakfast"}, "cuisine Breakfast & Brunch"),
        ({"cuisine": "breakfast"}, "cuisine Breakfast & Brunch"),
        ({"wanted": "brunch"}, "cuisine Breakfast & Brunch"),
        ({"craving": "vegan burger"}, "need vegan, dish burger"),
        ({"cuisine": "vegan burger"}, "need vegan, dish burger"),
        ({"cuisine": "cheap thai"}, "price 1-1, cuisine Thai"),
        ({"craving": "cheap"}, "price 1-1"),
        ({"within": "500"}, "distance 0.5"),
        ({"within": "5 min walk"}, "walk 5.0"),
        ({"cuisine": "not pizza"}, "no cuisine Pizza"),
        ({"craving": "anything but sushi"}, "no cuisine Sushi Bars"),
        ({"unwanted": "pizza or sushi, no pork"}, "no cuisine Pizza, no cuisine Sushi Bars, no ingredient pork"),
        ({"craving": "quick"}, "occasion quick"),
        ({"sentence": "cheap", "budget": "$$"}, "price 1-2"),
    ],
)
def test_the_named_options_take_everyday_words(demo_area, options, expected):
    request = read_request(demo_area, **options)
    wishes = (f"{'' if one.wanted else 'no '}{one.topic} {one.value or one.amount}" for one in request.wishes)
    assert (", ".join(wishes), request.at) == (expected, datetime(2026, 1, 7, 19))


@pytest.mark.parametrize(
    ("sentence", "when", "hour"), [("fri, cheap", "8pm", 20), ("", "fri 7-8pm", 19), ("fri", "20", 20)]
)
def test_the_time_in_an_option_is_laid_over_the_sentence(demo_area, sentence, when, hour):
    assert read_request(demo_area, sentence=sentence, when=when).at == datetime(2026, 1, 9, hour)


@pytest.mark.parametrize(
    ("options", "refusal"),
    [
        ({"craving": "tomorrow"}, "a dish called"),
        ({"when": "fri thai"}, "as a time"),
        ({"wanted": "sushi is fine now"}, "can't ask for"),
        ({"unwanted": "vegan"}, "can't rule out"),
        ({"budget": "up the budget to 40"}, "as a budget"),
    ],
)
def test_what_an_option_cannot_hold_is_refused_and_not_dropped(demo_area, options, refusal):
    with pytest.raises(UserError, match=refusal):
        read_request(demo_area, **options)


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"sentence": "dim sum"}, "Chinese"),
        ({"craving": "dim sum"}, "Chinese"),
        ({"sentence": "ramen"}, "ramen"),
        ({"sentence": "korean"}, "Korean"),
    ],
)
def test_a_food_that_no_place_is_known_to_have_is_taken_more_broadly_as_a_guess(options, wanted):
    area = area_of([at(1, "Jade", "Chinese"), at(2, "Ramen Ya", "Japanese"), at(3, "Bap", "Burgers")])
    reading = asyncio.run(requests.read_request(area, RequestText(**options), setting_for(area, NOW)))
    assert (summary(reading.wishes), reading.is_certain) == ([wanted], wanted != "Chinese")


def test_what_is_ruled_out_is_said_in_english(demo_area):
    request = read_request(demo_area, sentence="not quiet, not outside, no pizza")
    assert summary(request.wishes) == ["not quiet", "not outdoors", "no pizza"]


WISHES = "thai|sushi or ramen|pizza and pasta|vegan burger|pub|cheap|under 12 dollars|within 100 m|near Saffron Court"
LIMITS = "not pizza|no indian or sushi|no fast food|not Saffron Court|step-free|vegan|no pork|not quiet"


@given(
    st.lists(st.sampled_from([*WISHES.split("|"), *OCCASIONS]), max_size=4), st.sets(st.sampled_from(LIMITS.split("|")))
)
def test_no_pick_is_excluded_or_breaks_a_need_however_narrow_the_request(demo_area, wishes, limits):
    request = read_request(demo_area, sentence="; ".join(["fri 7", *wishes, *sorted(limits)]))
    found = suggestions.suggest(demo_area, [Diner(demo_area.taste.crowd)], request, None)
    assert found.picks() or found.no_results
    for place in (pick.place for pick in found.picks()):
        assert with_parents(place.categories).isdisjoint(request.refused(Topic.CUISINE))
        assert place.kind not in request.refused(Topic.KIND)
        assert place.id not in request.place_ids(wanted=False)
        assert Support.NO not in map(place.support, request.preferences.needs)
