import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.geo import Point
from core.places.finder import Finder
from core.places.name_index import NameIndex
from core.places.name_matching import Fit
from core.places.place import Place

PLACES = [
    Place("garden", "Saffron Court Garden", lat=50.02, lon=10.0),
    Place("saffron", "Saffron Court", lat=50.0, lon=10.0, address="4 Mill Lane, Exley"),
    Place("little", "Little Saffron", lat=50.03, lon=10.0),
    Place("leon", "Café Léon's", lat=50.04, lon=10.0),
    Place("zhar", "Жар Птица", other_names=("Firebird",), lat=50.05, lon=10.0),
    Place("quay", "Burger Barn", lat=50.1, lon=10.0, address="1 Quay Street"),
    Place("hill", "Burger Barn", lat=50.101, lon=10.0, address="20 Hill Street"),
    Place("old-otter", "Otter", lat=50.2, lon=10.0, closed=True),
    Place("otter", "Otter", lat=50.2, lon=10.0),
    Place("nowhere", "Gran's Table"),
]
FINDER = Finder.of(PLACES)


def found(text):
    return [PLACES[row].id for row in FINDER.search(text)]


def test_the_whole_name_comes_before_beginnings_and_words():
    assert found("saffron court") == ["saffron", "garden"]
    assert found("saff") == ["saffron", "garden", "little"]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("cafe leons", "leon"),
        ("LEON", "leon"),
        ("safron cuort", "saffron"),
        ("safro", "saffron"),
        ("court saffron", "saffron"),
        ("the saffron court restaurant", "saffron"),
        ("saffroncourt", "saffron"),
        ("жар", "zhar"),
        ("zhar ptitsa", "zhar"),
        ("zar ptica", "zhar"),
        ("firebird", "zhar"),
        ("burger barn hill", "hill"),
        ("burger barn on quay st", "quay"),
        ("otter", "otter"),
        ("otter bar", "otter"),
    ],
)
def test_search_forgives(text, first):
    assert found(text)[0] == first


@pytest.mark.parametrize("text", ["", "?!", "xylophone", "mill lane", "saffron xylophone", "xylophone cafe"])
def test_text_that_resembles_no_name_finds_nothing(text):
    assert found(text) == []


def test_exact_lists_every_branch():
    assert FINDER.named("BURGER barn") == [5, 6]
    assert FINDER.named("burger") == FINDER.named("") == []


@pytest.mark.parametrize(
    ("name", "position", "address", "expected"),
    [
        ("Saffron Court", Point(50.0005, 10), "", "saffron"),
        ("Restaurant Saffron Court", Point(50.001, 10), "", "saffron"),
        ("Saffron Court Indian Dining", Point(50.0001, 10), "", "saffron"),
        ("Saffron Court", Point(48, 2), "", None),
        ("Otter Theatre", Point(50.2001, 10), "", None),
        ("Otter Thai Kitchen", Point(50.2001, 10), "", "otter"),
        ("Corner Pharmacy", Point(50, 10), "", None),
        ("Saffron Court", None, "", "saffron"),
        ("Saffron Court", None, "4 Mill Ln, Exley", "saffron"),
        ("Saffron Court", None, "4 Rue Neuve, Paris", None),
        ("Saffron", None, "", None),
        ("Burger Barn", None, "", None),
        ("Burger Barn", None, "20 Hill St", "hill"),
        ("Burger Barn", Point(50.1001, 10), "", "quay"),
        ("Burger Barn", Point(50.1005, 10), "", None),
        ("Otter", Point(50.2, 10), "", "otter"),
        ("Grans Table", Point(50, 10), "", "nowhere"),
    ],
)
def test_match_never_guesses(name, position, address, expected):
    row = FINDER.resolve(name, Fit.EXACT, position=position, address=address).row
    assert (None if row is None else PLACES[row].id) == expected


@given(st.text(), st.integers(0, 5))
def test_any_text_gives_distinct_places_within_the_limit(text, limit):
    rows = FINDER.search(text, limit)
    assert len(set(rows)) == len(rows) <= limit
    assert Finder.of([]).search(text, limit) == []


@given(st.text() | st.lists(st.sampled_from(["s", "the", "bar", "otter", "1", "李", "·", ",", "hill"])).map(" ".join))
def test_any_text_names_places_or_is_refused(text):
    is_found, rows = FINDER.resolve(text, Fit.TYPO, any_branch=True)
    if is_found:
        assert len({PLACES[row].name for row in rows}) == 1
    assert all(PLACES[row].address for row in FINDER.at(text))


@pytest.mark.parametrize(
    ("text", "options", "is_found", "expected"),
    [
        ("the saffron court", {}, True, ["saffron"]),
        ("Saffron", {}, False, ["saffron", "garden", "little"]),
        ("burger barn", {}, False, ["quay", "hill"]),
        ("burger barn", {"any_branch": True}, True, ["quay", "hill"]),
        ("burger barn hill street", {}, True, ["hill"]),
        ("litle saffron", {}, False, []),
        ("litle saffron", {"accept": Fit.TYPO}, True, ["little"]),
        ("Otter", {}, True, ["otter"]),
        ("old-otter", {}, True, ["old-otter"]),
    ],
)
def test_a_name_is_found_ambiguous_or_missing(text, options, is_found, expected):
    found = FINDER.resolve(text, **options)
    assert (found.is_found, [PLACES[row].id for row in found.rows]) == (is_found, expected)


def test_a_servers_own_index_speaks_for_the_places_that_it_changed():
    moved = Place("saffron", "Turmeric Yard", lat=51.0, lon=10.0)
    shared = NameIndex(dict(enumerate(PLACES)))
    finder = Finder([PLACES[0], moved, *PLACES[2:]], {}, shared, NameIndex({1: moved}))
    assert finder.resolve("turmeric yard").row == 1
    assert finder.named("Saffron Court") == []
    assert (list(finder.near(Point(50, 10))), list(finder.near(Point(51, 10)))) == ([], [1])
