"""Evaluating the rules that combine three people's scores into one place for the group."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation.experiment import PER_PERSON, Estimate, Experiment, Progress, Table, estimate, experiments, percent
from core.evaluation.weekly import WeeklyReport, simulate_weekly
from core.places.place import Place
from core.reviews import Reviews
from core.taste.validation import TOP, Evaluator, Scorer, chance_in_top

Rule = Callable[[Floats, int], Floats]
"""From scores (members by groups by places) and the length of a member's own list to the groups' scores."""

_SIZE = 3
_TRIOS = 3000
_SCORES_AT_ONCE = 1_000_000
_DRAWS = 30_000


def _most_recommended(scores: Floats, length: int) -> Floats:
    length = min(length, scores.shape[2])
    last_listed = np.partition(scores, -length, axis=2)[:, :, -length, None]
    listings = (scores >= last_listed).sum(axis=0, dtype=np.float32)
    return np.where(np.isneginf(scores).any(axis=0), -np.inf, listings)


RULES: dict[str, Rule] = {
    "max_min": lambda scores, _: scores.min(axis=0),
    "average": lambda scores, _: scores.mean(axis=0),
    "most_recommended": _most_recommended,
}


class Trios:
    """Seeded trios who all went on to like one place. Each starts from a random liked test rating."""

    def __init__(self, evaluator: Evaluator) -> None:
        random = np.random.default_rng(0)
        place, person = evaluator.test.place[evaluator.liked], evaluator.test_user[evaluator.liked]
        shared = place[np.bincount(place)[place] >= _SIZE]
        self._evaluator, self.places = evaluator, random.choice(shared, min(_TRIOS, _SIZE * len(shared)))
        members = [random.choice(person[place == one], _SIZE, replace=False) for one in self.places]
        self.members = np.array(members, np.intp).reshape(-1, _SIZE)

    def hit(self, scorer: Scorer, rule: Rule) -> Estimate | None:
        """How often the trio's place is in its top 10 under the rule."""
        hits = np.zeros(len(self.places))
        for block, happiness in self._scored(scorer):
            scores = rule(happiness, TOP)
            hits[block] = chance_in_top(scores, np.arange(len(scores)), self.places[block])
        return percent(hits, clusters=self.places)

    def least_happiness(self, scorer: Scorer, rule: Rule) -> Estimate | None:
        """The least happy member's own score at the rule's first pick in the whole area; tied picks are averaged."""
        least = np.zeros(len(self.places))
        for block, happiness in self._scored(scorer):
            scores = rule(happiness, TOP)
            least[block] = happiness.min(axis=0).mean(axis=1, where=scores == scores.max(axis=1, keepdims=True))
        return estimate(least, self.places)

    def _scored(self, scorer: Scorer) -> Iterator[tuple[slice, Floats]]:
        size = max(1, _SCORES_AT_ONCE // self._evaluator.places)
        for start in range(0, len(self.places), size):
            block = slice(start, start + size)
            yield block, np.stack([self._evaluator.unseen_scores(scorer, member) for member in self.members[block].T])


def _trios_with_shared_places(evaluator: Evaluator) -> list[Ints]:
    """Seeded trios who went on to rate two or more places in common, each as members-by-places test rows."""
    random, raters = np.random.default_rng(0), defaultdict(set)
    tested = evaluator.test.place
    rows_of = [dict(zip(tested[rows].tolist(), rows.tolist(), strict=True)) for rows in evaluator.tests_of]
    for person, rows in enumerate(rows_of):
        for place in rows:
            raters[place].add(person)
    trios: set[tuple[int, ...]] = set()
    for person in random.choice(evaluator.test_user, min(_DRAWS, _SIZE * len(evaluator.test_user))):
        for first, second in combinations(random.permutation(list(rows_of[person]))[:2], 2):
            both = sorted(raters[first] & raters[second])
            if len(both) >= _SIZE and len(trios) < _TRIOS:
                trios.add(tuple(sorted(random.choice(both, _SIZE, replace=False))))
    shared = {trio: sorted(set.intersection(*(set(rows_of[one]) for one in trio))) for trio in sorted(trios)}
    return [np.array([[rows_of[one][place] for place in places] for one in trio]) for trio, places in shared.items()]


def _stars_at_pick(
    evaluator: Evaluator, shared_rows: Sequence[Ints], test_scores: Floats, rule: Rule
) -> dict[str, Estimate | None]:
    """The stars really given to the shared place that the rule puts first; tied places are averaged."""
    least, mean = np.zeros(len(shared_rows)), np.zeros(len(shared_rows))
    for number, rows in enumerate(shared_rows):
        scores = rule(test_scores[rows][:, None], 1)[0]
        stars = evaluator.test.stars[rows][:, scores == scores.max()]
        least[number], mean[number] = stars.min(axis=0).mean(), stars.mean()
    first_places = evaluator.test.place[[rows[0, 0] for rows in shared_rows]]
    return {"least_stars": estimate(least, first_places), "mean_stars": estimate(mean, first_places)}


@dataclass(frozen=True)
class RulesReport:
    """Each rule's figures on one split."""

    trios: int
    trios_with_shared_places: int
    rules: Table


@dataclass(frozen=True)
class GroupsReport:
    """What `fairfork evaluate groups` reports."""

    splits: dict[str, RulesReport]
    weekly: WeeklyReport | None


def evaluate_groups(places: Sequence[Place], reviews: Reviews, progress: Progress = lambda _: None) -> GroupsReport:
    splits, weekly = {}, None
    for name, experiment in experiments(places, reviews, progress):
        splits[name] = _compare_rules(experiment)
        if name == PER_PERSON:
            progress("Simulating weekly dinners")
            still_open = np.array([not place.closed for place in places])
            weekly = simulate_weekly(experiment.hyperplanes, experiment.model.features[still_open])
    return GroupsReport(splits, weekly)


def _compare_rules(experiment: Experiment) -> RulesReport:
    evaluator = experiment.evaluator
    trios, shared_rows = Trios(evaluator), _trios_with_shared_places(evaluator)
    rules: Table = {}
    for name, scorer in experiment.scorers.items():
        test_scores = evaluator.test_scores(scorer)
        # A score that is the same for everybody gives one ranking under every rule.
        for rule in RULES if name in ("fairfork", "paper_svm") else ("max_min",):
            row = {"group_hit": trios.hit(scorer, RULES[rule])}
            row |= _stars_at_pick(evaluator, shared_rows, test_scores, RULES[rule])
            if name == "fairfork":
                row["least_happiness"] = trios.least_happiness(scorer, RULES[rule])
            rules[f"{name}.{rule}"] = row
    return RulesReport(len(trios.places), len(shared_rows), rules)
