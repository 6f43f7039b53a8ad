"""Glossary entries: checked, stored, and read from or written to CSV."""

from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import cast

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from app.glossary.tables import GlossaryEntry
from app.spreadsheets import read_table, write_csv
from app.textfiles import decode
from ml.errors import InvalidInput
from ml.glossary import Action, Entry, Glossary
from ml.text.tokens import canonical, clean

ACTIONS: tuple[Action, ...] = ("keep", "replace", "never", "explain")
_COLUMNS = {"term": ("terms", "word"), "action": ("rule",), "text": ("value",)}
_LONGEST_TERM, _LONGEST_TEXT, _MOST_ENTRIES = 80, 300, 5_000


def make_entry(term: str, action: str, text: str) -> Entry:
    term, text, action = (
        " ".join(clean(term).split()),
        " ".join(text.split()),
        action.strip().lower(),
    )
    if not any(map(str.isalpha, term)) or len(term) > _LONGEST_TERM:
        raise InvalidInput(f"A term needs a letter, and {_LONGEST_TERM} characters at most.")
    if action not in ACTIONS:
        raise InvalidInput(
            f"The action for {term!r} is {action[:20]!r}. Use one of: {', '.join(ACTIONS)}."
        )
    longest = _LONGEST_TERM if action == "replace" else _LONGEST_TEXT
    if len(text) > longest or (
        action in ("replace", "explain") and not any(map(str.isalnum, text))
    ):
        raise InvalidInput(f"To {action} {term!r}, give a text of 1 to {longest} characters.")
    return Entry(term, action, text)


def parse_csv(content: bytes) -> list[Entry]:
    entries = []
    for line, row in read_table(decode(content).text, _COLUMNS):
        try:
            entries.append(make_entry(row["term"], row["action"], row["text"]))
        except InvalidInput as error:
            raise InvalidInput(f"Line {line}: {error} Nothing was imported.") from error
    return entries


def to_csv(rows: Iterable[GlossaryEntry]) -> str:
    return write_csv(list(_COLUMNS), ((row.term, row.action, row.text) for row in rows))


def stored(session: Session, user_id: int | None) -> list[GlossaryEntry]:
    return list(
        session.scalars(select(GlossaryEntry).filter_by(user_id=user_id).order_by(GlossaryEntry.id))
    )


def add(session: Session, user_id: int | None, entries: Iterable[Entry]) -> int:
    """A term may have several replacements, but one entry of each other kind: the newest."""

    def key(entry: Entry | GlossaryEntry) -> tuple[str, str, str]:
        return canonical(entry.term), entry.action, entry.text if entry.action == "replace" else ""

    rows = {key(row): row for row in stored(session, user_id)}
    before = len(rows)
    for entry in entries:
        row = rows.setdefault(
            key(entry), GlossaryEntry(user_id=user_id, term=entry.term, action=entry.action)
        )
        row.text = entry.text
    if len(rows) > _MOST_ENTRIES:
        raise InvalidInput(
            f"A glossary holds {_MOST_ENTRIES:,} entries at most. Remove some first."
        )
    session.add_all(rows.values())
    return len(rows) - before


@cache
def starter() -> tuple[Entry, ...]:
    entries = parse_csv(Path(__file__).with_name("starter.csv").read_bytes())
    return tuple(entry._replace(action="starter") for entry in entries)


@lru_cache(maxsize=64)
def build(entries: tuple[Entry, ...]) -> Glossary:
    return Glossary(entries + starter())


def entries_for(session: Session, user_id: int | None) -> tuple[Entry, ...]:
    """A writer's own entries outrank the team's, and within each the newest comes first."""
    query = (
        select(GlossaryEntry.term, GlossaryEntry.action, GlossaryEntry.text)
        .where(or_(GlossaryEntry.user_id == user_id, GlossaryEntry.user_id.is_(None)))
        .order_by(GlossaryEntry.user_id.is_(None), GlossaryEntry.id.desc())
    )
    return tuple(
        Entry(term, cast("Action", action), text) for term, action, text in session.execute(query)
    )


def glossary_for(session: Session, user_id: int | None) -> Glossary:
    return build(entries_for(session, user_id))
