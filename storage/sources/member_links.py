"""Which member is which Yelp user, as typed or as listed in a spreadsheet."""

import re
from typing import NamedTuple

from core.columns import ColumnUse
from core.errors import UserError
from storage.sources.table import Layout, read_table
from storage.sources.words import WORDS

_LAYOUT = Layout(WORDS["links"], required=("member", "yelp_id"))
_YELP_ID = r"[A-Za-z0-9_-]{22}"
_IN_PROFILE_ADDRESS = re.compile(rf"[?&]userid=({_YELP_ID})(?![\w-])")
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+|\d{15,}[.,]0+", re.IGNORECASE)
_AS_TEXT = "Format the column as text and enter it again."


class LinkRow(NamedTuple):
    """One row of a spreadsheet of members and their Yelp IDs."""

    line: int
    member: str
    """A Discord ID, mention or username, as typed."""
    yelp_id: str
    problem: str
    """Why the row cannot be used; empty if it can."""


def read_yelp_id(text: str) -> str:
    text = text.strip().strip("<>`\"'")
    if text.upper() in ("#NAME?", "#ERROR!"):
        raise UserError(f'A spreadsheet damaged this Yelp ID, taking its leading "-" for a formula. {_AS_TEXT}')
    if match := _IN_PROFILE_ADDRESS.search(text) or re.fullmatch(f"=?({_YELP_ID})", text):
        return match[1]
    raise UserError('That is not a Yelp user ID. Paste the profile\'s address, or the 22 characters after "userid=".')


def read_links(data: bytes, columns: str = "") -> tuple[list[LinkRow], ColumnUse]:
    table, used = read_table(data, _LAYOUT, columns)
    links = []
    for row in table:
        member, yelp_id, problem = row.cells["member"], "", ""
        if row.problem or not member:
            problem = f"This row has {row.problem or 'no member'}."
        elif _ROUNDED_NUMBER.fullmatch(member):
            problem = f"A spreadsheet damaged this Discord ID by rounding it as a number. {_AS_TEXT}"
        else:
            try:
                yelp_id = read_yelp_id(row.cells["yelp_id"])
            except UserError as error:
                problem = str(error)
        links.append(LinkRow(row.line, member, yelp_id, problem))
    return links, used
