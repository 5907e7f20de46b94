"""Canteens that are mapped as restaurants. They welcome outsiders at lunch, but few are open for dinner."""

import re
from collections.abc import Mapping

from core.text import fold


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(fold, phrases.split(',')))})\b")


_CATERERS = "sodexo, aramark, eurest, compass group, chartwells, elior, antell, unicafe, fazer food, crous"
_OPERATOR = _any_of(
    f"{_CATERERS}, amica, university, universität, université, universidad, college, hospital, dining services"
    ", studentenwerk, studierendenwerk"
)
# A bare "canteen" or "cantina" is more often the name of an ordinary restaurant.
_NAME = _any_of(
    f"{_CATERERS}, dining hall, staff canteen, staff restaurant, student canteen, refectory, mensa, menza"
    ", betriebsrestaurant, restaurant universitaire, comedor universitario, lounasravintola, henkilöstöravintola"
    ", lunchrestaurang, personalrestaurang"
)
_UNSPACED_NAME = re.compile("員工餐廳|學生餐廳|员工餐厅|学生食堂|社員食堂|구내식당|학생식당")


def is_likely_canteen(name: str, tags: Mapping[str, str]) -> bool:
    """Whether the name or the operator suggests a canteen, and no hours say when it is open."""
    operator = fold(f"{tags.get('operator', '')} {tags.get('brand', '')}")
    signs = _OPERATOR.search(operator) or _NAME.search(fold(name)) or _UNSPACED_NAME.search(name)
    return bool(signs) and "opening_hours" not in tags
