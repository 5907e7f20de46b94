"""Cutting a town out of a region's extract, in a child process, since osmium would stall the event loop."""

import sys
from pathlib import Path

import msgspec

from core.errors import UserError
from core.geo import Outline
from storage.children import child_process
from storage.sources.osm.elements import Element


async def elements_within(outline: Outline, extract: Path) -> list[Element]:
    async with child_process(__name__, str(extract)) as child:
        output, _ = await child.communicate(msgspec.json.encode(outline))
    if child.returncode:
        raise UserError("The region's map could not be read. Try again tomorrow, when there is a new one.")
    return msgspec.json.decode(output, type=list[Element])


def main() -> None:
    from storage.sources.osm.extracts import extract_elements

    outline = msgspec.json.decode(sys.stdin.buffer.read(), type=Outline)
    try:
        elements = extract_elements(Path(sys.argv[1]), "pbf")
        inside = [one for one in elements if one.position and outline.holds(one.position)]
    except UserError as error:
        sys.exit(str(error))
    sys.stdout.buffer.write(msgspec.json.encode(inside))


if __name__ == "__main__":
    main()
