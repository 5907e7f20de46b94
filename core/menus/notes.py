"""Members' notes: which dishes each names, and the writer's verdict on them."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from statistics import fmean

import numpy as np

from core.arrays import Floats
from core.dishes.dish_lists import listed_dishes
from core.dishes.extractor import DishExtractor, Mention
from core.dishes.lexicon import Learnt
from core.dishes.vocabulary import DishTerm, Vocabulary
from core.menus.menu import Note
from core.menus.profiles import LIKED

Remark = tuple[DishTerm, float]
_REMEMBERED = 20_000
_TASTE_NOTES = 200
_OWN_WORD = 1.5
_PER_STAR = 0.35
_MIDDLING = 3
# What comes just before a dish that the writer did not have. The note's stars would otherwise count for it.
_NOT_EATEN = re.compile(
    r"\b(no|out of|wish they had|stopped serving|wants? to try"
    r"|(\w+n['’]?t|not|never|no longer) (have|serve|do|try|tried))( the| their| any)? $",
    re.IGNORECASE,
)
_EXCEPTED = re.compile(r"\b(but|except|except for|apart from|other than)( the| their| my)? $", re.IGNORECASE)
_LOOK_BACK = 32
_LABEL_MARK = re.compile(r"(?<=\w )[-–](?= )|(?<=\w):(?= )")
"""In "ramen - meh, gyoza: wow" it joins a dish to its verdict, where in a review it would part them."""


class Notes:
    def __init__(self, vocabulary: Vocabulary, learnt: Learnt) -> None:
        self._vocabulary, self._learnt = vocabulary, learnt
        # By hash, so that the text of a deleted note does not linger in memory.
        self._mined: dict[int, list[Remark]] = {}

    @cached_property
    def reader(self) -> DishExtractor:
        """Built when first needed, since most terminal commands read no text."""
        return DishExtractor(self._vocabulary, self._learnt)

    def remarks(self, notes: Sequence[Note]) -> list[Remark]:
        """Each dish of each note, once, with its sentiment."""
        if len(self._mined) > _REMEMBERED:
            self._mined = {}
        mined = self._mined
        if new := [note for note in notes if hash(note) not in mined]:
            mined.update(zip(map(hash, new), self.mine(new), strict=True))
        return [remark for note in notes for remark in mined[hash(note)]]

    def mine(self, notes: Sequence[Note], full_names: bool = True) -> Iterable[list[Remark]]:
        """Each note's remarks. They are read in one batch, and several times as fast without `full_names`."""
        texts = [_LABEL_MARK.sub(" ", note.text) for note in notes]
        return map(_verdicts, notes, self.reader.read_all(texts, full_names))

    def lift(self, notes: Sequence[Note], entries: Sequence[DishTerm]) -> Floats:
        """Above 1 for dishes like those that the last notes praise, and below 1 for those that they pan."""
        said: dict[str, list[float]] = {}
        for entry, sentiment in self.remarks(notes[-_TASTE_NOTES:]):
            said.setdefault(entry.keys[0], []).append(sentiment)
            said.setdefault(_family(entry), []).append(sentiment / 3)
        feelings = [fmean(said.get(entry.keys[0]) or said.get(_family(entry)) or [0]) for entry in entries]
        return np.exp(_OWN_WORD * np.array(feelings))


def _verdicts(note: Note, found: list[tuple[DishTerm, Mention]]) -> list[Remark]:
    """The words decide. Where they say nothing, good stars praise a dish, and poor ones pan only a bare list."""
    by_stars = _PER_STAR * (note.stars - _MIDDLING)
    if listed := listed_dishes(note.text, found):
        return [(entry, by_stars) for entry in listed]
    said: dict[DishTerm, list[float]] = {}
    for entry, mention in found:
        before = max(mention.start - _LOOK_BACK, 0), mention.start
        if not _NOT_EATEN.search(note.text, *before):
            sentiment = mention.sentiment
            if -LIKED / 2 < sentiment < LIKED and not _EXCEPTED.search(note.text, *before):
                sentiment = max(sentiment, by_stars)
            said.setdefault(entry, []).append(sentiment)
    return [(entry, sum(values) / len(values)) for entry, values in said.items()]


def _family(entry: DishTerm) -> str:
    """The same for all curries."""
    return "any " + entry.keys[0].rpartition(" ")[2]
