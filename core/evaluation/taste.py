"""How well each score knows one person's taste."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.evaluation.contest import PER_PERSON, Contest, Progress, contests
from core.evaluation.groups import RULES, Trios
from core.evaluation.measures import Estimate, Judge, Scorer, Table, percent, same_for_all
from core.evaluation.newcomers import evaluate_newcomers
from core.evaluation.paper_study import PaperStudy, study_paper
from core.places import Place
from core.reviews import Reviews
from core.taste.model import Evidence


@dataclass(frozen=True)
class SplitReport:
    people: int
    test_ratings: int
    scores: Table
    order_over_stars: Table
    """Paired differences, whose intervals are much narrower than the two scores' own."""


@dataclass(frozen=True)
class TasteReport:
    splits: dict[str, SplitReport]
    newcomers: Table
    paper: PaperStudy


def evaluate_taste(places: Sequence[Place], reviews: Reviews, progress: Progress = lambda _: None) -> TasteReport:
    splits = {}
    for name, contest in contests(places, reviews, progress):
        splits[name] = _compare(contest)
        if name == PER_PERSON:
            progress("Answering /taste for each person, and repeating the paper's experiments")
            newcomers, paper = evaluate_newcomers(contest), study_paper(contest)
    return TasteReport(splits, newcomers, paper)


def measure(judge: Judge, trios: Trios, scorer: Scorer) -> dict[str, Estimate | None]:
    lists = {"recall": percent(judge.recall(scorer)), "group_hit": trios.hit(scorer, RULES["max_min"])}
    return _orders(judge, judge.test_scores(scorer)) | lists


def _orders(judge: Judge, test_scores: Floats) -> dict[str, Estimate | None]:
    counted = judge.papers_count(test_scores)
    return {"order": percent(judge.order(test_scores)), "papers_count": percent(counted[~np.isnan(counted)])}


def _compare(contest: Contest) -> SplitReport:
    judge, trios, expected = contest.judge, Trios(contest.judge), _expected_stars(contest)
    scorers = contest.scorers | {"chance": same_for_all(np.zeros(judge.places))}
    scores = {name: measure(judge, trios, scorer) for name, scorer in scorers.items()}
    scores["expected_stars"] = _orders(judge, expected)
    by_stars = judge.order(judge.test_scores(scorers["average_stars"]))
    ours = {"fairfork": judge.test_scores(scorers["fairfork"]), "expected_stars": expected}
    gaps: Table = {name: {"order": percent(judge.order(values) - by_stars)} for name, values in ours.items()}
    return SplitReport(len(judge.people), len(judge.test), scores, gaps)


def _expected_stars(contest: Contest) -> Floats:
    tested = zip(contest.yelp_ids, contest.judge.tests_of, strict=True)
    places = contest.judge.test.place
    return np.concatenate([contest.model.stars_for(Evidence(yelp_id), places[rows]) for yelp_id, rows in tested])
