"""A full listing is a sign of a good place, but only for what the place has."""

import pytest

from core.places.diets import Need, Support
from core.taste.prior import own_signs
from tests.towns import place


@pytest.mark.parametrize(
    ("facts", "is_merit"),
    [
        ({"supports": {Need.STEP_FREE: Support.NO}, "attributes": {"WheelchairAccessible": False}}, False),
        ({"supports": {Need.VEGAN: Support.NO}}, False),
        ({"attributes": {"OutdoorSeating": False, "WiFi.no": True, "Smoking.no": True, "Alcohol.none": True}}, False),
        ({"supports": {Need.STEP_FREE: Support.NO, Need.HALAL: Support.YES}}, True),
        ({"attributes": {"OutdoorSeating": True}}, True),
    ],
)
def test_a_tag_that_says_no_is_no_merit(facts, is_merit):
    tagged, bare = (own_signs(place("Heron", "Thai", **stated))["well described"] for stated in (facts, {}))
    assert tagged > bare if is_merit else tagged == bare
