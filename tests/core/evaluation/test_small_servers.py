"""`evaluate servers` keeps the reviews from the product, and tells good picks from bad."""

import json
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from typer.testing import CliRunner

from bot.cli.app import app
from core.errors import UserError
from core.evaluation.servers import PICKERS, HiddenTown, Server, evaluate_servers
from core.ranking.recommend import Selection
from core.reviews import Reviews
from storage.areas.catalogue import Review, write_catalogue
from storage.files import DataFolder
from tests.towns import place

PLACES = [place(f"Table {number}", ("Thai", "Pizza", "Greek")[number % 3]) for number in range(60)]
PEOPLE = 20


def reviews():
    """Everybody rates forty places, and gives every fourth place five stars and the others three."""
    random = np.random.default_rng(0)
    rated = np.concatenate([random.permutation(len(PLACES))[:40] for _ in range(PEOPLE)])
    ids, stars = np.array([f"{person:02}".encode() for person in range(PEOPLE)]), np.where(rated % 4, 3.0, 5.0)
    return Reviews(ids, np.repeat(np.arange(PEOPLE), 40), rated, stars, np.tile(np.arange(40), PEOPLE))


def life(places, ratings, dinners):
    server = Server(HiddenTown(places, ratings), np.arange(4), PICKERS["fairfork"], [0])
    server.save_favourites()
    for _ in range(dinners):
        server.dine()
    return server


def test_the_command_shows_what_favourites_add(tmp_path, monkeypatch):
    monkeypatch.setenv("FAIRFORK_DATA_DIR", str(tmp_path))
    monkeypatch.setattr("core.evaluation.servers.SERVERS", 2)
    given = reviews()
    rows = zip(map(str, given.user), given.place.tolist(), given.stars.tolist(), given.day.tolist(), strict=True)
    write_catalogue(DataFolder(tmp_path).catalogue("town"), "yelp", PLACES, [Review(*row) for row in rows])
    command = ["evaluate", "servers", "--area", "town"]
    report = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert (list(report["sizes"]), report["mean_stars"]) == (["4", "8"], 3.5)
    stars = {name: row["top_ten_stars"]["mean"] for name, row in report["sizes"]["8"].items()}
    assert stars["fairfork.day_one"] < 4.5 < stars["fairfork.after_favourites"] == 5
    assert "fairfork, after 20 dinners" in CliRunner().invoke(app, command).stdout


def test_listed_stars_and_strangers_ratings_do_not_reach_the_picks():
    given = reviews()
    starred = [msgspec.structs.replace(one, stars=1 + row % 5, review_count=row) for row, one in enumerate(PLACES)]
    altered = replace(given, stars=np.where(given.user >= 4, 6 - given.stars, given.stars))
    assert life(starred, altered, 0).picks(Selection(10)) == life(PLACES, given, 0).picks(Selection(10))


def test_members_own_ratings_do_not_reach_the_true_stars():
    given = reviews()
    altered = replace(given, stars=np.where(given.user < 4, 1, given.stars))
    assert life(PLACES, altered, 0).true_stars(range(60)) == life(PLACES, given, 0).true_stars(range(60)) == 3.5


def test_an_area_without_regular_reviewers_is_refused():
    with pytest.raises(UserError, match="more reviews"):
        evaluate_servers(PLACES, Reviews.none(), print)
