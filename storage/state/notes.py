"""A server's notes in bulk."""

from storage.state.database import Session


async def notes_version(db: Session, server: int) -> int:
    """Changes whenever a note does."""
    rows = await db.run("SELECT notes_version FROM servers WHERE id = ?", server)
    return rows[0][0] if rows else 0


async def all_notes(db: Session, server: int) -> list[tuple[str, str, float]]:
    """Each note's place and text, and the stars that it was written with."""
    return await db.run(
        "SELECT place, note, coalesce(note_stars, stars) FROM ratings WHERE server = ? AND note != ''", server
    )
