from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.geo import Point
from core.places.hours.rules import CLOSED, OPEN, UNKNOWN
from core.places.hours.timetable import Timetable, closes_at, hours_on, status_of
from core.places.hours.writing import edit_hours, read_hours
from core.places.place import Place
from core.places.regions import country_of, region_at

MONDAY = date(2027, 3, 1)
HELSINKI, AT_SEA = (60.17, 24.94), (0, -30)


def place(hours, position=HELSINKI):
    return Place("own:1", "Saffron Court", hours=hours, lat=position[0], lon=position[1])


CASES = [
    ("Mo-Fr 11:00-22:00", "2027-03-01 19:00", OPEN),
    ("Mo-Fr 11:00-22:00", "2027-03-01 21:00", OPEN),
    ("Mo-Fr 11:00-22:00", "2027-03-01 21:01", CLOSED),
    ("Mo-Fr 11:00-22:00", "2027-03-06 19:00", CLOSED),
    ("Mo-Su 11:00-22:00; We off", "2027-03-03 19:00", CLOSED),
    ("Mo 18:00-02:00", "2027-03-02 00:30", OPEN),
    ("Su 18:00-02:00", "2027-03-07 23:30", OPEN),
    ("Su 18:00-02:00", "2027-03-01 00:30", OPEN),
    ("24/7", "2027-03-07 23:59", OPEN),
    ("Mo-Fr 18:00+", "2027-03-01 19:00", OPEN),
    ("Mo-Su 11:00-22:00; PH off", "2027-12-06 19:00", CLOSED),
    ("Mo-Su 11:00-22:00; PH off", "2027-12-07 19:00", OPEN),
    ("May-Sep 11:00-22:00", "2027-03-01 19:00", CLOSED),
    ("May-Sep 11:00-22:00", "2027-06-01 19:00", OPEN),
    ("Mo 11:00-20:00, Mo 20:00-23:00 unknown", "2027-03-01 19:30", UNKNOWN),
    ('"by appointment"', "2027-03-01 19:00", UNKNOWN),
    ('Mo 11:00-22:00 open "terrace only"', "2027-03-01 19:00", OPEN),
    ("10:00-sunset", "2027-06-21 20:00", UNKNOWN),
    ("when the chef is in", "2027-03-01 19:00", UNKNOWN),
    ("", "2027-03-01 19:00", UNKNOWN),
    ("PH off", "2027-12-06 19:00", CLOSED),
    ("PH off", "2027-12-07 19:00", UNKNOWN),
    ("Dec 25 off", "2027-12-25 19:00", CLOSED),
    ("25 December closed; Su off", "2027-12-25 19:00", CLOSED),
    ("Dec 24 10:00-14:00", "2027-03-01 19:00", UNKNOWN),
    ("Dec 24-26 off", "2027-12-27 19:00", UNKNOWN),
    ("11:00-22:00; Dec 25,Mo off", "2027-03-01 19:00", CLOSED),
    ("11:00-22:00; Jul Mo off", "2027-03-01 19:00", OPEN),
    ("11:00-22:00; Mo[1] off", "2027-03-01 19:00", CLOSED),
    ("11:00-22:00; Mo[1] off", "2027-03-08 19:00", OPEN),
    ("11:00-22:00; week 09 off", "2027-03-01 19:00", CLOSED),
    ("11:00-22:00; easter off", "2027-03-28 19:00", CLOSED),
    ("11:00-22:00; PH -1 day 11:00-15:00", "2027-12-05 19:00", UNKNOWN),
    ("Sa,Mo[1],Mo[3] 11:00-22:00", "2027-03-15 19:00", OPEN),
    ("Sa,Mo[1],Mo[3] 11:00-22:00", "2027-03-08 19:00", CLOSED),
    ("11:00-22:00; SH off", "2027-03-01 19:00", OPEN),
    ("11:00-22:00; 15:00-17:00 off", "2027-03-01 14:30", CLOSED),
    ("2027 Feb 20 - 2027 Mar 5 Mo-Fr 8:00-17:00", "2027-03-01 12:00", OPEN),
    ("Mo, We 11:00-22:00", "2027-03-01 04:00", CLOSED),
    ("Mo-We", "2027-03-01 04:00", UNKNOWN),
    ("Mo-Su 11:00-04:00; Su off", "2027-03-07 01:00", OPEN),
    ("Mo-Su 11:00-04:00; Su off", "2027-03-08 01:00", CLOSED),
    ("Mo-Su 11:00-04:00; Su 11:00-20:00", "2027-03-08 01:00", CLOSED),
    ("Mo-Fr 11:30-14:00; Mo-Sa 17:00-22:00", "2027-03-01 12:00", OPEN),
    ("Mo-Su 17:00-22:00; Mo 11:00-14:00", "2027-03-01 19:00", CLOSED),
    ("Mo 5:00-13:00", "2027-03-01 06:00", OPEN),
    ("Mo 1700-2130", "2027-03-01 19:00", OPEN),
    ("07:00am - 12:00am", "2027-03-01 22:30", OPEN),
    ("13:00-late", "2027-03-01 21:00", OPEN),
    ("13:00-late", "2027-03-01 23:30", UNKNOWN),
    ("Mo 13:00-18:00+", "2027-03-01 21:00", UNKNOWN),
    ("Su 10-16 Mo１１：００～２２：００;", "2027-03-01 19:00", OPEN),
    ('Mo 09:00-16:00 || "ring us"', "2027-03-01 19:00", CLOSED),
]
PLACES = [
    *(place(hours) for hours, _, _ in CASES),
    *(Place("own:2", "Kitchen", hours=hours, kitchen_hours="12:00-20:00; Mo off") for hours in ("", "11:00-19:00")),
    Place("own:3", "Pop-up", hours="24/7", first_day=date(2027, 1, 1), last_day=date(2028, 1, 1)),
]


