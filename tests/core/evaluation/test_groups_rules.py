import numpy as np

from core.evaluation.groups import RULES, Trios
from core.evaluation.weekly import simulate_weekly
from core.taste.ratings import one_per_place
from core.taste.validation import Evaluator, split_by_person
from tests.core.taste import town


def test_the_three_rules_disagree_as_they_should():
    scores = np.array([[2, 5, 6, -np.inf], [2, 5, 6, 1], [2, 1, -9, 9]])[:, None]
    picks = {name: rule(scores, 1)[0].argmax() for name, rule in RULES.items()}
    assert picks == {"max_min": 0, "average": 1, "most_recommended": 2}


def test_a_trio_is_three_people_who_went_on_to_like_its_place():
    evaluator = Evaluator(split_by_person(one_per_place(town.reviews())), town.PLACES)
    liked = set(zip(evaluator.test_user[evaluator.liked], evaluator.test.place[evaluator.liked], strict=True))
    trios = Trios(evaluator)
    assert len(trios.places)
    for members, place in zip(trios.members, trios.places, strict=True):
        assert len({(member, place) for member in members} & liked) == 3


def test_memory_narrows_the_gap_and_lifts_the_worst_off():
    random = np.random.default_rng(0)
    report = simulate_weekly(random.normal(size=(30, 8)) / 8**0.5, random.normal(size=(100, 8)))
    assert report.memory_change_percent["gap"] < -20
    assert report.memory_change_percent["worst_off"] > 0
    assert report.totals["average"]["gap"].mean > report.totals["max_min"]["gap"].mean


def test_three_people_make_no_group_of_four():
    assert simulate_weekly(np.eye(3), np.eye(3)) is None
