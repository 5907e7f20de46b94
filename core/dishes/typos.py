"""The mistakes that foreign names invite: one wrong vowel, and letters doubled or not."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from rapidfuzz.distance import OSA

from core.arrays import Ints
from core.dishes.word_runs import WordRun

_TYPOS_FROM = 7  # shorter words too often have the outline of another word
_DOUBLED = re.compile(r"([^aeiou])(?=\1)")
_VOWELS = str.maketrans("aeiou", "*****")
_IS_VOWEL = np.array([code in _VOWELS for code in range(128)], int)
_CONSONANT_BIT = np.array([chr(code).islower() << code % 32 for code in range(128)]) * (1 - _IS_VOWEL)


class Typos:
    def __init__(self, keys: Iterable[str]) -> None:
        self._by_outline: dict[str, list[tuple[str, str]]] = {}
        for key, undoubled, outline in sorted(_outlined(keys)):
            self._by_outline.setdefault(outline, []).append((key, undoubled))
        self._sketches = np.sort(
            np.append(_sketches(WordRun.of(key for known in self._by_outline.values() for key, _ in known)), -1)
        )

    def suspects(self, words: WordRun) -> Ints:
        """The few that `meant` might correct, found without making a string of each."""
        sketches = _sketches(words)
        return np.flatnonzero(self._sketches[np.searchsorted(self._sketches, sketches, "right") - 1] == sketches)

    def meant(self, keys: Iterable[str]) -> dict[str, str]:
        """For those of `keys` that are near a known one."""
        return {
            key: known
            for key, typed, outline in _outlined(keys)
            if outline in self._by_outline
            for known, undoubled in reversed(self._by_outline[outline])
            if OSA.distance(typed, undoubled) <= 1
        }


def _outlined(keys: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """The long keys, each also without doubled letters, and then with its vowels masked."""
    long = [key for key in keys if len(key) >= _TYPOS_FROM]
    undoubled = _DOUBLED.sub("", "\n".join(long))
    return zip(long, undoubled.splitlines(), undoubled.translate(_VOWELS).splitlines(), strict=True)


def _sketches(words: WordRun) -> Ints:
    """Which consonants a word has, and how many vowels. Words with one outline have one sketch."""
    consonants = np.bitwise_or.reduceat(_CONSONANT_BIT.take(words.letters), words.start)
    return consonants | np.add.reduceat(_IS_VOWEL.take(words.letters), words.start) << 32
