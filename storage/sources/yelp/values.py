"""Yelp has spelt the same values in many ways. These give each one spelling."""

import ast
import re
import warnings
from functools import lru_cache
from typing import Any

import msgspec

MAX_LITERAL_LENGTH = 10_000
_LITERAL_START = re.compile(r"""u?['"]|[\[{]""")
_WORDS = {"true": True, "false": False, "": None}


def plain(value: Any) -> Any:
    """The value inside a Python literal such as `"u'free'"` or `"{'lot': True}"`; any other value as it is."""
    return _from_text(value.strip()) if isinstance(value, str) else value


@lru_cache(maxsize=4096)
def _from_text(text: str) -> Any:
    if text == "None" or len(text) > MAX_LITERAL_LENGTH:  # But "none" is a value: it serves no alcohol.
        return None
    if not _LITERAL_START.match(text):
        return _WORDS.get(text.lower(), text)
    try:
        with warnings.catch_warnings(action="ignore"):
            return msgspec.json.decode(msgspec.json.encode(ast.literal_eval(text)))  # Only what JSON can hold.
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError, msgspec.MsgspecError):
        return None


def as_mapping(value: Any, separator: str) -> dict[str, Any]:
    """An object, a literal of one, or a list of "key<separator>value", as a dict."""
    value = plain(value)
    if isinstance(value, list):
        value = dict(item.partition(separator)[::2] for item in value if isinstance(item, str))
    return {key: plain(item) for key, item in value.items() if isinstance(key, str)} if isinstance(value, dict) else {}
