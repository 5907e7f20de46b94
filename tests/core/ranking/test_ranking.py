from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opening_hours import OpeningHours

from bot.place_wording import reason
from core.geo import Point, distance_km
from core.places.cuisines import with_parents
from core.places.diets import Food, Need, Support
from core.places.place import Kind
from core.ranking.diner import Diner
from core.ranking.limits import Limit
from core.ranking.reasons import own_reasons
from core.ranking.recommend import Selection
from core.requests.request import DinnerRequest, Preferences, Topic, Wish
from core.taste.model import Evidence, Rated
from storage.sources.demo_town import FRIENDS
from tests.towns import FRIDAY, area_of, edited, names, opinions_of, place, ranked

CUISINES = ["Thai", "Sushi Bars", "Pizza", "Indian", "Mexican"]
rows = st.integers(0, 119)
prices = st.none() | st.integers(1, 4)
cuisines = st.lists(st.sampled_from(CUISINES), max_size=2).map(tuple)
needs = st.lists(st.sampled_from(Need), max_size=2).map(tuple)
preferences = st.builds(Preferences, cuisines, cuisines, st.sampled_from([Food.NONE, *Food]), needs, prices)
people = st.tuples(st.sampled_from([None, *FRIENDS.values()]), preferences, st.sets(rows, max_size=3))
times = st.integers(0, 7 * 48).map(lambda half_hours: FRIDAY + timedelta(minutes=30 * half_hours))


def card(area, diners, *wishes, count=3, **more):
    return ranked(area, diners, *wishes, selection=Selection(count), **more)


def offered(area, stated=Preferences(), **more):
    return names(card(area, [Diner(area.taste.crowd, stated)], **more))


@given(st.lists(people, min_size=1, max_size=25), times, st.none() | st.floats(0.2, 6), prices, cuisines)
def test_no_pick_breaks_a_hard_limit(demo_area, party, at, km, price, wanted):
    diners = [replace(Diner.from_yelp(demo_area, yelp_id, said), vetoes=vetoes) for yelp_id, said, vetoes in party]
    limits = [km and Wish(Topic.DISTANCE, amount=km), price and Wish(Topic.PRICE, f"1-{price}")]
    request = DinnerRequest(at, (*filter(None, limits), *(Wish(Topic.CUISINE, name) for name in wanted)))
    found = card(demo_area, diners, *request.wishes, at=at, count=6)
    if not found.rows and found.no_results.loosened:
        request = found.no_results.loosened
        found = card(demo_area, diners, *request.wishes, at=request.at, count=6)
        assert found.rows

    if not any(diner.preferences.needs for diner in diners):  # Else a confirmed place may be put first.
        assert found.rows[:1] == ranked(demo_area, diners, *request.wishes, at=request.at).rows[:1]
    assert len({demo_area.places[row].chain for row in found.rows}) == len(found.rows)
    for row in found.rows:
        picked, wanted = demo_area.places[row], request.wanted(Topic.CUISINE)
        assert not picked.closed
        assert distance_km(demo_area.centre, picked.lat, picked.lon) <= (request.within_km or np.inf) + 0.001
        assert (picked.price or 0) <= request.price_levels[1]
        assert not wanted or with_parents(picked.categories) & set(wanted)
        for minutes in (0, 30, 59):
            assert not (picked.hours and OpeningHours(picked.hours).is_closed(request.at + timedelta(minutes=minutes)))
        for diner in diners:
            assert row not in diner.vetoes
            assert diner.stars.get(row, 5) > 2
            assert (picked.price or 0) <= (diner.preferences.max_price or 4)
            assert all(picked.supports.get(need) is not Support.NO for need in diner.preferences.needs)


@given(st.lists(people, min_size=1, max_size=4), st.sets(rows, min_size=1, max_size=20))
def test_ruling_places_out_leaves_the_order_of_the_rest_alone(demo_area, party, spared):
    changes = {demo_area.places[min(spared)].id: {"price": 1}, "own:1": {"name": "Stall", "categories": ["Thai"]}}
    area = edited(demo_area, changes)
    diners = [Diner.from_yelp(area, yelp_id, said) for yelp_id, said, _ in party]
    vetoed = [place.id for row, place in enumerate(demo_area.places) if row not in spared]
    narrow = ranked(area, diners, selection=Selection(99, vetoed=vetoed, varied=False))
    assert narrow.rows == [row for row in ranked(area, diners).rows if row in {*spared, area.rows["own:1"]}]


