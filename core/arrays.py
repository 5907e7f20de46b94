"""The array types that the engine passes around, and turning a model into named arrays and back."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from functools import reduce
from typing import Any, TypeVar, get_origin, get_type_hints

import msgspec
import numpy as np
from numpy.typing import NDArray

Model = TypeVar("Model")
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]
"""A model in the form that is saved: named arrays of numbers, bytes or text, never of objects."""


def any_of(masks: Iterable[Mask]) -> Mask:
    return reduce(np.logical_or, masks)


def span_of(column: Ints, value: int) -> slice:
    """Return where a sorted column holds this value."""
    return slice(*column.searchsorted(np.array([value, value + 1], column.dtype)))


def to_arrays(model: Any, prefix: str = "") -> Arrays:
    """Return the fields of a dataclass by name. Each is an array, another dataclass, or a list, which becomes JSON."""
    arrays: Arrays = {}
    for field in fields(model):
        name, value = prefix + field.name, getattr(model, field.name)
        if is_dataclass(value):
            arrays |= to_arrays(value, f"{name}_")
        elif isinstance(value, list):
            arrays[name] = np.frombuffer(msgspec.json.encode(value), np.uint8)
        else:
            arrays[name] = value
    return arrays


def from_arrays(cls: type[Model], arrays: Arrays, prefix: str = "") -> Model:
    """Undo `to_arrays`."""
    values: dict[str, Any] = {}
    for name, kind in get_type_hints(cls).items():
        if isinstance(kind, type) and is_dataclass(kind):
            values[name] = from_arrays(kind, arrays, f"{prefix}{name}_")
        elif get_origin(kind) is list:
            values[name] = msgspec.json.decode(arrays[prefix + name].tobytes(), type=kind)
        else:
            values[name] = arrays[prefix + name]
    return cls(**values)
