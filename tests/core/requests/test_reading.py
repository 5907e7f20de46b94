from datetime import UTC, datetime

import pytest

from core.errors import UserError
from core.requests.reading import RequestOptions, read_cuisines, read_distance, read_request, read_time

NOW = datetime(2026, 1, 7, 12, tzinfo=UTC)


@pytest.mark.parametrize(("typed", "km"), [("3", 3), ("2,5 km", 2.5), ("800m", 0.8), ("2 Miles", 3.219), (".5", 0.5)])
def test_distances_as_typed(typed, km):
    assert read_distance(typed, miles=False) == pytest.approx(km, abs=0.001)


@pytest.mark.parametrize("typed", ["far", "-1", "0", "1,500", "9999", "nan"])
def test_an_unusable_distance_is_refused(typed):
    with pytest.raises(UserError, match="as a distance"):
        read_distance(typed, miles=False)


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
