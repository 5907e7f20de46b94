"""The process that `read_isolated` starts: a document on standard input, its reading on standard output."""

import faulthandler
import sys
from contextlib import redirect_stdout

import msgspec

from core.errors import UserError
from storage.sources.menu_documents.limits import MOST_SECONDS
from storage.sources.menu_documents.reading import read
from storage.sources.menu_documents.result import Reading

if __name__ == "__main__":
    faulthandler.dump_traceback_later(MOST_SECONDS + 1, exit=True)  # In case the parent has been killed.
    answer: Reading | str
    try:
        with redirect_stdout(sys.stderr):
            answer = read(*msgspec.msgpack.decode(sys.stdin.buffer.read()))
    except UserError as error:
        answer = str(error)
    sys.stdout.buffer.write(msgspec.json.encode(answer))
