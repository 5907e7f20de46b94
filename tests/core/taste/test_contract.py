"""What every taste model promises, however it was trained."""

import subprocess
import sys

import numpy as np
import pytest

from core.arrays import from_arrays, to_arrays
from core.places.place import Place
from core.reviews import Reviews
from core.taste.model import Evidence, Rated, TasteModel
from core.taste.questions import next_question
from core.taste.training import fit_taste
from tests.core.taste import town

TRAININGS = {
    "default": lambda: fit_taste(town.places(), town.reviews()),
    "paper": lambda: fit_taste(town.places(), town.reviews(), method="paper"),
    "no coordinates": lambda: fit_taste(town.places(located=False), town.reviews()),
    "no reviews": lambda: fit_taste(town.places(), Reviews.none()),
    "one review": lambda: fit_taste(town.places(), town.reviews([("ann", 3, 5, 19000)])),
}
FOND_OF_THAI = Evidence(ratings=[Rated(int(row), 5, 20000) for row in town.serving("Thai")[:6]])


@pytest.fixture(scope="module", params=TRAININGS)
def training(request):
    return TRAININGS[request.param]


@pytest.fixture(scope="module")
def model(training):
    return training()


def test_happiness_is_a_z_score_for_everybody(model):
    others = [model.crowd, model.hyperplane(FOND_OF_THAI), model.hyperplane(Evidence(comparisons=[(0, 1)]))]
    happiness = np.vstack([model.hyperplanes, others]) @ model.features.T
    assert happiness.dtype == np.float32
    np.testing.assert_allclose(happiness.mean(axis=1), 0, atol=1e-3)
    np.testing.assert_allclose(happiness.std(axis=1), 1, atol=1e-3)


def test_a_stranger_gets_the_crowds_taste(model):
    assert model.history("nobody") == []
    assert model.cuisine_tastes("nobody") == {}
    assert model.explainer.leanings(model.crowd) == {}
    np.testing.assert_array_equal(model.hyperplane(Evidence("nobody")), model.crowd)


def test_ratings_move_a_person_towards_more_of_the_same(model):
    leanings = model.explainer.leanings(model.hyperplane(FOND_OF_THAI))
    assert max(leanings, key=leanings.get) == "Thai"


@pytest.mark.parametrize("count", [1, 8])
def test_one_star_ratings_push_similar_places_away(model, count):
    rated, similar = np.split(town.serving("Pizza"), [count])
    hyperplane = model.hyperplane(Evidence(ratings=[Rated(int(row), 1, 20000) for row in rated]))
    assert (model.features[similar] @ (hyperplane - model.crowd)).mean() < 0


@pytest.mark.parametrize("count", [1, 3, 12])
def test_a_dislike_is_no_evidence_of_a_liking(model, count):
    hyperplane = model.hyperplane(Evidence(ratings=[Rated(int(row), 1, 0) for row in town.serving("Pizza")[:count]]))
    assert model.explainer.leanings(hyperplane)["Pizza"] < 0
    assert max(model.explainer.leanings(hyperplane).values()) < 0
    for row, place in zip(model.features, town.places(), strict=True):
        assert not any("you" in reason for reason in model.explainer.reasons(hyperplane, row, place))


def test_a_pair_favours_its_winner(model):
    difference = model.features[0] - model.features[1]
    won, lost = (model.hyperplane(Evidence(comparisons=[pair])) @ difference for pair in [(0, 1), (1, 0)])
    assert won > lost


def test_it_survives_saving_without_pickles(model, tmp_path):
    np.savez(tmp_path / "taste.npz", allow_pickle=False, **to_arrays(model))
    loaded = from_arrays(TasteModel, dict(np.load(tmp_path / "taste.npz", allow_pickle=False)))
    assert loaded.feature_names == model.feature_names
    assert loaded.history("person-001") == model.history("person-001")
    assert loaded.expected_stars(FOND_OF_THAI, 9) == model.expected_stars(FOND_OF_THAI, 9)
    np.testing.assert_array_equal(loaded.hyperplane(FOND_OF_THAI), model.hyperplane(FOND_OF_THAI))


def test_the_same_data_gives_the_same_model(training, model):
    for name, values in to_arrays(training()).items():
        np.testing.assert_array_equal(values, to_arrays(model)[name], err_msg=name)


def test_an_added_place_is_pickable_and_can_be_rated(model):
    added = model.describe(Place("own:1", "New", categories=("Restaurants", "Thai")))
    assert added @ model.crowd > np.median(model.features @ model.crowd)
    assert "highly rated" not in model.explainer.reasons(model.crowd, added)
    evidence = Evidence(ratings=[Rated(town.PLACES, 5, 20000)], corrected={town.PLACES: added})
    assert model.explainer.leanings(model.hyperplane(evidence))["Thai"] > 0
    assert model.expected_stars(evidence, town.PLACES) is None


def test_questions_are_new_and_differ_in_cuisine(model):
    asked, comparisons = [], []
    while pair := next_question(model, Evidence(comparisons=comparisons), np.arange(14), asked):
        assert pair[0] % 6 != pair[1] % 6
        asked += pair
        comparisons.append(pair)
    assert 10 <= len(asked) == len(set(asked))
    assert max(asked) < 14


@pytest.mark.parametrize("count", [0, 1, 2])
@pytest.mark.parametrize("reviewed", [False, True])
@pytest.mark.parametrize("method", ["fairfork", "paper"])
def test_the_smallest_areas_work(count, reviewed, method):
    reviews = town.reviews([("ann", n, 4, 19000) for n in range(count)]) if count and reviewed else Reviews.none()
    model = fit_taste(town.places()[:count], reviews, method=method)
    added = model.describe(Place("own:1", "New"))
    evidence = Evidence("ann", [Rated(count, 5, 20000)], corrected={count: added})
    assert np.isfinite(np.vstack([model.features, added]) @ model.hyperplane(evidence)).all()
    assert (next_question(model, evidence, np.arange(count + 1), []) is None) == (count < 2)


def test_a_list_without_reviews_needs_only_numpy():
    script = """
import sys
from core.places.place import Place
from core.reviews import Reviews
from core.taste.model import Evidence, Rated
from core.taste.training import fit_taste
model = fit_taste([Place("own:1", "A", lat=1, lon=2), Place("own:2", "B")], Reviews.none())
model.hyperplane(Evidence(ratings=[Rated(0, 5, 0)], comparisons=[(0, 1)]))
print(*{"scipy", "sklearn"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.split() == []
