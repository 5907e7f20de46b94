"""How each area's last training run by the bot went."""

from datetime import datetime

import msgspec

from storage.state.database import Session, to_json


class Run(msgspec.Struct, frozen=True):
    finished: datetime
    succeeded: bool
    outcome: str


async def load_run(db: Session, area: str) -> Run | None:
    rows = await db.run("SELECT details FROM training_runs WHERE area = ?", area)
    return msgspec.json.decode(rows[0][0], type=Run) if rows else None


async def save_run(db: Session, area: str, run: Run) -> None:
    await db.run("INSERT OR REPLACE INTO training_runs VALUES (?, ?)", area, to_json(run))