@given(st.lists(people, min_size=2, max_size=4), rows)
def test_a_diners_happiness_owes_nothing_to_the_others_or_to_credit(demo_area, party, visited):
    diners = [Diner.from_yelp(demo_area, yelp_id, said) for yelp_id, said, _ in party]
    alone = ranked(demo_area, diners[:1]).ranking
    diners = [replace(diners[0], credit=0.5), replace(diners[1], days_since_visit={visited: 7}), *diners[2:]]
    together = ranked(demo_area, diners, Wish(Topic.DISH, "pizza"), opinions=opinions_of({visited: [5, 5]})).ranking
    np.testing.assert_allclose(together.happiness[0], alone.happiness[0], atol=1e-4)
    steering = together.scores - together.happiness
    np.testing.assert_allclose(steering[0], steering[1] - 0.5, atol=1e-4)


def test_reasons_follow_the_evidence_and_reach_only_their_own_diner():
    def said(diner, row):
        return [*map(reason, own_reasons(area, diner, row))]

    area = area_of([place("Both", "Thai", "Pizza"), place("Lotus", "Thai", supports={Need.HALAL: Support.YES})])
    stated = Preferences(likes=("Thai",), dislikes=("Pizza",), needs=(Need.HALAL,))
    diners = [Diner(area.taste.crowd, stated, stars={1: 4}), Diner(area.taste.crowd, days_since_visit={1: 3})]
    assert said(diners[0], 0) == ["you would rather not have Pizza"]
    assert said(diners[0], 1) == ["you love Thai", "you gave it 4★", "meets your halal need"]
    assert said(diners[1], 1) == ["marked down because you went lately"]
    assert said(Diner(area.taste.crowd, Preferences(likes=("Pan Asian",))), 1) == ["you love Asian"]
    found = ranked(area, diners, opinions=opinions_of({0: [5, 5], 1: [4, 4, 5]}))
    assert [pick.reasons for pick in found.picks()] == [[], []]


def test_the_order_of_the_diners_does_not_matter(demo_area):
    diners = [Diner.from_yelp(demo_area, yelp_id) for yelp_id in FRIENDS.values()]
    assert ranked(demo_area, diners).rows[:20] == ranked(demo_area, diners[::-1]).rows[:20]


def test_a_sushi_lover_and_a_sushi_hater_are_not_sent_for_sushi(demo_area):
    lover = Diner.from_yelp(demo_area, FRIENDS["Chi"], Preferences(likes=("Sushi Bars",)))
    hater = Diner.from_yelp(demo_area, FRIENDS["Chi"], Preferences(dislikes=("Sushi Bars",)))
    sushi = set(demo_area.table.serves["Sushi Bars"].tolist())
    assert sushi & set(card(demo_area, [lover]).rows)
    assert not sushi & set(card(demo_area, [lover, hater], count=6).rows)


def test_a_named_cuisine_is_an_exception_to_a_region():
    area = area_of([place(name, name) for name in ("Thai", "Chinese", "Greek")])
    for likes, dislikes, order in (
        ("Thai", "Pan Asian", "Thai Greek Chinese"),
        ("Pan Asian", "Thai", "Chinese Greek Thai"),
    ):
        assert names(ranked(area, [Diner(area.taste.crowd, Preferences((likes,), (dislikes,)))])) == order.split()


def test_loving_a_region_brings_one_of_its_places_and_no_more():
    area = area_of([place(name, name) for name in ("Thai", "Chinese", "Korean", "Greek", "French")])
    diners = [Diner(area.taste.crowd, Preferences(likes=("Pan Asian",)))]
    picks = names(card(area, diners, opinions=opinions_of({3: [4], 4: [4]}), count=4))
    assert {"Greek", "French"} < set(picks[:3])


def test_only_a_no_rules_a_place_out_and_doubt_marks_it_down():
    levels = {"Unsaid": {}, "No": {Need.VEGAN: Support.NO}}
    levels |= {"Limited": {Need.VEGAN: Support.LIMITED}, "Yes": {Need.VEGAN: Support.YES}}
    area = area_of([place(name, "Thai", supports=supports) for name, supports in levels.items()])
    picks = ranked(area, [Diner(np.zeros_like(area.taste.crowd), Preferences(needs=(Need.VEGAN,)))]).picks()
    doubts = [(pick.place.name, pick.unconfirmed) for pick in picks]
    assert doubts == [("Yes", []), ("Limited", [Need.VEGAN]), ("Unsaid", [Need.VEGAN])]


def test_a_place_built_on_an_avoided_food_is_out():
    area = area_of([place("Nets", "Seafood"), place("Surf and Slice", "Seafood", "Pizza"), place("Lotus", "Thai")])
    assert sorted(offered(area, Preferences(avoids=Food.SEAFOOD))) == ["Lotus", "Surf and Slice"]


@pytest.mark.parametrize(
    ("cuisine", "avoids", "tag", "is_offered"),
    [
        ("Fondue", Food.DAIRY, Need.VEGETARIAN, False),
        ("Fondue", Food.DAIRY, Need.VEGAN, True),
        ("Seafood", Food.SEAFOOD, Need.VEGETARIAN, True),
        ("Steakhouses", Food.MEAT, Need.HALAL, False),
    ],
)
def test_a_diet_tag_saves_such_a_place_only_if_it_speaks_of_that_food(cuisine, avoids, tag, is_offered):
    area = area_of([place("Tagged", cuisine, supports={tag: Support.YES})])
    assert bool(offered(area, Preferences(avoids=avoids))) == is_offered


