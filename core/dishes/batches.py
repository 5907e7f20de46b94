"""Running a job over an area's reviews, batch by batch, on several cores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from core.dishes.extractor import DishExtractor

BATCH = 1024
_ROOM_BYTES = 30 * 2**20
T = TypeVar("T")
Texts = Callable[[int, int], Iterable[str]]
Job = Callable[[DishExtractor, Iterable[str]], T]


def batches_of(count: int, size: int = BATCH) -> list[range]:
    return [range(start, min(start + size, count)) for start in range(0, count, size)]


def shuffled(batches: Sequence[range]) -> list[range]:
    """Always in the same order, so that the first few are a fair and repeatable sample."""
    return [batches[n] for n in np.random.default_rng(0).permutation(len(batches))]


def over_batches(
    job: Job[T], reader: DishExtractor, texts: Texts, batches: Sequence[range], workers: int
) -> Iterator[T]:
    """The results, in order. Threads will do, as numpy lets go of the interpreter's lock, and they share one reader."""
    # Once glibc has freed a block this large, it keeps each batch's memory for the next instead of handing it back.
    np.empty(_ROOM_BYTES, np.uint8)
    with ThreadPoolExecutor(workers) as pool:
        yield from pool.map(lambda rows: job(reader, texts(rows.start, rows.stop)), batches)