@pytest.mark.parametrize(("hours", "at", "expected"), CASES)
def test_status_for_an_hour(hours, at, expected):
    assert status_of(place(hours), datetime.fromisoformat(at), 60) == expected


@given(st.datetimes(datetime(2026, 1, 1), datetime(2029, 1, 1)), st.integers(0, 2000))
def test_a_saved_timetable_agrees_with_each_place(at, minutes):
    timetable = Timetable(PLACES, Timetable.build(PLACES).spans)
    assert timetable.status(at, minutes).tolist() == [status_of(one, at, minutes) for one in PLACES]


def test_a_timetable_of_no_places():
    assert Timetable.build([]).status(datetime(2027, 3, 1), 60).tolist() == []


def test_a_place_without_a_holiday_calendar_keeps_its_ordinary_hours():
    assert status_of(place("Mo-Su 11:00-22:00; PH off", AT_SEA), datetime(2027, 3, 1, 19), 60) == OPEN


@pytest.mark.parametrize(
    ("hours", "closing", "shown"),
    [
        ("Mo-Su 11:00-14:00,17:00-22:00", datetime(2027, 3, 1, 22), "11:00-14:00, 17:00-22:00"),
        ("Mo-Su 18:00-02:00", datetime(2027, 3, 2, 2), "18:00-02:00"),
        ("Mo 18:00-24:00", datetime(2027, 3, 2), "18:00-24:00"),
        ("Mo 18:00+", None, "18:00+"),
        ("24/7", None, "00:00-24:00"),
        ("Tu 11:00-22:00", None, "closed"),
        ("", None, ""),
    ],
)
def test_closing_time_and_the_days_hours(hours, closing, shown):
    assert closes_at(place(hours), datetime(2027, 3, 1, 19)) == closing
    assert hours_on(place(hours), MONDAY) == shown


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Mon-Fri 11am-10pm, Sat 12-23", "Mo-Fr 11:00-22:00; Sa 12:00-23:00"),
        ("daily 9-22", "Mo-Su 09:00-22:00"),
        ("M-F 11:30-9:30", "Mo-Fr 11:30-21:30"),
        ("Mo-Fr 11:30-9:30", "Mo-Fr 11:30-21:30"),
        ("Sat 9-10", "Sa 09:00-22:00"),
        ("Sat 6-10", None),
        ("Sat 6 till late", None),
        ("9-5", "Mo-Su 09:00-17:00"),
        ("Tues – Sun: 11.30–2.30 & 5–10", "Tu-Su 11:30-14:30,17:00-22:00"),
        ("Weekdays 6-10pm", "Mo-Fr 18:00-22:00"),
        ("Mon 11-9 p.m.", "Mo 11:00-21:00"),
        ("noon to midnight on Saturdays and Sundays", "Sa-Su 12:00-24:00"),
        ("11am-10pm, closed Mondays", "Tu-Su 11:00-22:00"),
        ("Every day 9-22; Sun 12-20; Mon closed", "Tu-Sa 09:00-22:00; Su 12:00-20:00"),
        ("Mon 11-14\nMon 17-22", "Mo 11:00-14:00,17:00-22:00"),
        ("Fri 18-2, Sat 12-20", "Fr 18:00-02:00; Sa 12:00-20:00"),
        ("Sat-Mon 1100-2200", "Mo 11:00-22:00; Sa-Su 11:00-22:00"),
        ("Open 24 hours", "Mo-Su 00:00-24:00"),
        ("Mo-Su 11:00-22:00; PH off", "Mo-Su 11:00-22:00; PH off"),
        ("24/7", "Mo-Su 00:00-24:00"),
        *[(text, None) for text in ("", "evenings", "Mo-Fr", "Mon 11-35", "daily 9-22 except August", "summer 9-22")],
        ("Mo-Sa 11:00-10:00", "Mo-Sa 11:00-22:00"),
        ("Su 10:00-11:30", "Su 10:00-11:30"),
    ],
)
def test_typed_hours(typed, expected):
    assert read_hours(typed) == expected


