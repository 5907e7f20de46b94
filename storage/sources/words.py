"""The words in words.toml, by which a spreadsheet's headings and cells are understood."""

import tomllib
from collections.abc import Callable
from importlib.resources import files
from typing import TypeVar

T = TypeVar("T")

WORDS = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))


def by_word(table: str, value_of: Callable[[str], T]) -> dict[str, T]:
    """The value that each word in this table stands for."""
    return {word: value_of(value) for value, words in WORDS[table].items() for word in words.split(", ")}
