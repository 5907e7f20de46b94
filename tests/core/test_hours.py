from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.hours import CLOSED, OPEN, UNKNOWN, Timetable, closes_at, hours_on, read_hours, status_of
from core.places import Place

MONDAY = date(2027, 3, 1)
HELSINKI, DELHI = (60.17, 24.94), (28.6, 77.2)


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
]
PLACES = [place(hours) for hours, _, _ in CASES]


@pytest.mark.parametrize(("hours", "at", "expected"), CASES)
def test_status_for_an_hour(hours, at, expected):
    assert status_of(place(hours), datetime.fromisoformat(at), 60) == expected


@given(st.datetimes(datetime(2026, 1, 1), datetime(2029, 1, 1)), st.integers(0, 2000))
def test_a_saved_timetable_agrees_with_each_place(at, minutes):
    timetable = Timetable.from_arrays(Timetable.build(PLACES).to_arrays(), PLACES)
    assert timetable.status(at, minutes).tolist() == [status_of(one, at, minutes) for one in PLACES]


def test_a_timetable_of_no_places():
    assert Timetable.build([]).status(datetime(2027, 3, 1), 60).tolist() == []


def test_a_country_without_a_holiday_calendar_keeps_its_ordinary_hours():
    assert status_of(place("Mo-Su 11:00-22:00; PH off", DELHI), datetime(2027, 3, 1, 19), 60) == OPEN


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
