"""Keeping the interpreter itself from holding up the event loop."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_SWITCH_SECONDS = 0.0005
"""The loop waits this long for a busy engine after every read and write."""
_COLLECT_EVERY = 2000
"""New objects. Cards are cyclic garbage, and a collection's pause grows with how much has piled up."""


@contextmanager
def brief_pauses() -> Iterator[None]:
    interval, thresholds = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.set_threshold(_COLLECT_EVERY)
    gc.freeze()  # A collection would spend most of its time on the libraries' own objects.
    try:
        yield
    finally:
        gc.unfreeze()
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)
