"""The log as JSON Lines."""

from collections.abc import Iterator

from sqlalchemy import select

from app.database import Database
from app.learning.tables import Choice, ShownList

Record = dict[str, object]
_PAGE = 1_000
_LIST_COLUMNS = (
    ShownList.sentence, ShownList.start, ShownList.end, ShownList.grade, ShownList.model,
    ShownList.candidates,
)  # fmt: skip


def choice_records(database: Database, user_id: int | None = None) -> Iterator[Record]:
    """Read a page at a time, so that a slow download holds no transaction open."""
    query = (
        select(Choice.number, Choice.id, Choice.user_id, Choice.list_id.label("suggestion_id"))
        .add_columns(Choice.action, Choice.text, Choice.created_at, ShownList.scope, *_LIST_COLUMNS)
        .join(ShownList)
        .order_by(Choice.number)
        .limit(_PAGE)
    )
    if user_id is not None:
        query = query.where(Choice.user_id == user_id)
    after = 0
    while True:
        with database.begin() as session:
            rows = session.execute(query.where(Choice.number > after)).mappings().all()
        if not rows:
            return
        yield from ({**row, "target": row["sentence"][row["start"] : row["end"]]} for row in rows)
        after = rows[-1]["number"]


def own_records(database: Database, user_id: int) -> Iterator[Record]:
    query = select(ShownList.id, ShownList.seen, ShownList.created_at, *_LIST_COLUMNS)
    with database.begin() as session:
        lists = session.execute(query.filter_by(user_id=user_id)).mappings().all()
    yield from ({"type": "list", **row} for row in lists)
    yield from ({"type": "choice", **record} for record in choice_records(database, user_id))
