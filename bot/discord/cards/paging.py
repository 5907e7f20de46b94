"""Showing a long list a page at a time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from bot.discord.cards.controls import Action, Button, button

T = TypeVar("T")
PAGE_SIZE = 10


@dataclass(frozen=True)
class Page(Generic[T]):
    """One page of a list. `number` counts from 0."""

    items: Sequence[T]
    number: int
    total: int

    @classmethod
    def of(cls, items: Sequence[T], number: int) -> "Page[T]":
        """Return that page of the items, or the last if the list has shrunk since the button was made."""
        number = max(0, min(number, math.ceil(len(items) / PAGE_SIZE) - 1))
        return cls(items[number * PAGE_SIZE :][:PAGE_SIZE], number, len(items))

    @property
    def position(self) -> str:
        """The page's place in the list, such as "11 to 20 of 34", or nothing if there is one page."""
        before = self.number * PAGE_SIZE
        return f"{before + 1:,} to {before + len(self.items):,} of {self.total:,}" if self.total > PAGE_SIZE else ""

    def buttons(self, action: Action, *arguments: object) -> list[Button]:
        """Return Previous and Next, where there is such a page. Its number is the last argument."""
        pages = {"Previous": self.number - 1, "Next": self.number + 1}
        return [
            button(label, action, *arguments, to) for label, to in pages.items() if 0 <= to * PAGE_SIZE < self.total
        ]
