"""The process that `read_isolated` starts: a document on standard input, its reading on standard output."""

import faulthandler
import sys
from contextlib import redirect_stdout

import msgspec

from core.errors import UserError
from storage.sources.menu_documents.isolation import Reading
from storage.sources.menu_documents.reading import read_document, read_links


def main() -> None:
    data, url, seconds = msgspec.msgpack.decode(sys.stdin.buffer.read())
    faulthandler.dump_traceback_later(seconds + 1, exit=True)  # In case the parent has been killed.
    try:
        with redirect_stdout(sys.stderr):
            reading = Reading(read_document(data), [*read_links(data, url)] if url else [])
    except UserError as error:
        reading = Reading(error=str(error))
    sys.stdout.buffer.write(msgspec.json.encode(reading))


if __name__ == "__main__":
    main()
