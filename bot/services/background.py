"""Work that goes on while the bot answers commands."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any

Report = Callable[[str], None]
"""Tells whoever is waiting how slow work is going."""


class Background(dict[Hashable, asyncio.Task[Any]]):
    """The tasks that are running, by key."""

    def start(self, key: Hashable, work: Callable[..., Coroutine[Any, Any, Any]], *arguments: object) -> None:
        """Start the work, unless a task with that key is running."""
        if key not in self:
            self[key] = asyncio.create_task(work(*arguments))
            self[key].add_done_callback(lambda _: self.pop(key))
