"""Slow work that an admin asked for, kept until they have heard how it went, and each area's last training run."""

from datetime import datetime
from enum import StrEnum, auto

import msgspec

from storage.state.database import Session, to_json
from storage.state.servers import ensure_server


class Kind(StrEnum):
    """What started a job: an `/admin` command, or a request for another town."""

    SETUP = auto()
    RETRAIN = auto()
    TRIP = auto()


class Job(msgspec.Struct):
    """One set-up, retraining or town for a trip, with how far it has come."""

    server: int
    kind: Kind
    channel: int
    area: str = ""
    town: str = ""
    """The key of a town to download, in place of an `area`."""
    centre: str = ""
    timezone: str = ""
    """These two as they were typed with the `area`."""
    tries: int = 0
    succeeded: bool | None = None
    """None until it has ended."""
    outcome: str = ""
    tried_at: datetime | None = None
    """When its latest try ended, which is before any message about its result."""
    id: int = 0
    downloads: list[datetime] = []
    """When the server asked for each town that it has fetched for a trip within a day, this one included."""


async def add_job(db: Session, job: Job, member: int, now: datetime) -> None:
    """Store a job as due now, in place of the server's earlier job of that kind."""
    await ensure_server(db, job.server)
    [(job.id,)] = await db.run(
        "INSERT OR REPLACE INTO admin_jobs (server, kind, member, details) VALUES (?, ?, ?, '') RETURNING id",
        job.server,
        job.kind,
        member,
    )
    await save_job(db, job, now)


async def save_job(db: Session, job: Job, due: datetime | None) -> bool:
    """Update the job, and return whether it is still wanted. With no `due`, who asked for it is erased."""
    rows = await db.run(
        "UPDATE admin_jobs SET details = ?1, due_at = ?2, member = iif(?2 IS NULL, NULL, member)"
        " WHERE id = ?3 RETURNING id",
        to_json(job),
        due,
        job.id,
    )
    return bool(rows)


async def load_job(db: Session, server: int, kind: Kind) -> Job | None:
    return await db.json(Job, "SELECT details FROM admin_jobs WHERE server = ? AND kind = ?", server, kind)


async def due_jobs(db: Session, now: datetime) -> list[Job]:
    return await db.decoded(Job, "SELECT details FROM admin_jobs WHERE due_at <= ?", now)


async def who_asked(db: Session, job: Job) -> int | None:
    rows = await db.run("SELECT member FROM admin_jobs WHERE id = ?", job.id)
    return rows[0][0] if rows else None


async def drop_job(db: Session, server: int, kind: Kind) -> None:
    await db.write("DELETE FROM admin_jobs WHERE server = ? AND kind = ?", server, kind)


async def disown_jobs(db: Session, member: int) -> None:
    await db.write("UPDATE admin_jobs SET member = NULL WHERE member = ?", member)


async def jobs_asked_by(db: Session, member: int) -> list[Job]:
    return await db.decoded(Job, "SELECT details FROM admin_jobs WHERE member = ?", member)


class Run(msgspec.Struct, frozen=True):
    """How an area's last training run by the bot went."""

    finished: datetime
    succeeded: bool
    outcome: str


async def load_run(db: Session, area: str) -> Run | None:
    return await db.json(Run, "SELECT details FROM training_runs WHERE area = ?", area)


async def save_run(db: Session, area: str, run: Run) -> None:
    await db.write("INSERT OR REPLACE INTO training_runs VALUES (?, ?)", area, to_json(run))
