import json

from typer.testing import CliRunner

from bot.cli.app import app


def test_each_line_gets_one_line_of_json_even_if_it_is_empty_or_too_long(data_dir, monkeypatch):
    monkeypatch.setenv("FAIRFORK_DATA_DIR", str(data_dir))
    lines = b"fri 7, sushi not pizza, +2, under 25, zorblax\n\n" + b"a" * 501 + b"\n\xff vegan\n"
    result = CliRunner().invoke(app, ["understand", "--area", "demo", "--now", "2027-01-06T15:00"], input=lines)
    first, empty, long, broken = map(json.loads, result.stdout.splitlines())
    said = {"times": ["2027-01-08T19:00:00"], "cuisines": ["sushi"], "not_cuisines": ["pizza"], "guests": 2}
    assert first == empty | said | {"budget": 25, "unread": ["zorblax"]}
    assert not any(empty.values())
    assert "500 characters" in long["question"]
    assert broken["needs"] == ["vegan"]
