"""Friends who never vote go to the first pick. It must feed each of them, and not be the same food every week."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from core.places.diets import Need, Support
from core.ranking.diner import Diner
from core.ranking.recommend import Selection
from core.requests.request import Preferences, Topic, Wish
from core.taste.model import Evidence, Rated
from tests.towns import area_of, opinions_of, place, ranked

CUISINES = ["Thai", "Italian", "Indian", "Mexican", "Greek", "Korean", "French", "Turkish"]


def town(*others, **facts):
    return area_of([*others, *(place(f"{name} {n}", name, **facts) for name in CUISINES for n in range(5))])


def eight_dinners(area, needs, *wishes):
    """Each diner has one of `needs`, and gives every meal four stars."""
    weeks, meals = {}, []
    for week in range(8):
        taste = area.taste.hyperplane(Evidence(ratings=[Rated(row, 4, 7 * then) for row, then in weeks.items()]))
        days, stars = {row: 7 * (week - then) for row, then in weeks.items()}, dict.fromkeys(weeks, 4)
        diners = [Diner(taste, Preferences(needs=own), stars, days_since_visit=days) for own in needs]
        opinions = opinions_of(dict.fromkeys(weeks, [4] * len(diners)))
        row = ranked(area, diners, *wishes, selection=Selection(), opinions=opinions).rows[0]
        weeks[row] = week
        meals.append(area.places[row])
    return meals


def vegan_kitchens():
    return [place(f"Sprout {n}", "Vegan", supports={Need.VEGAN: Support.ONLY}) for n in range(6)]


def test_one_good_meal_does_not_settle_the_cuisine_for_good():
    cuisines = [meal.categories[-1] for meal in eight_dinners(town(), [(), (), ()])]
    assert all(one != other for one, other in pairwise(cuisines))
    assert max(Counter(cuisines).values()) <= 3


def test_a_cuisine_that_is_asked_for_has_no_break():
    meals = eight_dinners(town(), [(), ()], Wish(Topic.CUISINE, "Thai"), Wish(Topic.CUISINE, "Greek"))
    assert len({meal.categories[-1] for meal in meals}) == 1


@pytest.mark.parametrize("need", [Need.VEGAN, Need.VEGETARIAN])
def test_one_diet_does_not_choose_the_kitchen_for_everybody(need):
    area = town(*vegan_kitchens(), supports={Need.VEGAN: Support.YES})
    assert {meal.support(need) for meal in eight_dinners(area, [(need,), (), ()])} == {Support.YES}
    assert {meal.support(need) for meal in eight_dinners(area, [(need,), (need,)])} == {Support.ONLY}


@pytest.mark.parametrize("need", Need)
def test_a_need_comes_before_a_change_of_cuisine(need):
    confirmed = [place(f"Lotus {n}", "Vietnamese", supports={need: Support.YES}) for n in range(6)]
    assert all(meal.support(need) for meal in eight_dinners(town(*confirmed), [(need,), (), ()]))


def test_vegan_kitchens_are_still_chosen_where_nothing_else_is_known_to_feed_the_vegan():
    assert all(meal.support(Need.VEGAN) for meal in eight_dinners(town(*vegan_kitchens()), [(Need.VEGAN,), (), ()]))


def test_picks_that_are_kept_keep_their_order():
    def card(diner, kept=()):
        return ranked(area, [diner], selection=Selection(kept=[area.places[row].id for row in kept])).rows

    area = town()
    kept = card(diner := Diner(area.taste.crowd))
    same_food = next(row for row in area.table.serves[area.places[kept[0]].categories[-1]] if row not in kept)
    diner = replace(diner, days_since_visit={same_food: 7})
    assert card(diner, kept) == kept
    assert card(diner)[0] != kept[0]
