"""All of a server's notes by dish, so that a craving reads none of them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from core.dishes.batches import batches_of
from core.dishes.vocabulary import DishTerm
from core.menus.menu import Note, NotesByRow, Verdicts
from core.menus.notes import Notes, Remark


class NoteIndex:
    """It keeps no text, and an update reads only the notes that are new."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self._mined: dict[int, list[Remark]] = {}
        self.verdicts: NotesByRow = ()

    def update(self, notes: Sequence[tuple[int, Note]]) -> None:
        """`notes` are all that there are now, each with the row of its place."""
        hashes = [hash(note) for _, note in notes]
        mined = {key: self._mined[key] for key in hashes if key in self._mined}
        new = list({note for key, (_, note) in zip(hashes, notes, strict=True) if key not in mined})
        for rows in batches_of(len(new)):
            batch = new[rows.start : rows.stop]
            mined.update(zip(map(hash, batch), self._notes.mine(batch, full_names=False), strict=True))
        said: defaultdict[DishTerm, tuple[list[int], list[float]]] = defaultdict(lambda: ([], []))
        for key, (row, _) in zip(hashes, notes, strict=True):
            for entry, sentiment in mined[key]:
                at, sentiments = said[entry]
                at.append(row)
                sentiments.append(sentiment)
        self._mined = mined
        self.verdicts = [Verdicts(dish.keys[0], np.array(at), np.array(values)) for dish, (at, values) in said.items()]
