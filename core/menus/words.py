"""Word IDs for millions of words at a time, without making a Python string of each."""

from collections.abc import Iterable
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Ints, Mask
from core.menus.spelling import Typos, base_forms

Hashes = NDArray[np.uint64]
UNKNOWN = 0
ABBREVIATIONS = ("dr", "st", "mr", "mrs", "ms", "oz", "lb", "vs", "gen")
"""Their IDs follow `UNKNOWN`."""
PADDING = np.frombuffer(b" " * 8, np.uint8)
"""Must follow the last word, since words are read eight bytes at a time."""
_LONGEST_WORD = 16
_KEEP_BYTES = np.array([(1 << 8 * min(size, 8)) - 1 for size in range(_LONGEST_WORD + 1)], np.uint64)
_SLOTS = 1 << 18
_ID_BITS = np.uint64((1 << 20) - 1)


class Words:
    """IDs for the listed base forms. Any other word is `UNKNOWN`, unless `typos` can correct it."""

    def __init__(self, forms: Iterable[str], typos: Typos | None = None) -> None:
        self._typos = typos or Typos([])
        self.forms = list(dict.fromkeys(["", *ABBREVIATIONS, *forms]))
        self.ids = {form: number for number, form in enumerate(self.forms)}
        self._met, self._crowded_out = _Memory(), _Memory()

    def table(self, values: Iterable[tuple[str, float]], dtype: type) -> NDArray[Any]:
        """An array indexed by ID, from pairs of base form and value."""
        table: NDArray[Any] = np.zeros(len(self.forms), dtype)
        for form, value in values:
            table[self.ids[form]] = value
        return table

    def look_up(self, letters: Ints, start: Ints, end: Ints) -> Ints:
        hashes = _hashes(letters, start, end)
        ids, missed = self._met.recall(hashes)
        ids[missed], unmet = self._crowded_out.recall(hashes[missed].byteswap())
        if len(missed := missed[unmet]):
            new, first, which = np.unique(hashes[missed], return_index=True, return_inverse=True)
            found = self._work_out(letters, start[missed[first]], end[missed[first]])
            # The first words met are the commonest, so they keep their slots.
            free = self._met.has_room_for(new)
            self._met.remember(new[free], found[free])
            self._crowded_out.remember(new[~free].byteswap(), found[~free])
            ids[missed] = found[which]
        return ids

    def _work_out(self, letters: Ints, start: Ints, end: Ints) -> Ints:
        sizes = end - start + 1  # With the space that follows.
        positions = np.repeat(end + 1 - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        written = letters[positions].tobytes()
        forms = np.array(base_forms(written.decode().split()), object)
        ids = self._ids_of(forms)
        unknown = forms[ids == UNKNOWN]
        ids[ids == UNKNOWN] = self._ids_of(map(self._typos.meant(unknown).get, unknown, repeat("")))
        return ids * (end - start <= _LONGEST_WORD)

    def _ids_of(self, forms: Iterable[str]) -> Ints:
        return np.fromiter(map(self.ids.get, forms, repeat(UNKNOWN)), np.int32)


class _Memory:
    """IDs by hash. Its low bits pick a slot, which holds its high bits and the ID: one write, so threads can share."""

    def __init__(self) -> None:
        self._slots = np.zeros(_SLOTS, np.uint64)

    def recall(self, hashes: Hashes) -> tuple[Ints, Ints]:
        """The IDs, and the positions at which they are wrong because the hash is not held."""
        held = self._slots.take(_slot(hashes))
        return (held & _ID_BITS).astype(np.int32), np.flatnonzero(held ^ hashes > _ID_BITS)

    def has_room_for(self, hashes: Hashes) -> Mask:
        return self._slots.take(_slot(hashes)) == 0

    def remember(self, hashes: Hashes, ids: Ints) -> None:
        self._slots[_slot(hashes)] = hashes & ~_ID_BITS | ids.astype(np.uint64)


def _slot(hashes: Hashes) -> Ints:
    return hashes.view(np.int64) & (_SLOTS - 1)


def _hashes(letters: Ints, start: Ints, end: Ints) -> Hashes:
    """From each word's length and its first and last eight bytes, each read as one integer."""
    eights = np.ndarray(len(letters) - 7, "<u8", letters.data, strides=(1,))
    size = end - start
    hashes = (eights[start] & _KEEP_BYTES.take(size, mode="clip")) * np.uint64(0x9E3779B97F4A7C15)
    long = np.flatnonzero(size > 8)
    hashes[long] ^= eights[end[long] - 8] * np.uint64(0xC2B2AE3D27D4EB4F) + size[long].astype(np.uint64)
    return hashes ^ hashes >> np.uint64(32)
