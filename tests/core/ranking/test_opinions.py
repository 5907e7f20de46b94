"""What a server's members think of places moves the picks, and only its public part is put into words."""

from datetime import date

import pytest

from bot.place_wording import reason
from core.ranking.diner import Diner
from core.ranking.recommend import Selection
from tests.towns import FRIDAY, area_of, opinions_of, place, ranked

CUISINES = ["Thai", "Pizza", "Indian", "Mexican", "Greek", "Korean", "French", "Turkish"]


@pytest.fixture(scope="module")
def area():
    return area_of([place(f"{cuisine} House", cuisine) for cuisine in CUISINES])


def card(area, opinions, visits=(), **selection):
    found = ranked(
        area, [Diner(area.taste.crowd)], selection=Selection(**selection), opinions=opinions, visits=dict(visits)
    )
    return {area.rows[pick.place_id]: [*map(reason, pick.reasons)] for pick in found.picks()}


def everything(area, opinions, visits=()):
    return card(area, opinions, visits, count=len(CUISINES), varied=False)


def test_places_rise_with_each_member_who_likes_them(area):
    opinions = opinions_of({3: [3]}, favourites={0: ["Ana", "Ben"], 1: ["Ben"]}, wanted={2: ["Chi"]})
    order = list(everything(area, opinions))
    assert (order[0], set(order[1:3]), order[-1]) == (0, {1, 2}, 3)


def test_a_lone_favourite_reaches_the_card_whatever_its_listing_says():
    independents = [place(f"{cuisine} Kitchen", cuisine) for cuisine in CUISINES]
    area = area_of([*independents, place("Heron Sports Bar", "Burgers", brand="Heron")])
    chain = len(independents)
    assert chain not in card(area, opinions_of())
    assert chain in card(area, opinions_of(favourites={chain: ["Ben"]}), varied=False)


def test_saves_and_published_stars_are_given_as_reasons(area):
    favourites = {0: ["Ben"], 1: ["Ana", "Ben"], 2: ["Ana", "Ben", "Chi"]}
    reasons = everything(area, opinions_of({}, {0: 4.5, 5: 4.0}, favourites, {3: ["Chi"], 4: ["Ana", "Chi"]}))
    assert [reasons[row] for row in range(7)] == [
        ["Ben's favourite", "4½★ from this server"],
        ["Ana and Ben's favourite"],
        ["a favourite of 3 of you"],
        ["Chi wants to try it"],
        ["2 want to try it"],
        ["4★ from this server"],
        [],
    ]


def test_outings_are_dated_and_meet_a_wish(area):
    visits = {0: date(FRIDAY.year - 1, 12, 4), 1: date(FRIDAY.year - 2, 3, 6)}
    reasons = everything(area, opinions_of(favourites={2: ["Ben"]}, wanted={0: ["Chi"]}), visits)
    assert [reasons[row] for row in range(4)] == [
        [f"last there in December {FRIDAY.year - 1}"],
        [f"last there in March {FRIDAY.year - 2}"],
        ["Ben's favourite"],
        ["new to all of you"],
    ]


def test_private_ratings_change_no_words(area):
    visits = {0: date(2025, 3, 6)}
    assert everything(area, opinions_of({1: [5] * 5, 2: [1]}), visits) == everything(area, opinions_of(), visits)


def test_a_server_that_knows_enough_is_offered_safe_choices_and_something_new(area):
    loved = opinions_of(favourites={row: ["Ana", "Ben", "Chi"] for row in range(5)})
    assert [row in loved.favourites.rows for row in card(area, loved)] == [True, True, False]


def test_a_safe_choice_joins_two_new_places(area):
    opinions = opinions_of(dict.fromkeys(range(3), (4,)), wanted={row: ["Ana"] for row in range(3, 8)})
    assert set(opinions.rated).isdisjoint(card(area, opinions, varied=False))
    assert [row in opinions.rated for row in card(area, opinions)] == [False, False, True]
