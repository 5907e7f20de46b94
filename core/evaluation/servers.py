"""Simulating small servers of real reviewers on an area whose reviews are hidden from the product.

Each member saves five favourites, and then they dine once a week and rate where they went. A pick's true stars are its
mean rating from people outside the server.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from statistics import fmean

import msgspec
import numpy as np

from core.area import Area, AreaFacts
from core.arrays import Floats, Ints
from core.errors import UserError
from core.evaluation.experiment import Figures, Progress, estimate
from core.evaluation.measures import FEWEST_RATINGS, LIKED_STARS, TOP
from core.menus.training import fit_menus
from core.places.hours.timetable import Timetable
from core.places.inference import inferred
from core.places.place import Kind, Place
from core.places.saves import Save, SaveKind
from core.ranking.context import RankingContext
from core.ranking.diner import Diner
from core.ranking.fairness import BREAK_DAYS
from core.ranking.limits import left_by, request_limits
from core.ranking.opinions import FAVOURITE_STARS, NEUTRAL_STARS, Opinions
from core.ranking.recommend import Selection, recommend
from core.requests.request import DinnerRequest
from core.reviews import Reviews
from core.taste.listings import chain_numbers
from core.taste.model import Evidence, Rated
from core.taste.ratings import average_stars, by_person, counts_by_user, one_per_place
from core.taste.training import fit_taste

SIZES = (4, 8, 30)
SERVERS = 100
FAVOURITES = 5
DINNERS = 20
MOST_AT_TABLE = 8
_STAGES = ("day_one", "after_favourites", f"after_{DINNERS}_dinners")
_FRIDAY = datetime.fromisoformat("2027-01-08T19:00")


@dataclass(frozen=True)
class ServersReport:
    """What the picks are worth, by the server's size."""

    servers: int
    """Of each size."""
    reviewers: int
    mean_stars: float
    """The true stars of the average place on offer."""
    sizes: dict[int, Figures]


class HiddenTown:
    """An area as the product sees it, with no reviews, stars or counts, and beside it what was hidden."""

    def __init__(self, places: Sequence[Place], reviews: Reviews) -> None:
        listed = inferred([msgspec.structs.replace(one, stars=None, review_count=0) for one in places])
        nothing = Reviews.none()
        models = fit_taste(listed, nothing), fit_menus(listed, nothing, lambda *_: [])
        self.area = Area.of(AreaFacts("hidden", "", "hidden"), listed, *models, Timetable.build(listed))
        self.request = DinnerRequest(_FRIDAY)
        self.ratings = one_per_place(reviews)
        self.ratings_of = cache(lambda row: self.ratings[self.ratings.place == row])

        context, chains = RankingContext(self.area, self.request), chain_numbers(listed)
        independent = (np.bincount(chains)[chains] == 1) & [one.kind is Kind.RESTAURANT for one in listed]
        order = np.lexsort((np.random.default_rng(0).random(len(listed)), context.km, ~independent))
        self.nearest: list[int] = order[left_by(request_limits(context))[order]].tolist()
        """The places on offer, nearest independents first. Ties and those with no position are in random order."""


class Member(msgspec.Struct):
    """A reviewer, and what they have told their server so far."""

    own_stars: dict[int, float]
    """Their real ratings. The product learns one only as a favourite or after a dinner."""
    favourites: list[int] = []
    stars: dict[int, float] = {}
    visits: dict[int, int] = {}
    """By place, the day of their latest dinner there."""
    hyperplane: Floats | None = None
    """None until it is next needed."""

    @property
    def told_stars(self) -> dict[int, float]:
        """Their ratings, with each favourite that they have not rated as five stars."""
        return dict.fromkeys(self.favourites, FAVOURITE_STARS) | self.stars


class Server:
    """Some reviewers who dine together every week, wherever one way of picking sends them."""

    def __init__(self, town: HiddenTown, people: Ints, pick: "Picker", seed: Sequence[int]) -> None:
        self.town, self.people, self.day, self._pick = town, people, 0, pick
        self._tastes, self._tables, self._meals = map(np.random.default_rng, np.random.SeedSequence(seed).spawn(3))
        own = by_person(town.ratings, people)
        self.members = [Member(dict(zip(one.place.tolist(), one.stars.tolist(), strict=True))) for one in own]
        self.table = self._next_table()
        self.visits: dict[int, int] = {}
        self._strangers: dict[int, tuple[list[float], list[float]]] = {}

    def picks(self, selection: Selection) -> list[int]:
        return self._pick(self, selection)

    def save_favourites(self) -> None:
        """Each member saves their best rated places that are still there. Ties are broken at random."""
        closed = self.town.area.table.closed
        for member in self.members:
            liked = [row for row, stars in member.own_stars.items() if stars >= LIKED_STARS and not closed[row]]
            best_first = sorted(self._tastes.permutation(liked).tolist(), key=lambda row: -member.own_stars[row])
            member.favourites, member.hyperplane = best_first[:FAVOURITES], None

    def dine(self) -> None:
        """The table goes to one of the card's picks at random, and those who have not rated it do so."""
        if card := self.picks(Selection()):
            row = card[self._meals.integers(len(card))]
            _, spare = self._strangers_stars(row)
            self.visits[row] = self.day
            for member in self.table:
                member.visits[row] = self.day
                if row not in member.stars and (row in member.own_stars or spare):
                    member.stars[row], member.hyperplane = member.own_stars.get(row) or spare.pop(), None
        self.day += 7
        self.table = self._next_table()

    def true_stars(self, rows: Sequence[int]) -> float:
        """The mean over those places that have any, from the ratings that the product was not given."""
        return fmean([fmean(kept + spare) for kept, spare in map(self._strangers_stars, rows) if kept] or [np.nan])

    def _next_table(self) -> list[Member]:
        return [self.members[number] for number in self._tables.permutation(len(self.members))[:MOST_AT_TABLE]]

    def _strangers_stars(self, row: int) -> tuple[list[float], list[float]]:
        """Outsiders' ratings, in two halves. A diner with no rating of their own takes one from the second."""
        if row not in self._strangers:
            rated = self.town.ratings_of(row)
            stars = rated.stars[~np.isin(rated.user, self.people)]
            kept, spare = np.array_split(np.random.default_rng([row, *self.people]).permutation(stars), 2)
            self._strangers[row] = kept.tolist(), spare.tolist()
        return self._strangers[row]


