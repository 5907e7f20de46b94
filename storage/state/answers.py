"""Diners' answers to the questions after a meal."""

from collections import defaultdict
from collections.abc import Collection

from core.places.answers import Answer, Question
from storage.state.database import Session, to_json
from storage.state.members import ensure_profiles

MOST_ANSWERS = 100
"""Of one member in one server, counting public and private ones apart. The oldest make way."""
# An outing that did not happen says nothing, and /place edit has the last word.
_IN_FORCE = """
FROM answers CROSS JOIN dinners ON dinners.id = dinner
LEFT JOIN corrections ON corrections.server = answers.server AND place = went_to
WHERE answers.server = ? AND went_to IS NOT NULL
    AND json_extract(changes, iif(topic = 'price', '$.price', '$.supports."' || topic || '"')) IS NULL"""


async def public_answers_json(db: Session, server: int) -> str:
    """Return the public answers that are in force as one JSON array, which also serves as the key to a cache."""
    query = f"SELECT json_group_array(json_array(went_to, topic, answers.value, meal_at)) {_IN_FORCE} AND is_public"
    return (await db.run(query, server))[0][0]


async def public_answers_at(db: Session, server: int, place: str) -> list[Answer]:
    query = f"SELECT went_to, topic, answers.value, meal_at {_IN_FORCE} AND is_public AND went_to = ?"
    return [Answer(*row) for row in await db.run(query, server, place)]


async def private_answers(db: Session, server: int, members: Collection[int]) -> defaultdict[int, list[Answer]]:
    """By member, the private answers that are in force."""
    rows = await db.run(
        f"SELECT member, went_to, topic, answers.value, meal_at {_IN_FORCE}"
        " AND NOT is_public AND member IN (SELECT value FROM json_each(?))",
        server,
        to_json(list(members)),
    )
    answers = defaultdict(list)
    for member, *fields in rows:
        answers[member].append(Answer(*fields))
    return answers


async def answers_at(db: Session, dinner: int) -> list[tuple[int, Question]]:
    """Each answered question of one dinner, after the member who answered it."""
    rows = await db.run("SELECT member, topic, is_public, value FROM answers WHERE dinner = ?", dinner)
    return [(member, Question(topic, bool(is_public), value)) for member, topic, is_public, value in rows]


async def save_answer(db: Session, server: int, member: int, dinner: int, question: Question) -> None:
    """Store the question's answer, or withdraw the stored one if it has none."""
    key = server, member, dinner, question.topic
    await db.write("DELETE FROM answers WHERE (server, member, dinner, topic) = (?, ?, ?, ?)", *key)
    if question.answer is None:
        return
    await ensure_profiles(db, server, [member])
    await db.write("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?)", *key, question.answer, question.is_public)
    await db.write(
        "DELETE FROM answers WHERE rowid IN (SELECT rowid FROM answers"
        " WHERE server = ? AND member = ? AND is_public = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
        server,
        member,
        question.is_public,
        MOST_ANSWERS,
    )
