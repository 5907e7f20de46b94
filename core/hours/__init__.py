"""When places are open. Every time here is naive and local to the place."""

from core.hours.rules import CLOSED, OPEN, UNKNOWN, closes_at, hours_on, status_of
from core.hours.timetable import Timetable
from core.hours.typed import read_hours

__all__ = ["CLOSED", "OPEN", "UNKNOWN", "Timetable", "closes_at", "hours_on", "read_hours", "status_of"]
