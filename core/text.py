"""Comparing names as people type them."""

import re

from anyascii import anyascii

_APOSTROPHES = re.compile(r"['`]")
_SEPARATORS = re.compile(r"[^a-z0-9]+")


def fold(text: str) -> str:
    """Drop case, accents, script and punctuation, so that "Café Léon's" and "cafe leons" are equal."""
    return _SEPARATORS.sub(" ", _APOSTROPHES.sub("", anyascii(text).lower().replace("&", " and "))).strip()
