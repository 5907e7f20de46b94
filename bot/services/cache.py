"""What is costly to work out from a server's stored data, kept in memory for as long as that data is unchanged."""

from collections.abc import Container, Hashable
from contextlib import suppress
from typing import Any, NamedTuple

from cachetools import TTLCache

_MOST_ENTRIES = 200_000
"""For the small values of all servers, and again for the large. An entry, such as one rating, takes about 200 bytes."""
_LARGE = 2000
"""A value with more entries is slow to read again, so it is kept where a crowd of small ones cannot push it out."""
_OVERHEAD = 10
"""What a value takes besides its entries, counted in entries."""
_KEPT_SECONDS = 8 * 24 * 3600
"""From one weekly dinner to the next."""
Key = tuple[int, Hashable]
"""A server's ID, and which of its values is meant."""


class _Kept(NamedTuple):
    """A cached value, with its version and its size."""

    version: object
    value: Any
    entries: int


class VersionedCache:
    """Values with the version of the data that each came from. Use it from the event loop."""

    def __init__(self) -> None:
        self._small, self._large = (
            TTLCache[Key, _Kept](_MOST_ENTRIES, _KEPT_SECONDS, getsizeof=lambda kept: kept.entries) for _ in range(2)
        )

    def get(self, key: Key, version: object) -> Any:
        """Return None unless the value that is kept came from this version."""
        kept = self._small.get(key) or self._large.get(key)
        return kept.value if kept and kept.version == version else None

    def put(self, key: Key, version: object, value: object, entries: int) -> None:
        right, other = (self._large, self._small) if entries > _LARGE else (self._small, self._large)
        other.pop(key, None)
        with suppress(ValueError):  # It is larger than the whole cache.
            right[key] = _Kept(version, value, _OVERHEAD + entries)

    def drop(self, servers: Container[int]) -> None:
        for cache in (self._small, self._large):
            for key in [key for key in cache if key[0] in servers]:
                cache.pop(key, None)

    def expire(self) -> None:
        self._small.expire()
        self._large.expire()
