"""Reading the menu in a document."""

import asyncio
from pathlib import Path

from core.errors import UserError
from core.menus.items import MenuItem
from storage.sources.menu_documents.isolation import read_isolated
from storage.sources.menu_documents.limits import MOST_BYTES


def read_menu_file(file: Path) -> list[MenuItem]:
    try:
        with file.open("rb") as opened:
            data = opened.read(MOST_BYTES + 1)
    except OSError as error:
        raise UserError(f"{error.strerror}.") from None
    return asyncio.run(read_isolated(data)).items
