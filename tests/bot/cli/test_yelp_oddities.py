"""What Yelp's files really hold, from the import to each command's answer."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

from bot.cli.app import app
from tests.storage.sources.test_yelp_import import business, lines, review

ANA, BEN = "-" + "a" * 21, "--" + "b" * 20
BUSINESSES = [
    business("-late", name="Night Owl", hours={"Monday": "18:0-2:0"}),
    business("--curry", name="Spice Barge", categories="Indian, Restaurants"),
    business("gone", name="Old Raj", categories="Indian, Restaurants", is_open=0),
    business("grill", name="Coal Yard", categories="Steakhouses, Restaurants"),
    business("gone-too", name="Old Ranch", categories="Steakhouses, Restaurants", is_open=0),
]
REVIEWS = [review("gone", ANA, stars=5), review("gone-too", BEN, stars=5)]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oddities")
    (folder / "business.json").write_bytes(lines(BUSINESSES))
    (folder / "review.json").write_bytes(lines(REVIEWS))

    def run(*arguments):
        env = {"FAIRFORK_DATA_DIR": str(folder / "data")}
        done = CliRunner().invoke(app, [*map(str, arguments), "--area", "town"], env=env, catch_exceptions=False)
        assert done.exit_code == 0, done.stderr
        return json.loads(done.stdout) if "--json" in arguments else done.stdout

    run("import", "yelp", folder)
    run("train")
    return run


def picks(run, *options):
    return {pick["name"]: pick for pick in run("dinner", *options, "--top", 99, "--json")["picks"]}


@pytest.mark.parametrize(
    ("at", "is_open"), [("01T17:00", False), ("01T19:00", True), ("02T00:30", True), ("02T02:30", False)]
)
def test_monday_nights_hours_run_into_tuesday(run, at, is_open):
    assert picks(run, "--at", f"2024-01-{at}").get("Night Owl", {"open": False})["open"] is is_open


def test_a_closed_place_teaches_taste_and_is_never_offered(run):
    found = picks(run, "--diner", ANA, "--diner", BEN, "--at", "2024-01-01T19:00")
    assert found.keys() == {"Night Owl", "Spice Barge", "Coal Yard"}
    ana, ben = np.subtract(found["Spice Barge"]["happiness"], found["Coal Yard"]["happiness"])
    assert ana > 0 > ben


@pytest.mark.parametrize("command", [["menu", "--diner", ANA], ["owner"]])
@pytest.mark.parametrize("written", ["-late", "--curry", "yelp:-late"])
def test_an_id_may_start_with_a_dash(run, command, written):
    assert run(*command, written, "--json")["place_id"] == "yelp:" + written.removeprefix("yelp:")


def test_export_keeps_dashes_and_closed_places(run, tmp_path):
    run("export", tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz") as model:
        assert set(model["places"]) == {f"yelp:{row['business_id']}" for row in BUSINESSES}
