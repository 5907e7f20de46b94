"""The tables of cuisines, chains and regions, and the one reader of such tables."""

import csv
from importlib.resources import files


def read_csv(path: str, package: str = __name__) -> list[dict[str, str]]:
    """The rows of a CSV file that ships with a package."""
    return list(csv.DictReader((files(package) / path).read_text(encoding="utf-8").splitlines(), restval=""))
