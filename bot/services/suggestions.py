"""Picks with no server and no vote, as the terminal asks for them."""

import dataclasses
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from bot.services.wishes import Options, read_wishes
from core.area import Area
from core.geo import Point
from core.group.impasse import Impasse, find_impasse
from core.group.limits import ruled_out
from core.group.picks import Pick, describe_pick
from core.group.privacy import PublicView
from core.group.ranking import rank
from core.group.request import Diner, Wishes
from core.when import DINNER_TIME

USUAL_COUNT = 5


@dataclass(frozen=True)
class Suggestions:
    wishes: Wishes
    picks: list[Pick]
    happiness: list[list[float]]
    """Picks by diners."""
    impasse: Impasse | None


def suggest(
    area: Area, diners: Sequence[Diner], options: Options, origin: Point | None, top: int | None
) -> Suggestions:
    """With `top`, that many in pure max-min order; otherwise a varied shortlist."""
    now = datetime.now(ZoneInfo(area.facts.timezone)) if area.facts.timezone else datetime.now().astimezone()
    exact = _exact_time(options.when, now)
    wishes = read_wishes(area, options if exact is None else dataclasses.replace(options, when=""), now, origin)
    wishes = replace(wishes, at=exact or wishes.at)
    ranking = rank(area, diners, wishes)
    rows = ranking.best(top) if top else ranking.shortlist(USUAL_COUNT)
    occasion, earliest = ranking.occasion, min(wishes.at, now.replace(tzinfo=None))
    impasse = None if rows else find_impasse(occasion, ruled_out(occasion, diners), earliest)
    picks = [describe_pick(ranking, row, diners, PublicView.unrestricted(diners)) for row in rows]
    return Suggestions(wishes, picks, ranking.happiness[:, rows].T.tolist(), impasse)


def _exact_time(text: str, now: datetime) -> datetime | None:
    """An ISO time may lie in the past, so that a result can be reproduced."""
    with suppress(ValueError):
        at = datetime.fromisoformat(text)
        if ":" not in text and "T" not in text and " " not in text:
            return datetime.combine(at.date(), DINNER_TIME)
        return (at.astimezone(now.tzinfo) if at.tzinfo else at).replace(tzinfo=None)
    return None
