"""A program that reads a workbook from standard input and writes its visible sheets as JSON.

It runs as a process of its own because calamine sets aside memory for every cell in a sheet's range, which a tiny file
can make billions, and aborts if there is not enough.
"""

import json
import sys
from io import BytesIO

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

MAX_CELLS = 2_000_000
MAX_CHARACTERS = 20_000_000
MAX_MEMORY = 2**29


def main() -> None:
    """Write each sheet's rows that are not empty, with their numbers."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    workbook = CalamineWorkbook.from_filelike(BytesIO(sys.stdin.buffer.read()))
    sheets, cells = {}, 0
    for about in workbook.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sheet = workbook.get_sheet_by_name(about.name)
            if (cells := cells + sheet.height * sheet.width) > MAX_CELLS:
                sys.exit("Too many cells.")
            rows = ([_text(cell) for cell in row] for row in sheet.to_python(preserve_errors=True))
            top, _ = sheet.start or (0, 0)
            sheets[about.name] = [(number, row) for number, row in enumerate(rows, top + 1) if any(row)]
    if len(text := json.dumps(sheets)) > MAX_CHARACTERS:
        sys.exit("Too much text.")
    sys.stdout.write(text)


def _text(cell: object) -> str:
    """As a spreadsheet shows it. It keeps 15 digits of a number, so a longer one must not pass for exact."""
    if isinstance(cell, CellError):
        return cell.value
    return f"{cell:.15G}" if type(cell) in (int, float) else str(cell).strip()


if __name__ == "__main__":
    main()
