"""The process that `read_isolated` starts: a document on standard input, its reading on standard output."""

import faulthandler
import sys
from contextlib import redirect_stdout

import msgspec

from core.errors import UserError
from storage.sources.menu_documents.identity import heading_of, is_parked
from storage.sources.menu_documents.isolation import Reading
from storage.sources.menu_documents.links import menu_links
from storage.sources.menu_documents.reading import encoding_warning, read_document, web_page

_MOST_LINKS = 50


def read(data: bytes, url: str, charset: str) -> Reading:
    items = read_document(data, charset)
    if url and (page := web_page(data, charset)):
        links = menu_links(page, url)[:_MOST_LINKS]
        return Reading(items, [*links], is_page=True, heading=heading_of(page), is_parked=is_parked(page))
    return Reading(items, warning=encoding_warning(data))


def main() -> None:
    data, url, charset, seconds = msgspec.msgpack.decode(sys.stdin.buffer.read())
    faulthandler.dump_traceback_later(seconds + 1, exit=True)  # In case the parent has been killed.
    try:
        with redirect_stdout(sys.stderr):
            reading = read(data, url, charset)
    except UserError as error:
        reading = Reading(error=str(error))
    sys.stdout.buffer.write(msgspec.json.encode(reading))


if __name__ == "__main__":
    main()
