"""A canteen that is mapped as a restaurant counts as a café, which suits lunch and not dinner."""

import json

import pytest

from core.places.place import Kind
from storage.sources.osm import read_osm_file
from tests.standins.maps import node


@pytest.mark.parametrize(
    ("name", "tags", "kind"),
    [
        ("Heron Court", {"operator": "Sodexo UK"}, Kind.CAFE),
        ("Heron Court", {"operator": "University of Exley"}, Kind.CAFE),
        ("Mensa Nord", {}, Kind.CAFE),
        ("青鷺員工餐廳", {}, Kind.CAFE),
        ("Heron Court", {"operator": "University of Exley", "opening_hours": "17:00-22:00"}, Kind.RESTAURANT),
        ("The Canteen", {}, Kind.RESTAURANT),
        ("College Arms", {"operator": "Heron Inns"}, Kind.RESTAURANT),
    ],
)
def test_a_canteen_is_known_by_its_name_or_operator(tmp_path, name, tags, kind):
    (tmp_path / "map").write_text(json.dumps({"elements": [node(1, name, **tags)]}))
    assert [place.kind for place in read_osm_file(tmp_path / "map").places] == [kind]
