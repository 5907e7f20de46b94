"""Picks with no server and no vote, as the terminal asks for them."""

import dataclasses
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from bot.services.dinners.requests import Options, read_request
from core.area import Area
from core.geo import Point
from core.ranking.no_results import NoResults
from core.ranking.picks import Pick
from core.ranking.recommend import Selection, recommend
from core.requests.request import Diner, DinnerRequest
from core.requests.times import DINNER_TIME

USUAL_COUNT = 5


@dataclass(frozen=True)
class Suggestions:
    wishes: DinnerRequest
    picks: list[Pick]
    happiness: list[list[float]]
    """Picks by diners."""
    impasse: NoResults | None


def suggest(
    area: Area, diners: Sequence[Diner], options: Options, origin: Point | None, top: int | None
) -> Suggestions:
    """With `top`, that many in pure max-min order; otherwise a varied shortlist."""
    now = datetime.now(ZoneInfo(area.facts.timezone)) if area.facts.timezone else datetime.now().astimezone()
    exact = _exact_time(options.when, now)
    wishes = read_request(area, options if exact is None else dataclasses.replace(options, when=""), now, origin)
    wishes = replace(wishes, at=exact or wishes.at)
    selection = Selection(top or USUAL_COUNT, varied=not top)
    found = recommend(area, wishes, diners, selection, now=min(wishes.at, now.replace(tzinfo=None)))
    return Suggestions(wishes, found.picks(), list(found.happiness.values()), found.no_results)


def _exact_time(text: str, now: datetime) -> datetime | None:
    """An ISO time may lie in the past, so that a result can be reproduced."""
    with suppress(ValueError):
        at = datetime.fromisoformat(text)
        if ":" not in text and "T" not in text and " " not in text:
            return datetime.combine(at.date(), DINNER_TIME)
        return (at.astimezone(now.tzinfo) if at.tzinfo else at).replace(tzinfo=None)
    return None
