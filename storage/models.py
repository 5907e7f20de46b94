"""A trained area as one checksummed file of arrays and JSON, swapped in whole."""

import os
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any, BinaryIO

import msgspec
import numpy as np
from numpy.lib.npyio import NpzFile

from core.area import Area, AreaFacts
from core.arrays import Arrays
from core.errors import UserError
from core.hours import Timetable
from core.menus.model import MenuModel
from core.places import Place
from core.taste.model import TasteModel
from storage.files import replacing

FORMAT = 1
"""Raise this when the arrays or their meaning change. Models are then rebuilt from their catalogues."""
_ENTRY_COUNT_AT = -12  # In the record that ends a zip file.


def save_area(path: Path, area: Area) -> None:
    arrays: dict[str, Any] = {"format": np.array(FORMAT), "facts": _json(area.facts), "places": _json(area.places)}
    for prefix, part in (("taste", area.taste), ("menus", area.menus), ("hours", area.timetable)):
        arrays |= {f"{prefix}.{name}": array for name, array in part.to_arrays().items()}
    try:
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)
    except OSError as error:
        raise UserError(f"Could not write {path} ({error.strerror}). The earlier model is untouched.") from None


def read_area(path: Path) -> Area:
    with _opened(path, verify=True) as file:
        places = msgspec.json.decode(file["places"].data, type=list[Place])
        taste, menus = TasteModel.from_arrays(_part(file, "taste")), MenuModel.from_arrays(_part(file, "menus"))
        return Area.of(_facts(file), places, taste, menus, Timetable.from_arrays(_part(file, "hours"), places))


def read_facts(path: Path, verify: bool = False) -> AreaFacts | None:
    """None unless there is a model that this release can use. `verify` reads the whole file against its checksums."""
    try:
        with _opened(path, verify) as file:
            return _facts(file)
    except UserError:
        return None


@contextmanager
def _opened(path: Path, verify: bool) -> Iterator[Any]:
    name = path.parent.name
    retrain = f"Run `fairfork train --area {name}`, or /admin retrain in Discord."
    try:
        with path.open("rb") as handle, NpzFile(handle, allow_pickle=False) as file:
            if verify:
                _check_whole(handle)
            if file["format"] != FORMAT:
                raise UserError(f"The model of {name} is from another version of Fairfork. {retrain}")
            yield file
    except FileNotFoundError:
        raise UserError(f"The area {name} has not been trained yet. {retrain}") from None
    except PermissionError:
        raise UserError(f"The model of {name} cannot be read. Run Fairfork as the data folder's owner.") from None
    except (zipfile.BadZipFile, EOFError, KeyError, OSError, RuntimeError, TokenError, ValueError) as error:
        raise UserError(f"The model of {name} is damaged. {retrain}") from error


def _check_whole(handle: BinaryIO) -> None:
    """NumPy may stop reading an array short of its checksum, and zipfile overlooks entries lost from the index."""
    handle.seek(_ENTRY_COUNT_AT, os.SEEK_END)
    promised = int.from_bytes(handle.read(2), "little")
    with zipfile.ZipFile(handle) as archive:
        if len(archive.namelist()) != promised or archive.testzip():
            raise zipfile.BadZipFile


def _json(value: AreaFacts | Sequence[Place]) -> Any:
    return np.frombuffer(msgspec.json.encode(value), np.uint8)


def _facts(file: Any) -> AreaFacts:
    return msgspec.json.decode(file["facts"].data, type=AreaFacts)


def _part(file: Any, prefix: str) -> Arrays:
    return {name.removeprefix(f"{prefix}."): file[name] for name in file.files if name.startswith(f"{prefix}.")}
