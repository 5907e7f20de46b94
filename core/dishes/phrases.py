"""Finding thousands of phrases at once in tokenized text."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from core.arrays import Ints, Mask
from core.dishes.tokens import Gap, Tokens, WordIds


class Spans(NamedTuple):
    """Matches of phrases: the first and last token of each, and which phrase it is."""

    first: Ints
    last: Ints
    phrase: Ints

    def where(self, keep: Mask) -> "Spans":
        return Spans(self.first[keep], self.last[keep], self.phrase[keep])

    def cover(self, size: int) -> Mask:
        """Which of `size` tokens lie in a span."""
        covered = np.zeros(size, bool)
        for back in range(int((self.last - self.first).max(initial=-1)) + 1):
            covered[np.maximum(self.last - back, self.first)] = True
        return covered


class PhraseTrie:
    """A trie of phrases, last word first, that numpy walks backwards from every word of a batch at once.

    ahocorasick-rs would be shorter, but its Python tuple for each match takes mining below its speed target.
    An edge is stored as one number: its node times the number of words, plus its word's ID.
    """

    def __init__(self, keys: Mapping[str, int], words: WordIds) -> None:
        """`keys` gives each phrase the number, 0 or more, by which `find` reports it."""
        self._width = len(words.forms)
        self._leads = words.mask({form for key in keys for form in key.split()[:-1]})
        edges: dict[int, int] = {}
        ends = {}
        for key, number in keys.items():
            node = 0
            for form in reversed(key.split()):
                node = edges.setdefault(node * self._width + words.ids[form], len(edges) + 1)
            ends[node] = number
        self._phrase = np.full(len(edges) + 1, -1, np.int32)
        self._phrase[list(ends)] = list(ends.values())
        steps = np.array([*edges, np.iinfo(np.int64).max])
        order = np.argsort(steps)
        self._edges, self._targets = steps[order], order + 1
        self._after_root = np.zeros(self._width, np.int32)
        from_root = self._edges < self._width
        self._after_root[self._edges[from_root]] = self._targets[from_root]

    def find(self, tokens: Tokens) -> Spans:
        """Return the phrases in order. Of two that overlap the longer wins, or else the later."""
        roots = self._after_root.take(tokens.ids)
        last = np.flatnonzero(roots != 0)
        node = roots[last].astype(np.int64)
        spans = Spans(last.copy(), last, self._phrase[node])
        alive = np.flatnonzero(self._leads.take(tokens.ids[last - 1]))
        at, node = last[alive], node[alive]
        while len(alive):
            step = node * self._width + tokens.ids[at - 1]
            edge = np.searchsorted(self._edges, step)
            go = (self._edges[edge] == step) & (tokens.gap[at] == Gap.SPACE.value)
            alive, at, node = alive[go], at[go] - 1, self._targets[edge[go]]
            whole = self._phrase[node] >= 0
            spans.first[alive[whole]], spans.phrase[alive[whole]] = at[whole], self._phrase[node[whole]]
        return _without_overlaps(spans.where(spans.phrase >= 0))


def _without_overlaps(spans: Spans) -> Spans:
    while len(clash := np.flatnonzero(spans.first[1:] <= spans.last[:-1])):
        length = spans.last - spans.first
        keep = np.ones(len(length), bool)
        keep[clash + (length[clash] > length[clash + 1])] = False
        spans = spans.where(keep)
    return spans
