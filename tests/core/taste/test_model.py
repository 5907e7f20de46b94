import msgspec
import numpy as np
import pytest

from core.places.place import Kind, Place
from core.reviews import Reviews
from core.taste import paper
from core.taste.config import TASTE
from core.taste.learner import Learner
from core.taste.model import Evidence, Rated
from core.taste.ratings import one_per_place
from core.taste.training import fit_taste
from tests.core.taste import town


@pytest.fixture(scope="module")
def model():
    return fit_taste(town.places(), town.reviews())


def test_it_finds_peoples_favourite_cuisines(model):
    favourites = [max((leanings := model.explainer.leanings(plane)), key=leanings.get) for plane in model.hyperplanes]
    truth = [town.CUISINES[int(user_id[-3:]) % 6] for user_id in model.user_ids]
    assert np.mean([found.replace("Japanese", "Sushi Bars") for found in favourites] == np.array(truth)) > 0.9


def test_a_refit_agrees_with_the_stored_hyperplane(model):
    refitted = model.hyperplane(Evidence("person-001", [one for one in model.history("person-001") if one.stars > 3]))
    np.testing.assert_allclose(refitted, model.hyperplane(Evidence("person-001")), atol=1e-3)


def test_someone_with_one_review_has_a_history_and_a_taste(model):
    assert len(model.history("person-000")) == 1
    assert b"person-000" not in model.user_ids
    assert not np.allclose(model.hyperplane(Evidence("person-000")), model.crowd, atol=0.01)


def test_repeat_reviews_are_averaged():
    reviews = town.reviews([("ann", 7, 5, 30), ("bob", 7, 1, 5), ("ann", 2, 3, 20), ("ann", 7, 2, 10)])
    assert fit_taste(town.places(), reviews).history("ann") == [Rated(2, 3, 20), Rated(7, 3.5, 30)]


def test_the_order_of_reviews_does_not_matter(model):
    backwards = fit_taste(town.places(), town.reviews()[::-1])
    np.testing.assert_array_equal(backwards.hyperplanes, model.hyperplanes)


def test_an_own_rating_replaces_the_yelp_one(model):
    first, *rest = model.history("person-001")
    again = [*rest, Rated(first.place, 1, 20000)]
    expected = model.hyperplane(Evidence(ratings=again))
    np.testing.assert_allclose(model.hyperplane(Evidence("person-001", again)), expected, atol=1e-5)


def test_three_stars_teach_no_liking_for_a_cuisine():
    model, thai = fit_taste(town.places(), Reviews.none()), int(town.serving("Thai")[0])
    three, four = (model.explainer.leanings(model.hyperplane(Evidence(ratings=[Rated(thai, n, 0)]))) for n in (3, 4))
    assert three.get("Thai", 0) < four["Thai"] / 10


def test_newer_ratings_count_more(model):
    def lean(earlier, later):
        rows = [*town.serving(earlier), *town.serving(later)]
        leanings = model.explainer.leanings(
            model.hyperplane(Evidence(ratings=[Rated(r, 5, day) for day, r in enumerate(rows)]))
        )
        return leanings.get("Thai", 0) - leanings.get("Pizza", 0)

    assert lean("Pizza", "Thai") > lean("Thai", "Pizza") + 0.2


def test_star_order_counts_among_places_gone_to(model):
    thai, pizza = town.serving("Thai")[:8], town.serving("Pizza")[:8]
    ratings = [Rated(row, stars, 0) for rows, stars in [(thai, 5), (pizza, 3)] for row in rows]
    leanings = model.explainer.leanings(model.hyperplane(Evidence(ratings=ratings)))
    assert leanings["Thai"] > leanings.get("Pizza", 0) + 0.2


def test_the_closed_form_minimises_the_documented_loss():
    random = np.random.default_rng(0)
    x, exposure, approval = random.normal(size=(30, 4)).astype(np.float32), random.uniform(1, 3, 30), [1, 0.5, -1]
    learner = Learner.over(x, ["a", "b", "c", "d"], {"a": 1}, {("a", "b", "c", "d"): 0.7}, exposure, strength=2)
    p = exposure / exposure.sum()
    gaps = x[:, None] - x
    ridge = 0.06 * np.einsum("j,k,jkf->", p, p, gaps**2) / 2 / 0.7**2

    def loss(change):
        margins = approval @ (gaps[:3] @ change) @ p / (3 + TASTE.shrinkage)
        return -margins + (p @ (gaps @ change) ** 2 @ p / 2 + ridge * change @ change) / (2 * 2)

    best = learner.weights((approval @ (x[:3] - learner.baseline))[None], np.array([3]))[0] - learner.prior
    assert all(loss(best) < loss(best + nudge) for nudge in 0.003 * np.vstack([np.eye(4), -np.eye(4)]))


