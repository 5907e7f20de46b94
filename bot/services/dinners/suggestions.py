"""Picks with no server and no vote, as the terminal asks for them."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from bot.services.dinners.requests import Reading, read_request
from bot.services.geocoding import Geocoder
from core.area import Area
from core.geo import Point
from core.ranking.diner import Diner
from core.ranking.recommend import Recommendation, Selection, recommend
from core.requests.reading import setting_for
from core.requests.request import DinnerRequest, Preferences, RequestOptions, check_party_size
from storage.sources.member_links import read_yelp_id

USUAL_COUNT = 5


def yelp_diners(area: Area, written: Sequence[str], guests: int, shared: Preferences) -> list[Diner]:
    """A diner for each Yelp ID or link, then the guests. With nobody named there is one guest."""
    yelp_ids = dict.fromkeys(text if area.taste.history(text) else read_yelp_id(text) for text in written)
    check_party_size(len(yelp_ids) + guests)
    return [Diner.from_yelp(area, yelp_id, shared) for yelp_id in [*yelp_ids, *[None] * (guests or not yelp_ids)]]


def read(area: Area, options: RequestOptions, geocode: Geocoder | None = None, centre: Point | None = None) -> Reading:
    setting = setting_for(area, _now(area))
    return asyncio.run(read_request(area, options, setting, geocode, centre, allow_past=True))


def suggest(area: Area, diners: Sequence[Diner], request: DinnerRequest, top: int | None) -> Recommendation:
    """Recommend the `top` places in pure max-min order or, without `top`, a varied shortlist."""
    selection = Selection(top or USUAL_COUNT, varied=not top, suggested=[place.id for place in request.places])
    return recommend(area, request, diners, selection, now=min(request.at, _now(area).replace(tzinfo=None)))


def _now(area: Area) -> datetime:
    return datetime.now(ZoneInfo(area.facts.timezone)) if area.facts.timezone else datetime.now().astimezone()