Picker = Callable[[Server, Selection], list[int]]


def _fairfork(server: Server, selection: Selection) -> list[int]:
    area, places = server.town.area, server.town.area.places
    saves = [Save(0, "", places[row].id, SaveKind.FAVOURITE, 0) for one in server.members for row in one.favourites]
    ratings = [(places[row].id, stars) for one in server.members for row, stars in one.stars.items()]
    opinions = Opinions.of(area.rows, saves, ratings)
    diners = []
    for member in server.table:
        if member.hyperplane is None:
            rated = [Rated(row, stars, member.visits.get(row, 0)) for row, stars in member.told_stars.items()]
            member.hyperplane = area.taste.hyperplane(Evidence(ratings=rated))
        days = {row: float(server.day - day) for row, day in member.visits.items()}
        diners.append(Diner(member.hyperplane, stars=member.stars, days_since_visit=days))
    visits = {row: _FRIDAY.date() - timedelta(server.day - day) for row, day in server.visits.items()}
    return recommend(RankingContext(area, server.town.request, None, opinions, visits), diners, selection).rows


def _plain_average(server: Server, selection: Selection) -> list[int]:
    """By the members' mean stars, with a favourite as five, down to those that are liked; then the nearest."""
    given = defaultdict(list)
    for member in server.members:
        for row, stars in member.told_stars.items():
            given[row].append(stars)
    means = {row: fmean(stars) for row, stars in given.items()}
    order = sorted(server.town.nearest, key=lambda row: -means.get(row, NEUTRAL_STARS))
    return _not_lately(server, order, selection.count)


def _nearest_independent(server: Server, selection: Selection) -> list[int]:
    return _not_lately(server, server.town.nearest, selection.count)


def _not_lately(server: Server, order: Sequence[int], count: int) -> list[int]:
    """The first places that were not visited lately. A baseline takes as long a break from one as Fairfork does."""
    lately = {row for row, day in server.visits.items() if server.day - day < BREAK_DAYS[1]}
    return [row for row in order[: count + len(lately)] if row not in lately][:count]


PICKERS: dict[str, Picker] = {
    "fairfork": _fairfork,
    "friends_average": _plain_average,
    "nearest_independent": _nearest_independent,
}


def evaluate_servers(places: Sequence[Place], reviews: Reviews, progress: Progress) -> ServersReport:
    progress("Training without the reviews")
    town = HiddenTown(places, reviews)
    reviewers = np.flatnonzero(counts_by_user(town.ratings) >= FEWEST_RATINGS)
    if len(reviewers) < SIZES[0]:
        raise UserError(
            f"Fewer than {SIZES[0]} people in this area have rated {FEWEST_RATINGS} places, so they make no server. "
            "Evaluate an area with more reviews."
        )
    sizes: defaultdict[int, Figures] = defaultdict(dict)
    for size in SIZES:
        if size > len(reviewers):
            break
        progress(f"Simulating {SERVERS} servers of {size}")
        # Every way of picking gets the same members, favourites and tables.
        seeds = [(0, size, number) for number in range(SERVERS)]
        drawn = {seed: np.random.default_rng(seed).choice(reviewers, size, replace=False) for seed in seeds}
        for name, picker in PICKERS.items():
            lives = np.array([_life(Server(town, people, picker, seed)) for seed, people in drawn.items()])
            for stage, (top_ten, card) in zip(_STAGES, lives.transpose(1, 2, 0), strict=True):
                sizes[size][f"{name}.{stage}"] = {"top_ten_stars": estimate(top_ten), "card_stars": estimate(card)}
    mean_stars = average_stars(town.ratings, len(places))[town.nearest].mean()
    return ServersReport(SERVERS, len(reviewers), round(float(mean_stars), 3), sizes)


def _life(server: Server) -> list[list[float]]:
    """Take the server through `_STAGES`, and return the true stars of its top ten and of its card at each."""

    def stars() -> list[float]:
        return [server.true_stars(server.picks(one)) for one in (Selection(TOP, varied=False), Selection())]

    on_day_one = stars()
    server.save_favourites()
    after_favourites = stars()
    for _ in range(DINNERS):
        server.dine()
    return [on_day_one, after_favourites, stars()]
