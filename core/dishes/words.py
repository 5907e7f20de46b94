"""Word IDs for millions of words at a time, without making a Python string of each."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.arrays import Ints, Mask
from core.dishes.spelling import spellings, stemmed
from core.dishes.typos import Typos
from core.dishes.word_runs import LONGEST_WORD, Hashes, WordRun

UNKNOWN = 0
ABBREVIATIONS = ("dr", "st", "mr", "mrs", "ms", "oz", "lb", "vs", "gen")
"""Their IDs follow `UNKNOWN`."""
_SLOTS = 1 << 18
_ID_BITS = np.uint64((1 << 20) - 1)


class Words:
    """IDs for the listed base forms. Any other word is `UNKNOWN`, unless `typos` can correct it."""

    def __init__(self, forms: Iterable[str], typos: Typos | None = None) -> None:
        self._typos = typos or Typos([])
        self.forms = list(dict.fromkeys(["", *ABBREVIATIONS, *forms]))
        self.ids = {form: number for number, form in enumerate(self.forms)}
        by_stem = self.ids | dict(zip(spellings(), self._corrected(list(spellings().values())), strict=True))
        hashes = WordRun.of(by_stem).hashes()
        order = np.argsort(hashes)
        self._stem_hashes, self._stem_ids = hashes[order], np.fromiter(by_stem.values(), np.int32)[order]
        self._met, self._crowded_out = _Memory(), _Memory()

    def table(self, values: Iterable[tuple[str, float]], dtype: type) -> NDArray[Any]:
        """An array indexed by ID, from pairs of base form and value."""
        table: NDArray[Any] = np.zeros(len(self.forms), dtype)
        for form, value in values:
            table[self.ids[form]] = value
        return table

    def look_up(self, words: WordRun) -> Ints:
        hashes = words.hashes()
        ids, missed = self._met.recall(hashes)
        ids[missed], unmet = self._crowded_out.recall(hashes[missed].byteswap())
        if len(missed := missed[unmet]):
            new, first, which = np.unique(hashes[missed], return_index=True, return_inverse=True)
            at = missed[first]
            found = self._work_out(words.text(at)) * (words.end[at] - words.start[at] <= LONGEST_WORD)
            # The first words met are the commonest, so they keep their slots.
            free = self._met.has_room_for(new)
            self._met.remember(new[free], found[free])
            self._crowded_out.remember(new[~free].byteswap(), found[~free])
            ids[missed] = found[which]
        return ids

    def _work_out(self, written: str) -> Ints:
        stems = WordRun.from_text(stemmed(written))
        hashes = stems.hashes()
        nearest = np.searchsorted(self._stem_hashes, hashes, "right") - 1
        ids = self._stem_ids[nearest] * (self._stem_hashes[nearest] == hashes)
        suspects = self._typos.suspects(stems)
        suspects = suspects[ids[suspects] == UNKNOWN]
        ids[suspects] = self._corrected(stems.text(suspects).split(" ")[:-1])
        return ids

    def _corrected(self, forms: list[str]) -> list[int]:
        meant = self._typos.meant(form for form in forms if form not in self.ids)
        return [self.ids.get(meant.get(form, form), UNKNOWN) for form in forms]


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
