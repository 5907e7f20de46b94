"""When the places of an imported map are offered."""

import json
from datetime import UTC, datetime

import pytest

from storage.sources.osm import read_osm_json
from tests.harness import running
from tests.towns import install

LEEDS, EDINBURGH, MUNICH, BERLIN = (53.8, -1.55), (55.95, -3.19), (48.14, 11.58), (52.52, 13.4)
NOT_ON_HOLIDAYS = {"opening_hours": "Mo-Su 11:00-23:00; PH off"}

# For each kind: where, the tags, and what the card says of the place at each time. None is not offered.
CASES = {
    "only a closed day": (LEEDS, {"opening_hours": "Mo off"}, {"mon 7pm": None, "tue 7pm": "hours unknown"}),
    "a list of days": (LEEDS, {"opening_hours": "Mo-Su, PH 10:00-22:00"}, {"sat 4am": None, "sat 7pm": "until 22:00"}),
    "a late night": (LEEDS, {"opening_hours": "Fr-Sa 11:00-04:00; Su 12:00-22:00"}, {"sat 23:30": "until 04:00"}),
    "slips": (LEEDS, {"opening_hours": "Su–Th  1100-1500,Fr-Sa 5pm - 11pm"}, {"thu 7pm": None, "fri 7pm": "until 23"}),
    "the kitchen": (
        LEEDS,
        {"opening_hours": "12:00-24:00", "opening_hours:kitchen": "12:00-20:00"},
        {"thu 8:30pm": None, "thu 7:30pm": "until 20:00"},
    ),
    "a weekend holiday": (LEEDS, NOT_ON_HOLIDAYS, {"25 Dec 7pm": None, "27 Dec 7pm": None, "30 Nov 7pm": "open"}),
    "Scotland": (EDINBURGH, NOT_ON_HOLIDAYS, {"30 Nov 7pm": None, "30 Aug 7pm": "open"}),
    "Bavaria": (MUNICH, NOT_ON_HOLIDAYS, {"1 Nov 7pm": None, "2 Nov 7pm": "open"}),
    "dates": (
        BERLIN,
        {"opening_hours": "24/7", "opening_date": "2027-09-01", "end_date": "2027-10-01"},
        {"20 Aug 7pm": None, "20 Sep 7pm": "open", "20 Oct 7pm": None},
    ),
}


@pytest.mark.parametrize("kind", CASES)
async def test_a_place_is_offered_only_when_it_serves(tmp_path, kind):
    (lat, lon), tags, expected = CASES[kind]
    node = {
        "type": "node",
        "id": 1,
        "lat": lat,
        "lon": lon,
        "tags": {"amenity": "restaurant", "name": "Quince", **tags},
    }
    install(tmp_path, "town", read_osm_json(json.dumps({"elements": [node]}).encode()).places)
    async with running(tmp_path, start=datetime(2027, 8, 11, 9, tzinfo=UTC)) as world:
        await world.admin.do("admin setup", area="town")
        for when, shown in expected.items():
            card = await world.admin.dinner(when=when)
            assert card.picks == (["Quince"] if shown else []), when
            assert (shown or "Nothing fits") in card.text, when
