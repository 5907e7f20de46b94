"""Members' notes, mined like any review."""

import re
from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

import numpy as np

from core.arrays import Floats
from core.menus.dishes import Note
from core.menus.lexicon import Learnt
from core.menus.mining import with_stars
from core.menus.reader import Reader
from core.menus.vocabulary import Entry, Vocabulary

_REMEMBERED = 5_000
_OWN_WORD = 1.5
# What comes just before a dish that the writer did not have. The note's stars would otherwise count for it.
_NOT_EATEN = re.compile(
    r"\b(no|out of|wish they had|stopped serving|wants? to try"
    r"|(\w+n['’]?t|not|never|no longer) (have|serve|do|try|tried))( the| their| any)? $",
    re.IGNORECASE,
)


class Notes:
    def __init__(self, vocabulary: Vocabulary, learnt: Learnt) -> None:
        self._vocabulary, self._learnt = vocabulary, learnt
        # By hash, so that the text of a deleted note does not linger in memory.
        self._mined: dict[int, list[tuple[Entry, float]]] = {}

    @cached_property
    def reader(self) -> Reader:
        """Built when first needed, since most terminal commands read no text."""
        return Reader(self._vocabulary, self._learnt)

    def remarks(self, notes: Sequence[Note]) -> list[tuple[Entry, float]]:
        """Each dish of each note, once, with its sentiment."""
        return [remark for note in notes for remark in self._mine(note)]

    def lift(self, notes: Sequence[Note], entries: Sequence[Entry]) -> Floats:
        """Above 1 for dishes like those that the notes praise, and below 1 for those that they pan."""
        said: dict[str, list[float]] = {}
        for entry, sentiment in self.remarks(notes):
            said.setdefault(entry.keys[0], []).append(sentiment)
            said.setdefault(_family(entry), []).append(sentiment / 3)
        feelings = [fmean(said.get(entry.keys[0]) or said.get(_family(entry)) or [0]) for entry in entries]
        return np.exp(_OWN_WORD * np.array(feelings))

    def _mine(self, note: Note) -> list[tuple[Entry, float]]:
        if (remarks := self._mined.get(hash(note))) is None:
            said: dict[Entry, list[float]] = {}
            for entry, mention in self.reader.read(note.text):
                if not _NOT_EATEN.search(note.text, 0, mention.start):
                    said.setdefault(entry, []).append(mention.sentiment)
            tipped = with_stars(np.array([fmean(values) for values in said.values()]), np.array(note.stars))
            if len(self._mined) >= _REMEMBERED:
                self._mined.clear()
            remarks = self._mined[hash(note)] = list(zip(said, tipped.tolist(), strict=True))
        return remarks


def _family(entry: Entry) -> str:
    """The same for all curries."""
    return "any " + entry.keys[0].rpartition(" ")[2]
