"""A trained area as one checksummed file of arrays and JSON, swapped in whole."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from core.area import Area, AreaFacts
from core.arrays import from_arrays, to_arrays
from core.errors import UserError
from core.menus.model import MenuModel
from core.places.hours.timetable import Timetable
from core.places.landmarks import Landmark, Landmarks
from core.places.place import Place
from core.reviews import find_user
from core.taste.model import TasteModel
from storage.files import replacing

FORMAT = 4
"""Raise this when the arrays or their meaning change. Models are then rebuilt from their catalogues."""
_DAMAGE = (zipfile.BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError)


class UnusableModelError(UserError):
    """An area's model is missing, damaged, unreadable or from another version."""

    def __init__(self, area: str, state: str) -> None:
        super().__init__(
            f"The model of {area} is {state}. Run `fairfork train --area {area}`, or /admin retrain in Discord."
        )
        self.area, self.state = area, state


def save_area(path: Path, area: Area) -> None:
    arrays: dict[str, Any] = {
        "facts": _lines([area.facts]),
        "places": _lines(area.places),
        "map.landmarks": _lines(area.landmarks.all),
        "hours.weekly": area.timetable.spans,
        **to_arrays(area.taste, "taste."),
        **to_arrays(area.menus, "menus."),
        "format": FORMAT,  # Last, because zipfile overlooks the entries after a damaged one in its index.
    }
    try:
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez(file, allow_pickle=False, **arrays)
    except OSError as error:
        raise UserError(f"Could not write {path} ({error.strerror}). The earlier model is untouched.") from None


def read_area(path: Path) -> Area:
    decode = msgspec.json.Decoder(Place).decode
    with _opened(path) as file:
        arrays = {name.removesuffix(".npy"): _array(file, name) for name in file.namelist()}
        # A line at a time, because one long call would hold the interpreter's lock and stall the bot.
        places = [decode(line) for line in io.BytesIO(arrays.pop("places").data)]
        taste, menus = from_arrays(TasteModel, arrays, "taste."), from_arrays(MenuModel, arrays, "menus.")
        area = Area.of(_facts(file), places, taste, menus, Timetable(places, arrays["hours.weekly"]))
        marks = msgspec.json.Decoder(Landmark).decode_lines(bytes(arrays.get("map.landmarks", b"")))
        return replace(area, landmarks=Landmarks(marks))


def read_facts(path: Path, verify: bool = False) -> AreaFacts:
    """The model's facts, or UnusableModelError. `verify` also reads the whole file against its checksums."""
    with _opened(path) as file:
        if verify and file.testzip():
            raise zipfile.BadZipFile
        return _facts(file)


def read_method(path: Path) -> str | None:
    """How the model was trained, even if it is from another release or is damaged elsewhere."""
    try:
        with zipfile.ZipFile(path) as file:
            return msgspec.json.decode(_array(file, "facts.npy").data)["method"]
    except _DAMAGE:
        return None


def knows_any(path: Path, yelp_ids: Iterable[str]) -> bool:
    """Whether any of these people rated a place here, at a small part of the cost of loading the area."""
    with _opened(path) as file:
        reviewers = _array(file, "taste.ratings_user_ids.npy")
    return any(find_user(reviewers, yelp_id) is not None for yelp_id in yelp_ids)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    name = path.parent.name
    try:
        with zipfile.ZipFile(path) as file:
            for entry in file.infolist():  # zipfile notices a garbled name only on opening it.
                file.open(entry).close()
            if _array(file, "format.npy") != FORMAT:
                raise UnusableModelError(name, "from another version of Fairfork")
            yield file
    except FileNotFoundError:
        raise UnusableModelError(name, "not trained yet") from None
    except PermissionError:
        raise UnusableModelError(name, "unreadable except by the data folder's owner") from None
    except _DAMAGE as error:
        raise UnusableModelError(name, "damaged") from error


def _array(file: zipfile.ZipFile, name: str) -> NDArray[Any]:
    """One array. Reading the whole member first checks its checksum, which `np.load` skips if the header is damaged."""
    return np.load(io.BytesIO(file.read(name)))


def _facts(file: zipfile.ZipFile) -> AreaFacts:
    return msgspec.json.decode(_array(file, "facts.npy").data, type=AreaFacts)


def _lines(values: Sequence[msgspec.Struct]) -> NDArray[np.uint8]:
    return np.frombuffer(msgspec.json.Encoder().encode_lines(values), np.uint8)
