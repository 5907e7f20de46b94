"""Many texts turned into one array of word IDs, so that all later work is done by numpy.

String methods would be as quick here, but they hold the interpreter's lock, and mining runs on several threads.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from core.arrays import Ints
from core.dishes.spelling import WORD_BYTES, as_ascii, base_form
from core.dishes.word_runs import PADDING, WordRun
from core.dishes.words import ABBREVIATIONS, UNKNOWN, Words
from core.passages import KEEP_HALVES, Passages


class Gap(IntEnum):
    """What comes before a word, from the weakest break to the strongest."""

    SPACE = 0
    PAUSE = 1
    CLAUSE = 2
    SENTENCE = 3
    TEXT = 4


_MARKS = {",:()/-": Gap.PAUSE, ";": Gap.CLAUSE, ".!?\n": Gap.SENTENCE}
_GAPS = np.array([max(gap * (chr(code) in marks) for marks, gap in _MARKS.items()) for code in range(128)], np.uint8)
_SPACE = ord(" ")
_LOWER = 0x20  # The bit that makes a letter lower case. A space has it already.
_LEAD_BYTE = 0xC0  # In UTF-8, the lowest that starts a character of several bytes.
_LETTERS = np.frombuffer(WORD_BYTES, np.uint8)


@dataclass(frozen=True)
class Tokens:
    """The words of some texts, one element each."""

    ids: Ints
    gap: Ints
    start: Ints
    end: Ints
    """With `start`, offsets into the texts, which are joined by one character."""
    text_ends: Ints
    letters: memoryview

    def __len__(self) -> int:
        return len(self.ids)

    def text_of(self, tokens: Ints) -> Ints:
        return np.searchsorted(self.text_ends, self.start[tokens], side="right")

    def forms(self, start: int, end: int) -> list[str]:
        """The base forms between two offsets, unknown words included."""
        return list(map(base_form, str(self.letters[start:end], "ascii").split()))


def tokenize(texts: Iterable[str], words: Words) -> Tokens:
    chars, text_ends = _in_ascii(Passages.of(texts))
    # Looking every character up in a table is slow, and all but a few are letters or spaces.
    others = np.flatnonzero(((chars | _LOWER) - ord("a") >= 26) & (chars != _SPACE))
    blanked = _only_words(chars, others)
    inside = blanked != _SPACE
    start, end = np.flatnonzero(inside[1:] != inside[:-1]).reshape(-1, 2).T.copy()
    letters = blanked[1:]
    ids = words.look_up(WordRun(letters, start, end))
    return Tokens(ids, _gaps(chars, others, start, ids, text_ends), start, end, text_ends, letters.data)


def _in_ascii(texts: Passages) -> tuple[Ints, Ints]:
    """A byte for each character, with spaces around each text, and where the texts end."""
    chars = np.concatenate([PADDING[:1], np.frombuffer(texts.packed, np.uint8), PADDING])
    chars[texts.ends] = _SPACE
    unusual = np.flatnonzero(chars > 127)
    if not len(unusual):
        return chars, texts.ends
    codes = np.array([chars[unusual].tobytes().decode("utf-8", KEEP_HALVES)]).view(np.uint32)
    distinct, which = np.unique(codes, return_inverse=True)
    leads = chars[unusual] >= _LEAD_BYTE
    chars[unusual[leads]] = np.frombuffer(as_ascii("".join(map(chr, distinct.tolist()))), np.uint8)[which]
    return chars[chars < 128], texts.ends - np.searchsorted(unusual[~leads], texts.ends)


def _only_words(chars: Ints, others: Ints) -> Ints:
    """In lower case, with everything else blanked, quotation marks included."""
    letters = chars | _LOWER
    letters[others] = _LETTERS.take(chars[others])
    quotes = others[chars[others] == ord("'")]
    letters[quotes[(letters[quotes - 1] == _SPACE) | (letters[quotes + 1] == _SPACE)]] = _SPACE
    return letters


def _gaps(chars: Ints, others: Ints, start: Ints, ids: Ints, text_ends: Ints) -> Ints:
    marks = others[_GAPS.take(chars[others]) != 0]
    following = np.searchsorted(start, marks)
    before, mark, after = (chars.take(marks + step, mode="clip") for step in (-1, 0, 1))
    previous = np.append(np.int32(UNKNOWN), ids)[following]
    abbreviated = (previous > UNKNOWN) & (previous <= len(ABBREVIATIONS))
    decimal = (after >= ord("0")) & (after <= ord("9"))
    dash = (after == ord("-")) | (before == _SPACE) & (after == _SPACE)
    real = np.where(mark == ord("-"), dash, (mark != ord(".")) | ~(abbreviated | decimal))
    gap = np.zeros(len(start) + 1, np.uint8)
    np.maximum.at(gap, following[real], _GAPS.take(mark[real]))
    gap[np.searchsorted(start, np.append(0, text_ends))] = Gap.TEXT
    return gap[:-1]
