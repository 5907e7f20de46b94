"""Input past a limit is refused by a process that has too little memory to hold it."""

import gzip
import os
import subprocess
import sys
import tarfile

import pytest

from tests.storage.sources.test_yelp_import import TAR, nested_tars

MEMORY = 2**30
CAPPED = f"""
import resource
resource.setrlimit(resource.RLIMIT_AS, ({MEMORY}, {MEMORY}))
from bot.cli.app import main
main()
"""


def flood(byte):
    """Unpacks to twice the memory."""
    return gzip.compress(byte * 2**22) * (2 * MEMORY // 2**22)


def endless_name():
    header = tarfile.TarInfo("name")
    header.type, header.size = tarfile.GNUTYPE_LONGNAME, 2 * MEMORY
    return gzip.compress(header.tobuf(tarfile.GNU_FORMAT)) + flood(b"x")


CASES = {
    "business.json.gz": ("yelp", lambda: flood(b"x"), "longer than 1 MiB"),
    "bomb.tgz": ("yelp", lambda: gzip.compress(TAR) + flood(b"\0"), "expands more than"),
    "name.tgz": ("yelp", endless_name, "expands more than"),
    "deep.tar": ("yelp", lambda: nested_tars(9), "nested in more than"),
    "business.json": ("yelp", lambda: b'{"attributes":' + b"[" * 900_000, "unreadable"),
    "deep.json": ("osm", lambda: b'{"features":[{"properties":{"a":' + b"[" * 900_000, "damaged"),
    "crowded.json": ("osm", lambda: b'{"elements":[' + b"{}," * 6_000_000 + b"{}]}", "objects and arrays"),
    "huge.json": ("osm", lambda: b"{", "over 64 MB"),
    "huge.csv": ("csv", lambda: b"name\n", "over 5 MB"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on address space.")
@pytest.mark.parametrize("name", CASES)
def test_it_is_refused_under_a_memory_cap(tmp_path, name):
    source, content, cause = CASES[name]
    (tmp_path / name).write_bytes(content())
    if name.startswith("huge"):
        os.truncate(tmp_path / name, 2 * MEMORY)
    # Each BLAS thread reserves address space of its own.
    environment = os.environ | {"FAIRFORK_DATA_DIR": str(tmp_path / "data"), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", CAPPED, "import", source, name, "--area", "town"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, cwd=tmp_path)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert cause in done.stderr.splitlines()[-1]