def test_three_stars_never_lift_a_place_and_four_do(demo_area):
    def position(row, stars=None):
        rated = {row: stars} if stars else {}
        hyperplane = demo_area.taste.hyperplane(Evidence(ratings=[Rated(*one, 0) for one in rated.items()]))
        return ranked(demo_area, [Diner(hyperplane, stars=rated)]).rows.index(row)

    for row in ranked(demo_area, [Diner.from_yelp(demo_area)]).rows[5:30]:
        assert position(row, 3) >= position(row) > position(row, 4)


def test_an_edited_place_is_scored_and_teaches_as_it_now_stands():
    area = area_of([place(f"{name} {n}", name) for name in CUISINES for n in range(3)])
    row = area.finder.named("Pizza 0")[0]
    after = edited(area, {area.places[row].id: {"categories": ["Thai"], "address": "1 Quay"}})
    assert after.features(row) @ area.taste.crowd > area.features(row) @ area.taste.crowd
    leanings = area.taste.explainer.leanings(
        area.taste.hyperplane(Evidence(None, [Rated(row, 5, 0)], corrected=after.corrected))
    )
    assert leanings["Thai"] > 0 > leanings["Pizza"]


def test_a_craving_may_fill_the_list_from_one_cuisine():
    area = area_of([place("Ramen Ya", "Japanese"), *(place(name, "Ramen", hours="24/7") for name in "ABC")])
    area = edited(area, {"own:1": {"name": "Ramen Cafe", "categories": ["Thai"]}})
    asked = area, [Diner.from_yelp(area)], Wish(Topic.DISH, "ramen")
    assert card(*asked, count=5).rows == ranked(*asked).rows


def test_a_well_tagged_chain_does_not_beat_restaurants_and_shows_one_branch():
    tags = {"supports": dict.fromkeys((Need.VEGAN, Need.STEP_FREE), Support.YES), "hours": "24/7", "brand": "Bun"}
    branches = [place(f"Bun {number}", "Burgers", kind=Kind.FAST_FOOD, **tags) for number in range(60)]
    area = area_of([*branches, *(place(name, name, address="1 Quay", hours="11:00-23:00") for name in CUISINES[:3])])
    picks = offered(area, Preferences(needs=(Need.VEGAN, Need.STEP_FREE), max_price=2), count=5)
    assert sorted(picks[:3]) == sorted(CUISINES[:3])
    assert len(picks) == 4


def test_a_place_must_stay_open_long_enough_to_eat():
    area = area_of([place("Early", hours="11:00-19:30"), place("Late", hours="Mo 18:00-02:00"), place("Unsaid")])
    assert offered(area) == ["Unsaid"]
    assert sorted(offered(area, at=datetime(2026, 1, 13, 0, 30))) == ["Late", "Unsaid"]


def test_a_recent_visit_sinks_a_place_and_it_returns(demo_area):
    ana = Diner.from_yelp(demo_area, FRIENDS["Ana"])
    favourite = ranked(demo_area, [ana]).rows[0]
    ranks = [
        ranked(demo_area, [replace(ana, days_since_visit={favourite: days})]).rows.index(favourite)
        for days in (1, 28, 170)
    ]
    assert ranks[0] > ranks[1] > ranks[2] == 0


def test_the_smallest_loosening_is_offered_and_a_need_never_is():
    spots = {"Near": (60.01, Support.NO), "Far": (60.03, Support.YES), "Farther": (60.2, Support.YES)}
    area = area_of([place(name, lat=lat, lon=25.0, supports={Need.STEP_FREE: s}) for name, (lat, s) in spots.items()])
    diner = [Diner(area.taste.crowd, Preferences(needs=(Need.STEP_FREE,)))]
    within = Wish(Topic.DISTANCE, amount=2)

    no_results = ranked(area, diner, within, centre=Point(60, 25)).no_results
    assert (no_results.limits, no_results.loosened.within_km) == ((Limit.DISTANCE,), 3.5)

    no_results = ranked(area_of(area.places[:1]), diner, within, centre=Point(60, 25)).no_results
    assert (no_results.limits, no_results.loosened) == ((Limit.NEEDS,), None)


def test_open_late_puts_a_place_that_shuts_early_below_one_whose_hours_are_unknown():
    hours = {"Early": "Mo-Su 12:00-22:00", "Late": "Mo-Su 12:00-01:00", "Unknown": ""}
    area = area_of([place(name, hours=text) for name, text in hours.items()])
    found = ranked(area, [Diner.from_yelp(area)], Wish(Topic.OCCASION, "open late"))
    assert names(found) == ["Late", "Unknown", "Early"]
