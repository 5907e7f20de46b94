"""Matching the rows of an admin's spreadsheet of links to the server's members."""

import asyncio
import re
from dataclasses import dataclass

import discord

from bot.discord.cards.admin import link_outcome, spreadsheet
from bot.discord.cards.imports import column_use
from bot.discord.cards.text import advice, lines, within
from bot.discord.commands.who import member_named, members_by_id
from bot.services.context import Context
from bot.services.members.links import link_all
from bot.wording import counted
from core.errors import UserError
from storage.sources.member_links import LinkRow, read_links

# Each name costs one gateway request, of which Discord allows 120 a minute.
MOST_NAMES = 100
_ID = re.compile(r"(?:<@!?)?(\d{15,19})>?")


@dataclass
class RowReport:
    line: int
    member: str
    outcome: str
    linked: bool = False
    shared: bool = False


async def import_links(context: Context, guild: discord.Guild, data: bytes, columns: str) -> tuple[str, bytes]:
    """A summary, and a spreadsheet with the outcome of every row."""
    rows, used = await asyncio.to_thread(read_links, data, columns)
    report = await _link(context, guild, rows)
    remarks = (
        f"Row {row.line}: {row.outcome if row.linked else advice(row.outcome)}"
        for row in report
        if row.shared or not row.linked
    )
    headline = f"Linked {sum(row.linked for row in report):,} of {counted(len(report), 'row')}."
    sheet = spreadsheet([("row", "member", "outcome"), *((row.line, row.member, row.outcome) for row in report)])
    return lines(headline, within(remarks, 2900), column_use(used)), sheet


async def _link(context: Context, guild: discord.Guild, rows: list[LinkRow]) -> list[RowReport]:
    members = await _members(guild, {row.member for row in rows if not row.problem})
    reports, yelp_ids, reports_by_member = [], {}, {}
    for row in rows:
        reports.append(report := RowReport(row.line, row.member, row.problem))
        member = members.get(row.member)
        if row.problem:
            continue
        if member is None or member.bot:
            report.outcome = "There is no such person in this server."
        elif member.id in yelp_ids:
            report.outcome = "An earlier row has the same member."
        else:
            yelp_ids[member.id], reports_by_member[member.id] = row.yelp_id, report
    for member_id, link in (await link_all(context, guild.id, yelp_ids, by_admin=True)).items():
        report = reports_by_member[member_id]
        if isinstance(link, UserError):
            report.outcome = str(link)
        else:
            report.outcome, report.linked, report.shared = f"Linked. {link_outcome(link)}", True, bool(link.shared_with)
    return reports


async def _members(guild: discord.Guild, written: set[str]) -> dict[str, discord.Member | None]:
    ids = {text: int(match[1]) for text in written if (match := _ID.fullmatch(text))}
    names = written - ids.keys()
    if len(names) > MOST_NAMES:
        raise UserError(f"A file can name {MOST_NAMES} members by username. Use Discord IDs for more, or split it.")
    present = {member.id: member for member in await members_by_id(guild, list(ids.values()))}
    return {text: present.get(ids[text]) for text in ids} | {name: await member_named(guild, name) for name in names}
