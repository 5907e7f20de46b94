"""Comparing names as people type them."""

from anyascii import anyascii

_LOWER_OR_BLANK = bytes(ord(char.lower() if char.isalnum() else " ") for char in map(chr, range(128))).ljust(256)


def fold(text: str) -> str:
    """Drop case, accents, script and punctuation, so that "Café Léon's" and "cafe leons" are equal."""
    plain = anyascii(text).replace("&", " and ").encode().translate(_LOWER_OR_BLANK, b"'`")
    return " ".join(plain.decode().split())