WORDS = ["Mon", "Fr", "sun", "-", ",", ";", " ", "9", "12", "24", "00", ":30", "pm", "am", "closed", "PH", "+", "daily"]


@given(st.lists(st.sampled_from(WORDS), max_size=9).map("".join) | st.text())
def test_whatever_is_understood_can_be_evaluated(text):
    if hours := read_hours(text):
        assert all(hours_on(place(hours), MONDAY + timedelta(day)) for day in range(7))


@pytest.mark.parametrize(
    ("position", "region"),
    [((51.48, -3.18), "GB-WLS"), ((54.89, -2.94), "GB-ENG"), ((41.39, 2.17), "ES-CT"), ((43.77, 11.25), "IT-FI")],
)
def test_a_position_gives_the_region(position, region):
    assert region_at(Point(*position)) == region


def test_a_zone_gives_its_country_by_any_of_its_names_or_none():
    zones = ("Asia/Kolkata", "US/Eastern", "UTC", "EST5EDT", "")
    assert list(map(country_of, zones)) == ["IN", "US", "", "", ""]


@pytest.mark.parametrize(
    ("old", "typed", "expected"),
    [
        ("Mo-Su 11:00-22:00", "Wed closed", "Mo-Tu 11:00-22:00; Th-Su 11:00-22:00"),
        ("Mo-Su 11:00-22:00; Su off", "Sun 12-9", "Mo-Sa 11:00-22:00; Su 12:00-21:00"),
        ("Mo-Su 17:00-22:00", "Sun 11-14", "Mo-Sa 17:00-22:00; Su 11:00-14:00"),
        ("", "Sun 12-9", "Mo-Sa unknown; Su 12:00-21:00"),
        ("Mo-Fr 11:00-22:00", "closed on holidays", "Mo-Fr 11:00-22:00; PH off"),
        ("Mo-Fr 11:00-22:00; PH off", "daily 9-17", "Mo-Su 09:00-17:00"),
        ("Mo-Su 11:00-22:00; Dec 25 off", "Sat 9-17", "Sa 09:00-17:00; Mo-Fr,Su 11:00-22:00; Dec 25 off"),
    ],
)
def test_editing_some_days(old, typed, expected):
    assert edit_hours(place(old), typed)["hours"] == expected


@pytest.mark.parametrize("typed", ["closed until march", "shut till monday", "closed until 15 jan"])
def test_the_day_that_a_place_opens_again_is_not_taken_for_one_that_it_is_shut(typed):
    assert not edit_hours(place("Mo-Su 11:00-22:00"), typed).get("hours")


@given(st.sampled_from(PLACES), st.integers(0, 6), st.sampled_from(["closed", "12-9", "8-11am", "18-02"]))
def test_an_edit_leaves_the_other_days_as_they_were(old, weekday, times):
    before = place(old.hours)
    after = place(edit_hours(before, f"{MONDAY + timedelta(weekday):%a} {times}")["hours"])
    for day in (MONDAY + timedelta(number) for number in range(28) if number % 7 != weekday):
        for hour in (9, 13, 19):
            at = datetime(day.year, day.month, day.day, hour)
            assert status_of(after, at, 60) == status_of(before, at, 60)
