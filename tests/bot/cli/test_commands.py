"""The terminal's contract."""

import json
import re
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pytest

from bot.cli.app import main
from core.ranking.diner import Diner
from storage.sources.demo_town import FRIENDS

DINERS = [argument for name in ("Ana", "Ben", "Chi") for argument in ("--diner", FRIENDS[name])]


@pytest.fixture
def fairfork(data_dir, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FAIRFORK_DATA_DIR", str(data_dir))
    monkeypatch.setenv("FAIRFORK_TOWN_DOWNLOADS", "false")

    def run(*arguments, status=0, remarks=False):
        monkeypatch.setattr(sys, "argv", ["fairfork", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        output, errors = capsys.readouterr()
        assert bool(ended.value.code) == status, ended.value
        if status or remarks:
            return errors + (ended.value.code or "")
        return json.loads(output) if "--json" in arguments else output

    return run


def test_a_process_of_its_own_gives_picks_or_else_one_line_and_status_1(fairfork):
    command = [sys.executable, "-m", "bot.cli", "dinner", "--area"]
    found, refused = (
        subprocess.run([*command, area], capture_output=True, encoding="utf-8") for area in ("demo", "nowhere")
    )
    assert (found.returncode, found.stdout.count("Order: ")) == (0, 5)
    assert (refused.returncode, refused.stderr) == (1, "There is no area called nowhere. The areas are: demo.\n")


def test_the_demo_says_that_it_is_fiction_and_gives_picks_with_menus(fairfork):
    _, with_a_map, with_reviews = fairfork("demo").split("is a fictional town")
    for output in (with_a_map, with_reviews):
        assert re.search("Dinner for Ana, Ben and Chi · Fri .* 19:00 · up to .40 · within 3 km · no pizza", output)
    assert len(re.findall(r"Order: .* \$\d+.* a head", with_a_map)) == 3
    assert "'s favourite" in with_a_map and "to try it" in with_a_map
    total, *shares = map(Decimal, re.findall(r"\$(\d+\.\d\d)", with_a_map.partition("Ana paid")[2]))
    assert len(shares) == 3 and sum(shares) == total
    assert "The Leaning Oven" not in with_a_map  # Two friends' favourite, but a pizzeria.
    assert with_reviews.count("Order: ") == with_reviews.count("least happy") == 2
    assert re.search(r"liked in \d+ of \d+ reviews", with_reviews)
    assert [area["name"] for area in fairfork("status", "--json")["areas"]] == ["demo"]


def test_the_demo_keeps_both_towns_but_replaces_no_real_area(fairfork, tmp_path):
    fairfork("demo", "--keep")
    areas = fairfork("status", "--json")["areas"]
    assert {area["name"]: area["reviews"] for area in areas if area["trained"]} == {"demo": 6000, "demo-map": 0}
    assert re.search(r"Butter chicken +\$\d+", fairfork("menu", "--area", "demo-map", "Saffron Court"))

    (tmp_path / "list.csv").write_text("name,cuisine\nNonna Rosa,italian\n")
    fairfork("import", "csv", "list.csv", "--area", "demo-map")
    assert "real area called demo-map" in fairfork("demo", "--keep", status=1)


def test_dinner_takes_a_sentence(fairfork):
    asked = "dinner", "--area", "demo", "--top", 9999, "--json"
    everything, found = fairfork(*asked, "fri 7"), fairfork(*asked, "fri 7 +2, not pizza, no fries, dog friendly")

    def named(answer, key):
        return " ".join(str(pick[key]) for pick in answer["picks"]).lower()

    for key, word in (("categories", "pizza"), ("dishes", "pizza"), ("dishes", "fries")):
        assert word in named(everything, key)
        assert word not in named(found, key)
    assert {len(pick["happiness"]) for pick in found["picks"]} == {3}
    assert found["unknown"] == ["dogs allowed"]
    assert "mean 20:00 or 20 a head" in fairfork("dinner", "--area", "demo", "around 20", remarks=True)


def test_dinner_top_is_every_allowed_place_in_max_min_order(fairfork):
    picks = fairfork("dinner", "--area", "Demo", *DINERS, "--at", "2020-01-10T19:00", "--top", 9999, "--json")["picks"]
    least = [pick["group_happiness"] for pick in picks]
    assert len(picks) > 50
    assert least == sorted(least, reverse=True) == [min(pick["happiness"]) for pick in picks]
    assert {len(pick["happiness"]) for pick in picks} == {3}
    assert {pick["open"] for pick in picks} == {True, None}
    assert picks[0]["dishes"][0]["basis"] == "reviews"


def test_dinner_takes_the_options_of_the_slash_command(fairfork):
    options = "--when", "fri 7", "--near", "Saffron Court", "--within", "2km", "--price", "$$", "--cuisine", "indian"
    picks = fairfork("dinner", "--area", "demo", *options, "--guests", 2, "--need", "vegetarian", "--json")["picks"]
    assert picks
    for pick in picks:
        assert "Indian" in pick["categories"]
        assert pick["km"] <= 2
        assert len(pick["happiness"]) == 2
        assert all(dish["vegetarian"] for dish in pick["dishes"])


def test_menu_takes_a_name_or_an_id(fairfork):
    menu = fairfork("menu", "--area", "demo", "safron court", "--json")
    assert menu["name"] == "Saffron Court"
    assert {"name", "basis", "mentions", "sentiment"} <= menu["dishes"][0].keys()
    assert len(menu["menus"][0]) > 1
    assert "For the table" in fairfork("menu", "--area", "demo", menu["place_id"], *DINERS)


def test_export_holds_the_happiness_that_dinners_start_from(fairfork, tmp_path, demo_area):
    fairfork("export", "--area", "demo", "model.npz")
    with np.load(tmp_path / "model.npz", allow_pickle=False) as model:
        happiness = model["hyperplanes"][model["users"].tolist().index(FRIENDS["Chi"])] @ model["features"].T
        assert model["places"].tolist() == [place.id for place in demo_area.places]
    expected = demo_area.happiness(Diner.from_yelp(demo_area, FRIENDS["Chi"]).hyperplane[None])[0]
    assert happiness == pytest.approx(expected, abs=1e-3)


def test_a_spreadsheet_from_import_to_dinner(fairfork, tmp_path):
    (tmp_path / "list.csv").write_text("name,cuisine\nNonna Rosa,italian\n")
    fairfork("import", "csv", "list.csv", "--area", "Our List")
    assert "fairfork train --area our-list" in fairfork("dinner", "--area", "our list", status=1)
    assert fairfork("train") == "The model of demo is up to date.\nTrained our-list.\n"
    status = fairfork("status", "--json")["areas"][1]
    assert [status[key] for key in ("name", "places", "reviews", "trained")] == ["our-list", 1, 0, True]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["dinner", "--area", "../etc"], "An area's name"),
        (["dinner", "--area", "nowhere"], "The areas are: demo"),
        (["dinner", "--area", "demo", "--diner", "#NAME?"], "spreadsheet"),
        (["dinner", "--area", "demo", "--near", "0,0"], "ruled out by the distance"),
        (["export", "--area", "demo", "missing/model.npz"], "missing"),
    ],
)
def test_a_mistake_gets_one_plain_line(fairfork, arguments, cause):
    [line] = fairfork(*arguments, status=1).splitlines()
    assert cause in line
