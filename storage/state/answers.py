"""What members found at places: whether one met a need, and what it cost."""

from core.places.answers import Answer
from storage.state.database import Session
from storage.state.members import ensure_profiles


async def load_answers(db: Session, server: int, member: int = 0) -> list[Answer]:
    return await db.json(
        list[Answer],
        "SELECT json_group_array(json_array(member, place, topic, value, is_public, day))"
        " FROM answers WHERE server = ? AND ? IN (0, member)",
        server,
        member,
    )


async def save_answer(db: Session, server: int, answer: Answer) -> None:
    """Store the answer in place of the member's last on that topic. One with no value only withdraws that."""
    await ensure_profiles(db, server, [answer.member])
    await db.write("DELETE FROM answers WHERE (server, member, place, topic) = (?, ?, ?, ?)", server, *answer[:3])
    if answer.value:
        await db.write("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?, ?)", server, *answer)


async def withdraw_answers(db: Session, server: int, member: int, place: str, day: int) -> None:
    await db.write("DELETE FROM answers WHERE (server, member, place, day) = (?, ?, ?, ?)", server, member, place, day)
