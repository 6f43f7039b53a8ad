"""Writing the log: lists as shown, choices as made, and the votes that follow from them."""

import hashlib
import uuid
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Row, bindparam, delete, insert, select, update
from sqlalchemy.orm import Session

from app.accounts.tables import User
from app.database import given_values, upsert
from app.errors import NotFound
from app.learning.tables import Choice, ShownList, Vote
from ml.errors import InvalidInput
from ml.results import Evidence, Suggestions
from ml.text.inflection import lemmatize
from ml.text.tokens import canonical, clean

# These run at every list and choice. They are built once and bypass the ORM, which would cost
# several times what the database does.
_IS_LEARNING = select(User.learning).where(User.id == bindparam("owner"))
_ADD_LIST = insert(ShownList)
_MARK_SEEN = (
    update(ShownList)
    .where(ShownList.id == bindparam("list"), ShownList.user_id == bindparam("owner"))
    .values(seen=True)
    .returning(*(column for column in ShownList.__table__.columns if column.key != "evidence"))
)
_DROP_VOTE = delete(Vote).filter_by(
    **{name: bindparam(name) for name in ("user_id", "scope", "item")}
)


def pack_evidence(rows: Sequence[Evidence | None]) -> bytes:
    """float16, a row per candidate: shipped score, trigram score, features. NaN for None."""
    known = [row for row in rows if row]
    if not known:
        return b""
    matrix = np.full((len(rows), 2 + len(known[0].features)), np.nan, dtype="<f2")
    for packed, row in zip(matrix, rows, strict=True):
        if row:
            packed[:2], packed[2:] = (row.shipped_score, row.trigram_score), row.features
    return matrix.tobytes()


def unpack_evidence(packed: bytes, candidates: int) -> NDArray[np.float16]:
    return np.frombuffer(packed, dtype="<f2").reshape(candidates, -1)


def item_key(sentence: str, start: int, end: int) -> str:
    parts = (sentence[:start], sentence[start:end], sentence[end:])
    return hashlib.blake2b("\n".join(map(canonical, parts)).encode(), digest_size=12).hexdigest()


def new_list(
    user_id: int, text: str, grade: int, found: Suggestions, model: str, signature: str
) -> ShownList:
    """Only the sentence is kept, not the text around it."""
    sentence = found.sentence.of(text)
    start, end = (offset - found.sentence.start for offset in found.span)
    return ShownList(
        id=str(uuid.uuid4()),
        user_id=user_id,
        sentence=sentence,
        start=start,
        end=end,
        item=item_key(sentence, start, end),
        lemma=found.lemma,
        pos=found.pos,
        grade=grade,
        model=model,
        candidates=[candidate.text for candidate in found.candidates],
        evidence=pack_evidence([candidate.evidence for candidate in found.candidates]),
        signature=signature,
    )


def record_list(session: Session, shown: ShownList) -> None:
    connection = session.connection()
    # Read now, because the writer may have turned learning off while the model ran.
    if connection.scalar(_IS_LEARNING, {"owner": shown.user_id}):
        connection.execute(_ADD_LIST, given_values(shown))


def mark_seen(session: Session, user_id: int, list_id: str) -> Row[*tuple[Any, ...]]:
    parameters = {"list": list_id, "owner": user_id}
    if shown := session.connection().execute(_MARK_SEEN, parameters).first():
        return shown
    raise NotFound(f"You have no list {list_id}; unseen lists expire. Ask for suggestions again.")


def _position(candidates: list[str], text: str) -> int | None:
    offered = [canonical(candidate) for candidate in candidates]
    return offered.index(wording) if (wording := canonical(text)) in offered else None


def _wording(text: str, target: str, pos: str) -> str:
    """The lemma, so that "picked up" for "obtained" also serves "obtain"."""
    typed = " ".join(clean(text).split())
    if any(map(str.isupper, typed[1:])) and not target.isupper():
        return typed  # an acronym or a name
    return lemmatize(typed.lower(), pos) if pos else typed.lower()


def record_choice(
    session: Session,
    user_id: int,
    choice_id: str,
    list_id: str,
    action: str,
    text: str | None,
    *,
    counted: bool = True,
) -> None:
    """Store a choice and update the writer's one vote on its item. A repeat changes nothing."""
    shown = mark_seen(session, user_id, list_id)
    text = text if action in ("accept", "own") else None
    if action in ("accept", "own") and not (text and canonical(text)):
        raise InvalidInput(f"A choice of '{action}' needs `text`: the wording that was chosen.")
    position = _position(shown.candidates, text) if text else None
    if action == "accept" and position is None:
        raise InvalidInput("That text is not in the list. Send a candidate's `text`, or use 'own'.")
    choice = {
        "id": choice_id,
        "user_id": user_id,
        "list_id": list_id,
        "action": action,
        "text": text,
    }
    connection = session.connection()
    add_once = upsert(session, Choice).on_conflict_do_nothing(index_elements=["user_id", "id"])
    if (number := connection.scalar(add_once.returning(Choice.number), choice)) is None:
        return
    key = {"user_id": user_id, "scope": shown.scope, "item": shown.item}
    connection.execute(_DROP_VOTE, key)
    if action != "undo":
        wording = (
            _wording(text, shown.sentence[shown.start : shown.end], shown.pos) if text else None
        )
        vote = {
            **key,
            "list_id": list_id,
            "number": number,
            "action": "keep" if wording == shown.lemma else action,
            "lemma": shown.lemma,
            "pos": shown.pos,
            "wording": None if wording == shown.lemma else wording,
            "position": position,
            "counted": counted,
        }
        connection.execute(upsert(session, Vote).on_conflict_do_nothing(), vote)