def test_taste_carries_to_another_area(model):
    elsewhere = fit_taste(town.places()[:30], Reviews.none())
    leanings = elsewhere.explainer.leanings(elsewhere.hyperplane(Evidence(cuisines=model.cuisine_tastes("person-002"))))
    assert max(leanings, key=leanings.get) == "Thai"


def test_expected_stars_follow_quality_and_the_persons_own_scale(model):
    expected = np.array([model.expected_stars(Evidence(), row) for row in range(town.PLACES)])
    assert np.abs(expected - town.quality()).mean() < 0.3
    harsh = Evidence(ratings=[Rated(row, 2, 0) for row in range(10)])
    assert model.expected_stars(harsh, 50) < expected[50] - 0.5


def test_a_harsh_reviewers_places_are_not_marked_down():
    shared = [(who, row, stars, 0) for row in range(2, 30) for who, stars in [("harsh", 2), ("kind", 5)]]
    model = fit_taste(town.places(), town.reviews([*shared, ("harsh", 0, 3, 0), ("kind", 60, 4, 0)]))
    assert model.expected_stars(Evidence(), 0) > model.expected_stars(Evidence(), 60)


def test_reasons_are_true_of_the_person_and_the_place(model):
    places, thai_lover = town.places(), model.hyperplane(Evidence("person-002"))
    best, worst = (town.serving("Thai")[pick(town.quality()[town.serving("Thai")])] for pick in (np.argmax, np.argmin))
    assert {"you lean towards Thai", "highly rated"} <= set(
        model.explainer.reasons(thai_lover, model.features[best], places[best])
    )
    assert "highly rated" not in model.explainer.reasons(thai_lover, model.features[worst], places[worst])
    least_tried = np.bincount([rated.place % 6 for rated in model.history("person-002")], minlength=6).argmin()
    assert not any(
        "lean" in why for why in model.explainer.reasons(thai_lover, model.features[least_tried], places[least_tried])
    )
    public = {why for row in model.features for why in model.explainer.reasons(model.crowd, row)}
    assert "highly rated" in public
    assert not any("you" in why for why in public)


def test_an_edit_changes_the_tags_and_keeps_what_was_learnt(model):
    place = town.places()[1]
    np.testing.assert_allclose(model.describe(place, 1), model.features[1], atol=1e-6)
    edited = model.describe(msgspec.structs.replace(place, categories=("Thai",)), 1)
    changed = {model.feature_names[column] for column in np.flatnonzero(~np.isclose(edited, model.features[1]))}
    assert changed == {"cuisine:Pizza", "cuisine:Thai"}


def ranked_names(places):
    model = fit_taste(places, Reviews.none())
    return [places[row].name for row in np.argsort(-model.features @ model.crowd, kind="stable")]


def test_without_ratings_a_described_independent_restaurant_leads():
    facts = {"categories": ("Burgers",), "hours": "24/7", "website": "https://example.org"}
    chain = [Place(f"osm:node/{n}", "Mega", Kind.FAST_FOOD, **facts) for n in range(3)]
    places = [*chain, Place("osm:node/4", "Bare"), Place("osm:node/5", "Described", **facts)]
    assert ranked_names(places)[0] == "Described"


def test_equal_places_are_not_left_in_file_order():
    places = [Place(f"csv:{n}", f"Table {n}") for n in range(10)]
    assert ranked_names(places) == ranked_names(places[::-1]) != [place.name for place in places]


def test_listed_stars_stand_in_for_reviews():
    listed = [("Poor", 2.0, 300), ("Lucky", 5.0, 1), ("Proven", 4.5, 300), ("Fair", 3.5, 50)]
    places = [Place(f"yelp:{name}", name, stars=stars, review_count=count) for name, stars, count in listed]
    assert ranked_names(places) == ["Proven", "Lucky", "Fair", "Poor"]


def test_the_papers_svm_learns_a_persons_star_order():
    reviews = town.reviews([("ann", row, 5 if row % 6 == 2 else 2, row) for row in range(30)])
    model = fit_taste(town.places(), reviews, method="paper")
    np.testing.assert_allclose(np.linalg.norm(model.features[:, 1:], axis=1), 1, atol=1e-5)
    unrated = model.features[30:] @ model.hyperplane(Evidence("ann"))
    assert set((30 + np.argsort(-unrated)[:15]) % 6) == {2}


def test_the_papers_features_leave_out_rare_categories_and_halve_the_unknown():
    places = [*town.places(), Place("csv:rare", "Rare", categories=("Korean",))]
    names, vectors = paper.paper_features(places, one_per_place(town.reviews()))
    assert "cuisine:Korean" not in names
    assert vectors[[0, 1, 5], names.index("attribute:OutdoorSeating")].tolist() == [0.5, 0, 1]
