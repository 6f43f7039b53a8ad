"""Par4Sim's data format: a tab-separated row for each candidate shown, with its votes."""

import re
import uuid
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from sqlalchemy import and_, select
from sqlalchemy.orm import Session

from app.accounts import users
from app.learning import iteration, log
from app.learning.tables import WRITERS, ShownList, Vote
from app.spreadsheets import defuse
from app.textfiles import decode
from ml.errors import InvalidInput
from ml.grades import DEFAULT_GRADE

_COLUMNS = "HIT id, iteration, sentence, target, candidate, start, end, votes"
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_MOST_VOTES, _MOST_CANDIDATES = 200, 100  # for one target
_MOST_VOTES_IN_FILE = 200_000


@dataclass
class _Item:
    hit: str
    sentence: str
    start: int
    end: int
    iteration: int = 0
    votes: Counter[str] = field(default_factory=Counter)  # every candidate, in the order shown


def export_rows(
    session: Session, scope: str = WRITERS, origins: Mapping[str, tuple[str, int]] | None = None
) -> Iterator[str]:
    """`origins` picks the lists to export, and gives the HIT and the iteration of each."""
    finished = (job for job in session.scalars(iteration.history(scope)) if "model" in job.result)
    boundaries = sorted(job.result["last_choice"] for job in finished)
    query = (
        select(
            ShownList.item, ShownList.sentence, ShownList.start, ShownList.end, ShownList.candidates
        )
        .add_columns(ShownList.id, Vote.position, Vote.number)
        .outerjoin(Vote, and_(Vote.list_id == ShownList.id, Vote.counted))
        .where(ShownList.scope == scope, ShownList.seen)
        .order_by(ShownList.created_at)
    )
    items: dict[str, _Item] = {}
    for key, sentence, start, end, candidates, list_id, position, number in session.execute(query):
        if origins is not None and list_id not in origins:
            continue
        hit, given = origins[list_id] if origins else (f"h{key}", 0)
        item = items.setdefault(f"{hit} {key}", _Item(hit, sentence, start, end, given))
        item.votes.update(dict.fromkeys(candidates, 0))
        if position is not None:
            item.votes[candidates[position]] += 1
            item.iteration = item.iteration or bisect_left(boundaries, number) + 1
    for item in items.values():
        flat = re.sub(r"\s", " ", item.sentence)
        sentence, target = defuse(flat), flat[item.start : item.end]
        shift = len(sentence) - len(flat)
        for candidate, votes in item.votes.items():
            cells = [
                item.hit,
                item.iteration or len(boundaries) + 1,
                sentence,
                defuse(target),
            ]
            cells += [defuse(candidate), item.start + shift, item.end + shift, votes]
            yield "\t".join(map(str, cells)) + "\n"


def _parse_row(cells: list[str], items: dict[tuple[str, str, int, int], _Item]) -> None:
    if len(cells) != 8:
        raise ValueError(f"it has {len(cells)} tab-separated columns, not 8 ({_COLUMNS})")
    hit, _, sentence, target, candidate, *numbers = cells
    if not all(re.fullmatch(r"\s*[0-9]{1,9}\s*", number) for number in numbers):
        raise ValueError("start, end and votes must be whole numbers, and there is no header")
    start, end, votes = map(int, numbers)
    if not target.strip() or target.strip() not in (
        sentence[start:end],
        defuse(sentence[start:end]),
    ):
        raise ValueError(
            f"the sentence has {sentence[start:end][:40]!r} at {start} to {end}, not the target"
        )
    if not candidate.strip():
        raise ValueError("the candidate is empty")
    item = items.setdefault((hit, sentence, start, end), _Item(hit, sentence, start, end))
    if candidate.strip() in item.votes:
        raise ValueError("it repeats an earlier row's candidate for the same target")
    item.votes[candidate.strip()] = votes
    if item.votes.total() > _MOST_VOTES or len(item.votes) > _MOST_CANDIDATES:
        raise ValueError(f"a target may have {_MOST_VOTES} votes and {_MOST_CANDIDATES} candidates")


def _cells(line: str) -> list[str]:
    """The format has no quoting, but a spreadsheet that saves the file adds some."""
    cells = line.rstrip().split("\t")
    if (
        len(cells) == 8
        and cells[5].isdecimal()
        and cells[2].startswith(cells[3], int(cells[5][:9]))
    ):
        return cells
    return [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]


def _parse(content: bytes) -> list[_Item]:
    items: dict[tuple[str, str, int, int], _Item] = {}
    for number, line in enumerate(re.split(r"\r\n?|\n", decode(content).text), start=1):
        if line.strip():
            try:
                _parse_row(_cells(line), items)
            except ValueError as error:
                raise InvalidInput(f"Line {number}: {error}. Nothing was imported.") from error
    if not items:
        raise InvalidInput(f"The file has no rows. Each should hold: {_COLUMNS}.")
    if sum(item.votes.total() for item in items.values()) > _MOST_VOTES_IN_FILE:
        raise InvalidInput(f"The file has over {_MOST_VOTES_IN_FILE:,} votes. Import it in parts.")
    return list(items.values())


def import_rows(session: Session, content: bytes) -> dict[str, int]:
    """The format counts votes without naming voters, so each goes to a numbered stand-in.

    Ids derive from the rows, which makes a second import of the same file harmless.
    The next iteration computes the features.
    """
    items = _parse(content)
    voters: list[int] = []
    cast: Counter[str] = Counter()
    stored = 0
    for item in items:
        key = log.item_key(item.sentence, item.start, item.end)
        for candidate in item.votes.elements():
            if cast[key] == len(voters):
                voters.append(
                    users.built_in(session, f"(imported {len(voters) + 1})", "outsider").id
                )
            voter = voters[cast[key]]
            cast[key] += 1
            list_id = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{item.hit}/{key}/{voter}/{candidate}"))
            if not session.get(ShownList, list_id):
                log.record_list(session, _imported_list(item, list_id, key, voter))
                log.record_choice(session, voter, list_id, list_id, "accept", candidate)
                stored += 1
    return {"lists": len(items), "new_votes": stored}


def _imported_list(item: _Item, list_id: str, key: str, voter: int) -> ShownList:
    return ShownList(
        id=list_id,
        user_id=voter,
        sentence=item.sentence,
        start=item.start,
        end=item.end,
        item=key,
        lemma=item.sentence[item.start : item.end].lower()[:120],
        pos="",
        grade=DEFAULT_GRADE,
        model="imported",
        candidates=list(item.votes),
        evidence=b"",
        signature="",
    )
