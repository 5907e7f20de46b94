"""When places are open. Every time here is naive and local to the place."""

from core.places.hours.rules import CLOSED, OPEN, UNKNOWN
from core.places.hours.timetable import Timetable, closes_at, hours_on, in_business, status_of
from core.places.hours.writing import edit_hours, read_hours, tidy_hours

__all__ = [
    "CLOSED",
    "OPEN",
    "UNKNOWN",
    "Timetable",
    "closes_at",
    "edit_hours",
    "hours_on",
    "in_business",
    "read_hours",
    "status_of",
    "tidy_hours",
]
