"""Cold-start evaluation: recall from only five ratings, or only the answers to /taste."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

import numpy as np

from core.arrays import Floats, Ints
from core.evaluation.experiment import Experiment, Table, percent
from core.geo import Point, distance_km
from core.places.cuisines import with_parents
from core.places.place import Place
from core.places.table import cuisine_rows
from core.taste.listings import positions_of, town_of
from core.taste.model import Evidence, Rated, TasteModel, stated_offsets
from core.taste.questions import next_question
from core.taste.validation import LIKED_STARS, Scorer, linear, same_for_all

_LAST_RATINGS = 5
_QUESTIONS = 5
_MOST_STATED = 3
_DISLIKED_STARS = 2
_NEAR_KM = 5

Comparisons = tuple[tuple[int, int], ...]
Questioner = Callable[[Comparisons, tuple[int, ...]], tuple[int, int] | None]


class SimulatedUser:
    """Answers /taste for a person by counting their training ratings. It knows nothing of the model."""

    def __init__(self, history: Sequence[Rated], places: Sequence[Place]) -> None:
        self._places, self._stars = places, {rated.place: rated.stars for rated in history}
        self._liked = [places[rated.place] for rated in history if rated.stars >= LIKED_STARS]
        self._liked_positions = positions_of(self._liked).T
        by_cuisine = defaultdict(list)
        for rated in history:
            for cuisine in sorted(with_parents(places[rated.place].categories)):
                by_cuisine[cuisine].append(rated.stars)
        self._good_meals = {name: sum(one >= LIKED_STARS for one in stars) for name, stars in by_cuisine.items()}
        favourites = sorted(self._good_meals, key=lambda name: -self._good_meals[name])[:_MOST_STATED]
        self.likes = [name for name in favourites if self._good_meals[name] > 1]
        self.dislikes = [name for name, stars in by_cuisine.items() if len(stars) > 1 and max(stars) <= _DISLIKED_STARS]

    def answer(self, ask: Questioner) -> Comparisons:
        """The answers to a round of questions, as (winner, loser). A tie is skipped."""
        comparisons: Comparisons = ()
        asked: tuple[int, ...] = ()
        while len(asked) < 2 * _QUESTIONS and (pair := ask(comparisons, asked)):
            asked += pair
            loser, winner = sorted(pair, key=self._utility)
            if self._utility(winner) > self._utility(loser):
                comparisons += ((winner, loser),)
        return comparisons

    def _utility(self, row: int) -> tuple[float, int]:
        """Their stars, with an untried place between three and four; then their good meals of its kind or near it."""
        place = self._places[row]
        meals = [self._good_meals.get(name, 0) for name in with_parents(place.categories)]
        return self._stars.get(row, 3.5), max(meals, default=0) + self._good_meals_near(place)

    def _good_meals_near(self, place: Place) -> int:
        if place.lat is None or place.lon is None:
            return sum(town_of(liked) == town_of(place) for liked in self._liked)
        return int((distance_km(Point(place.lat, place.lon), *self._liked_positions) < _NEAR_KM).sum())


def evaluate_newcomers(experiment: Experiment) -> Table:
    """Recall from each kind of evidence, and its gain over unpersonalised scores."""
    model, evaluator = experiment.model, experiment.evaluator
    histories = [model.history(yelp_id) for yelp_id in experiment.yelp_ids]
    users = [SimulatedUser(history, experiment.places) for history in histories]
    from_five = np.array([model.hyperplane(Evidence(ratings=history[-_LAST_RATINGS:])) for history in histories])
    serves = cuisine_rows(experiment.places)
    questioner = cache(partial(_questioner, model, serves))

    def answers(knowing_likes: bool) -> Scorer:
        comparisons = (one.answer(questioner(frozenset(one.likes if knowing_likes else ()))) for one in users)
        return linear(np.array([model.hyperplane(Evidence(comparisons=own)) for own in comparisons]), model.features)

    crowd = same_for_all(model.features @ model.crowd)
    scorers = {
        "unpersonalised": crowd,
        "stated_cuisines": _with_stated(crowd, users, serves),
        "this_or_that": answers(knowing_likes=False),
        "whole_taste_command": _with_stated(answers(knowing_likes=True), users, serves),
        "last_5_ratings": linear(from_five, model.features),
    }
    recalls = {name: evaluator.recall(scorer) for name, scorer in scorers.items()}
    return {
        name: {"recall": percent(recall), "gain": percent(recall - recalls["unpersonalised"])}
        for name, recall in recalls.items()
    }


def _questioner(model: TasteModel, serves: Mapping[str, Ints], likes: frozenset[str]) -> Questioner:
    """`next_question`, cached because many people give the same answers."""
    everywhere, loved = np.arange(len(model.features)), [serves[name] for name in sorted(likes)]
    return cache(
        lambda comparisons, asked: next_question(model, Evidence(comparisons=comparisons), everywhere, asked, loved)
    )


def _with_stated(scorer: Scorer, users: Sequence[SimulatedUser], serves: Mapping[str, Ints]) -> Scorer:
    def score(people: Ints) -> Floats:
        scores = scorer(people)
        for row, person in zip(scores, people, strict=True):
            row += stated_offsets(serves, len(row), users[person].likes, users[person].dislikes)
        return scores

    return score
