"""Imports, beside decoding the same lines to dicts and keeping nothing."""

import io
import shutil
import tarfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import msgspec
from isal import igzip

from benchmarks.speed.measure import Run, isolated, median_pair, seconds_for
from benchmarks.speed.report import Baseline, Figure
from benchmarks.speed.workspace import PAPER, TEN_TIMES, Workspace
from bot.services.importing import import_yelp
from core.geo import Point
from storage.files import DataFolder

_METROS = 11
_BUFFER_BYTES = 2**18


def plain_files(workspace: Workspace) -> Iterator[Figure]:
    for town in (*workspace.real, PAPER):
        files = workspace.files(town)
        decode = partial(isolated, seconds_for, _decode_files, files)
        decoding, run = median_pair(decode, partial(_import, workspace, files), workspace.turns(town))
        yield Figure(f"Import, {town}", run.seconds, Baseline("decoding", decoding.seconds), run.peak_mb, within=5)


def one_metro(workspace: Workspace) -> Iterator[Figure]:
    archive = workspace.root / "yelp_dataset.tar"
    centre = _write_archive(archive, workspace.table(TEN_TIMES, "business"), workspace.table(TEN_TIMES, "review"))
    baseline = Baseline("unpacking and decoding", isolated(seconds_for, _decode_archive, archive).seconds)
    run = _import(workspace, archive, centre)
    archive.unlink()
    yield Figure(f"One metro of {_METROS} from a {TEN_TIMES} archive", run.seconds, baseline, run.peak_mb, within=1.5)


def _import(workspace: Workspace, path: Path, near: Point | None = None) -> Run:
    folder = DataFolder(workspace.root / "imported")
    run = isolated(seconds_for, import_yelp, folder, "town", path, near)
    shutil.rmtree(folder.root)
    return run


def _write_archive(archive: Path, businesses: Path, reviews: Path) -> Point:
    """A gzipped tar, as Yelp's is, with the restaurants dealt out among metros. Returns a point in the first."""
    listings = msgspec.json.Decoder().decode_lines(businesses.read_bytes())
    for row, listing in enumerate(listings):
        listing["longitude"] += 3 * (row % _METROS)
    spread = msgspec.json.Encoder().encode_lines(listings)
    with igzip.open(archive, "wb") as packed, tarfile.open(fileobj=packed, mode="w", copybufsize=2**20) as tar:
        entry = tarfile.TarInfo(businesses.name)
        entry.size = len(spread)
        tar.addfile(entry, io.BytesIO(spread))
        tar.add(reviews, reviews.name)
    return Point(listings[0]["latitude"], listings[0]["longitude"])


def _decode_files(folder: Path) -> None:
    for file in folder.iterdir():
        with file.open("rb", _BUFFER_BYTES) as lines:
            _decode(lines)


def _decode_archive(archive: Path) -> None:
    """With the importer's own decompressor, which is three times as fast as the standard library's."""
    with igzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r:") as tar:
        for member in tar:
            _decode(io.BufferedReader(tar.extractfile(member), _BUFFER_BYTES))


def _decode(lines: Iterable[bytes]) -> None:
    decode = msgspec.json.Decoder().decode
    for line in lines:
        decode(line)
