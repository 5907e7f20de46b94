"""The lines of pasted text, with or without Markdown."""

import re
import unicodedata

from storage.sources.menu_documents.lines import Line

_HEADING = re.compile(r"#+ +(.+)|([^:]+):|[-=*]{2,} +(.+?) +[-=*]{2,}")
_BOLD = re.compile(r"(\*\*|__)(?=[^\s_])([^*_]{1,200})\1")


def text_lines(text: str) -> list[Line]:
    lines, gap = [], 0
    bullet = "* " if len(re.findall(r"(?m)^\* ", text)) > 2 else ""  # One or two are footnotes.
    for written in unicodedata.normalize("NFC", text).splitlines():
        written = written.replace("\xa0", " ").strip(" \t|\ufeff")[:1000]
        written = _BOLD.sub("\\2\t", written).removeprefix(bullet).strip()
        if not any(map(str.isalnum, written)):
            gap = 1
            continue
        if heading := _HEADING.fullmatch(written):
            lines.append(Line(heading[heading.lastindex or 0], "heading", 1.5, gap))
        else:
            lines.append(Line(written, gap=gap))
        gap = 0
    return lines
