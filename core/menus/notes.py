"""Reading members' notes: which dishes each names, and the writer's sentiment about them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from statistics import fmean

import numpy as np

from core.arrays import Floats
from core.dishes.dish_lists import listed_dishes
from core.dishes.extractor import DishExtractor, Mention
from core.dishes.lexicon import Learnt
from core.dishes.mining import batches_of
from core.dishes.vocabulary import DishTerm, Vocabulary
from core.menus.attaching import MenuItems
from core.menus.config import MENUS
from core.menus.menu import Note, NotesByRow, NoteSentiments
from core.menus.profiles import LIKED

Remark = tuple[DishTerm, float]
_CACHED_NOTES = 20_000
_NEUTRAL_STARS = 3
# What comes just before a dish that the writer did not have.
_NOT_EATEN = re.compile(
    r"\b(no|out of|wish they had|stopped serving|wants? to try"
    r"|(\w+n['’]?t|not|never|no longer) (have|serve|do|try|tried))( the| their| any)? $",
    re.IGNORECASE,
)
_LOOK_BACK = 32
_LABEL_MARK = re.compile(r"(?<=\w )[-–](?= )|(?<=\w):(?= )")
"""In "ramen - meh, gyoza: wow" it joins a dish to its verdict, where in a review it would part them."""


class NoteReader:
    """Finds the dishes in notes, and caches the results."""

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
        if len(self._mined) > _CACHED_NOTES:
            self._mined = {}
        mined = self._mined
        if new := [note for note in notes if hash(note) not in mined]:
            mined.update(zip(map(hash, new), self.mine(new), strict=True))
        return [remark for note in notes for remark in mined[hash(note)]]

    def item_remarks(self, notes: Sequence[Note], items: MenuItems) -> list[Remark]:
        """The remarks on those of a menu's items that a note names in full, and that `remarks` does not find."""
        remarks = []
        for note in notes:
            known = {term.keys[0] for term, _ in self.remarks([note])}
            unlisted = (term for term in items.named_in(note.text) if self._vocabulary.get(term.keys[0]) is None)
            if named := [term for term in unlisted if term.keys[0] not in known]:
                [found] = self.reader.mentions_of([_LABEL_MARK.sub(" ", note.text)], named)
                remarks += _verdicts(note, found)
        return remarks

    def mine(self, notes: Sequence[Note], full_names: bool = True) -> Iterable[list[Remark]]:
        """Each note's remarks. They are read in one batch, and several times as fast without `full_names`."""
        texts = [_LABEL_MARK.sub(" ", note.text) for note in notes]
        return map(_note_remarks, notes, self.reader.read_all(texts, full_names))

    def lift(self, notes: Sequence[Note], entries: Sequence[DishTerm]) -> Floats:
        """A multiplier for each dish: above 1 if recent notes praise it or its family, below 1 if they dislike it."""
        sentiments: dict[str, list[float]] = {}
        recent = notes[-MENUS.recent_notes :]
        self.remarks(recent)  # Reads the new ones in one batch.
        for note in recent:
            # This is for the writer alone, so where their words are neutral their stars can speak.
            by_stars = MENUS.sentiment_per_star * (note.stars - _NEUTRAL_STARS)
            for term, stated in self.remarks([note]):
                sentiment = stated if abs(stated) >= LIKED else by_stars
                sentiments.setdefault(term.keys[0], []).append(sentiment)
                sentiments.setdefault(_family(term), []).append(sentiment / 3)
        means = [fmean(sentiments.get(term.keys[0]) or sentiments.get(_family(term)) or [0]) for term in entries]
        return np.exp(MENUS.note_lift * np.array(means))


def _note_remarks(note: Note, found: list[tuple[DishTerm, Mention]]) -> list[Remark]:
    """One note's dishes with their sentiments. Only the words decide: others see the result, and stars are private."""
    if listed := listed_dishes(note.text, found):
        return [(term, 0.0) for term in listed]
    return _verdicts(note, found)


def _verdicts(note: Note, found: list[tuple[DishTerm, Mention]]) -> list[Remark]:
    sentiments: dict[DishTerm, list[float]] = {}
    for term, mention in found:
        if not _NOT_EATEN.search(note.text, max(mention.start - _LOOK_BACK, 0), mention.start):
            sentiments.setdefault(term, []).append(mention.sentiment)
    return [(term, fmean(values)) for term, values in sentiments.items()]


def _family(term: DishTerm) -> str:
    """A key shared by dishes with the same last word, such as all curries."""
    return "any " + term.keys[0].rpartition(" ")[2]


class NoteIndex:
    """All of a server's notes by dish, so that a craving need not read them. It keeps no text."""

    def __init__(self) -> None:
        self._by_dish: dict[str, NoteSentiments] = {}
        self._dishes_at: dict[int, tuple[str, ...]] = {}

    def __len__(self) -> int:
        return len(self._by_dish) + len(self._dishes_at)

    @property
    def verdicts(self) -> NotesByRow:
        """The notes in the form that `CravingIndex.search` takes."""
        return list(self._by_dish.values())

    def update(self, notes: Mapping[int, Sequence[Note]], reader: NoteReader) -> None:
        """Replace what is known of some places, given all their notes by row."""
        found: dict[str, list[tuple[int, float]]] = {key: [] for row in notes for key in self._dishes_at.pop(row, ())}
        flat = [(row, note) for row, own in notes.items() for note in own]
        for part in batches_of(len(flat)):
            rows, batch = zip(*flat[part.start : part.stop], strict=True)
            for row, remarks in zip(rows, reader.mine(batch, full_names=False), strict=True):
                for term, sentiment in remarks:
                    found.setdefault(term.keys[0], []).append((row, sentiment))
                self._dishes_at[row] = tuple({*self._dishes_at.get(row, ()), *(term.keys[0] for term, _ in remarks)})
        replaced = np.fromiter(notes, np.intp)
        for key, verdicts in found.items():
            at, sentiments = np.array(verdicts).reshape(-1, 2).T
            if old := self._by_dish.get(key):
                kept = ~np.isin(old.rows, replaced)
                at, sentiments = np.append(old.rows[kept], at), np.append(old.sentiments[kept], sentiments)
            self._by_dish[key] = NoteSentiments(key, at.astype(np.intp), sentiments)
