"""Showing a long list a page at a time."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from bot.discord.cards.controls import Action, Button, button

T = TypeVar("T")
PAGE_SIZE = 10


class Page(Generic[T]):
    """One page of a list. `number` counts from 0."""

    def __init__(self, items: Sequence[T], number: int) -> None:
        """Take that page of the items, or the last if the list has shrunk since the button was made."""
        self.total = len(items)
        self.number = max(0, min(number, (self.total - 1) // PAGE_SIZE))
        self.items = items[self.number * PAGE_SIZE :][:PAGE_SIZE]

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
