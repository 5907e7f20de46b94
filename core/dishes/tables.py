"""The word lists in `data/`: CSV files whose last column holds entries separated by semicolons."""

import csv
from collections.abc import Iterator
from importlib.resources import files


def read_table(name: str) -> Iterator[tuple[list[str], list[str]]]:
    """Each row's leading columns, and its entries."""
    lines = (files("core.dishes") / "data" / f"{name}.csv").read_text(encoding="utf-8").splitlines()
    for *columns, entries in csv.reader(lines[1:]):
        yield columns, entries.split(";")
