"""Running a job over an area's reviews, batch by batch, in this process and any number of others."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from typing import Any, TypeVar

import numpy as np

from core.menus.lexicon import Learnt
from core.menus.reader import Reader
from core.menus.vocabulary import Vocabulary

BATCH = 1024
_POOL_PAYS_FROM = 20
T = TypeVar("T")
Texts = Callable[[int, int], list[str]]
Job = Callable[[Reader, list[str]], T]

_worker: dict[str, Any] = {}


def batches_of(count: int) -> list[range]:
    return [range(start, min(start + BATCH, count)) for start in range(0, count, BATCH)]


def shuffled(batches: Sequence[range]) -> list[range]:
    """Always in the same order, so that the first few are a fair and repeatable sample."""
    return [batches[n] for n in np.random.default_rng(0).permutation(len(batches))]


@contextmanager
def running(job: Job[T], reader: Reader, texts: Texts, batches: Sequence[range], workers: int) -> Iterator[Iterator[T]]:
    """Start `workers - 1` processes on the batches. Their results come in order, and whoever reads them joins in."""

    def run_here(rows: range) -> T:
        return job(reader, texts(rows.start, rows.stop))

    if workers < 2 or len(batches) < _POOL_PAYS_FROM:
        yield map(run_here, batches)
        return
    pool = ProcessPoolExecutor(workers - 1, get_context("spawn"), _start, (reader.vocabulary, reader.learnt, texts))

    def results() -> Iterator[T]:
        # Rather than wait for a batch, this process takes the next that nobody has started.
        own: dict[int, T] = {}
        unstarted = (n for n in range(len(batches)) if n in futures and futures[n].cancel())
        for n in range(len(batches)):
            while not futures[n].done() and (taken := next(unstarted, None)) is not None:
                own[taken] = run_here(batches[taken])
            future = futures.pop(n)
            yield own.pop(n) if n in own else future.result()

    try:
        futures = {n: pool.submit(_run, job, rows) for n, rows in enumerate(batches)}
        yield results()
    finally:
        pool.shutdown(cancel_futures=True)


def _start(vocabulary: Vocabulary, learnt: Learnt, texts: Texts) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _worker.update(reader=Reader(vocabulary, learnt), texts=texts)


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(job: Job[T], rows: range) -> T:
    return job(_worker["reader"], _worker["texts"](rows.start, rows.stop))
