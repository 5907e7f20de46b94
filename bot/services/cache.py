"""What is costly to work out from a server's stored data, kept in memory for as long as that data is unchanged."""

from collections.abc import Hashable
from contextlib import suppress
from typing import Any, NamedTuple

from cachetools import TTLCache

_MOST_ENTRIES = 500_000
"""For all servers together. An entry, such as one rating, takes about 150 bytes."""
_KEPT_SECONDS = 8 * 24 * 3600
"""From one weekly dinner to the next."""


class _Kept(NamedTuple):
    version: object
    value: Any
    entries: int


class VersionedCache:
    """Values with the version of the data that each came from. Use it from the event loop."""

    def __init__(self) -> None:
        self._kept = TTLCache[Hashable, _Kept](_MOST_ENTRIES, _KEPT_SECONDS, getsizeof=lambda kept: kept.entries)

    def get(self, key: Hashable, version: object) -> Any:
        """Return None unless the value that is kept came from this version."""
        kept = self._kept.get(key)
        return kept.value if kept and kept.version == version else None

    def put(self, key: Hashable, version: object, value: object, entries: int) -> None:
        with suppress(ValueError):  # It is larger than the whole cache.
            self._kept[key] = _Kept(version, value, 10 + entries)

    def expire(self) -> None:
        self._kept.expire()
