from xml.etree import ElementTree

import numpy as np
import pytest

from benchmarks import labelled_sentences
from benchmarks.textbook_mining import textbook_miner
from core.dishes.mining import Remarks
from core.errors import UserError
from core.evaluation.menu_baselines import Recommenders, mixed_shares, paper_sentiment
from core.evaluation.menus import evaluate_menus, score_lists
from tests.core.menus.town import PLACES, SAID, reviews_of, untrained


def test_each_recommender_follows_its_rule():
    # Ana likes dish 1 and dislikes dish 2 elsewhere. Here dish 0 is named most, then 2, which is panned, then 1.
    reviews, _ = reviews_of([(1, 1, "ana", 3, ""), (5, 0, None, 3, "")])
    said = [(0, 1, 1), (0, 2, -1), *((n, 0, 0.6) for n in range(1, 6)), *((n, 2, -1) for n in range(1, 5))]
    said += [(n, 1, 1) for n in range(1, 4)]
    review, dish, sentiment = np.array(sorted(said)).T
    recommenders = Recommenders(Remarks(review.astype(int), dish.astype(int), sentiment), reviews, 2, 3, reviews.user)
    ranked = {name: recommenders.best(0, score(0, 0)).tolist() for name, score in recommenders.all().items()}
    assert ranked.pop("fairfork")[-1] == 2
    assert ranked == {
        "zero-sent": [2, 1],
        "avg-sent": [1],
        "user-words": [0, 1],
        "menu-words": [1, 0],
        "most mentioned": [0, 2, 1],
    }


def test_scores_count_an_empty_list_as_a_miss():
    ranked, truths = [np.array([1, 2, 3, 4]), np.array([]), np.array([1])], [{1, 3}, {5}, set()]
    means = {name: found.mean for name, found in score_lists(ranked, truths).items()}
    assert means == {"precision": 25, "recall": 25, "f1": 25, "hit_rate": 50}
    short = score_lists([np.array([1])] * 2, [{1, 2, 3, 4}] * 2)
    assert [found.mean for found in short.values()] == [100, 25, 40, 100]


def test_held_out_reviews_teach_nothing():
    people = [f"person {n}" for n in range(6)]
    early = [(4, 0, name, 5, "Great gumbo") for name in people]
    report = evaluate_menus(PLACES, *reviews_of(early + [(1, 0, name, 5, "Great paella") for name in people]), print)
    assert report.test_reviews == 6
    assert {row["hit_rate"].mean for row in report.results["mentioned"].values()} == {0}
    report = evaluate_menus(PLACES, *reviews_of(early + [(1, 0, name, 1, "Awful gumbo") for name in people]), print)
    assert {row["f1"].mean for row in report.results["mentioned"].values()} == {100}
    assert {row["f1"] for row in report.results["praised"].values()} == {None}


def test_an_area_of_passers_by_cannot_be_measured():
    with pytest.raises(UserError, match="5 or more written reviews"):
        evaluate_menus(PLACES, *reviews_of(SAID), print)


def test_the_papers_sentiment():
    texts = ["Good, great, bad.", "Good gumbo. Bad ramen. We left."]
    assert paper_sentiment(texts).tolist() == pytest.approx([1 / 3, 0])
    assert mixed_shares(texts) == {"sentences": 0.25, "reviews": 1}


def test_the_textbook_baseline_does_the_job():
    assert textbook_miner()("I love pad thai. The tacos were bad.") == [("pad_thai", 1), ("taco", -1)]


def test_labelled_sentences_are_scored():
    sentences = labelled_sentences.labelled_sentences(
        ElementTree.fromstring("""<sentences><sentence>
        <text>Great gumbo, awful zorp, nice staff, no ramen</text>
        <aspectTerm from="6" to="11" polarity="positive"/><aspectTerm from="19" to="23" polarity="negative"/>
        <aspectTerm from="30" to="35" polarity="negative"/>
        <aspectCategory category="food"/><aspectCategory category="price"/>
    </sentence></sentences>""")
    )
    reader = untrained().notes.reader
    polarity = labelled_sentences.polarity_scores(sentences, lambda *at: labelled_sentences.term_sentiment(reader, *at))
    assert polarity == pytest.approx({"terms": 3, "accuracy": 200 / 3, "balanced": 75})
    assert labelled_sentences.dish_scores(reader, sentences, {"gumbo", "zorp"}) == {
        "found": 2,
        "precision": 50,
        "dish terms": 2,
        "recall": 50,
    }
    assert labelled_sentences.category_scores(reader, sentences) == {
        "food": 100,
        "service": 0,
        "price": 0,
        "ambience": 0,
        "micro": 50,
    }
