"""The tables in `data`."""

import csv
from importlib.resources import files


def read_table(name: str) -> list[dict[str, str]]:
    text = (files("storage.sources.osm") / "data" / f"{name}.csv").read_text(encoding="utf-8")
    return list(csv.DictReader(text.splitlines(), restval=""))
