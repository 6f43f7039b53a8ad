"""Reading the log back as lists with votes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.learning.log import pack_evidence, unpack_evidence
from app.learning.tables import ShownList, Vote
from app.scheduler import Priority
from app.services import Services
from ml.errors import InvalidInput
from ml.ranking.judged import JudgedLists
from ml.ranking.retraining import Usage, position_weight
from ml.text.tokens import canonical
from ml.trees import fit_width


class Ballot(NamedTuple):
    """One vote for a candidate that was shown."""

    number: int
    user_id: int
    item: str
    sentence: int  # a hash, to split by
    position: int
    typed: bool  # then its place in the list played no part
    candidates: list[str]
    evidence: NDArray[np.float16]


def read_ballots(session: Session, scope: str, signature: str) -> list[Ballot]:
    """Oldest first."""
    query = (
        select(Vote.number, Vote.user_id, Vote.item, Vote.position, Vote.action == "own")
        .add_columns(ShownList.sentence, ShownList.candidates, ShownList.evidence)
        .join(ShownList)
        .where(Vote.scope == scope, Vote.counted, Vote.position.is_not(None))
        .where(ShownList.signature == signature)
        .execution_options(yield_per=2_000)
    )
    ballots = []
    for row in session.execute(query):
        number, user_id, item, position, typed, sentence, candidates, packed = row
        if packed and len(candidates) > 1:  # a list of one has no order to learn
            evidence = unpack_evidence(packed, len(candidates))
            if not np.isnan(evidence[position, 0]):
                key = hash(canonical(sentence))
                ballots.append(
                    Ballot(number, user_id, item, key, position, typed, candidates, evidence)
                )
    return sorted(ballots, key=lambda ballot: ballot.number)


@dataclass(frozen=True)
class Tally:
    usage: Usage
    sentences: list[int]  # for each list, oldest first

    def latest_sentences(self, share: float) -> NDArray[np.bool_]:
        """The lists of the sentences that were first voted on last."""
        in_order = list(dict.fromkeys(self.sentences))
        later = set(in_order[int(len(in_order) * (1 - share)) :])
        return np.array([sentence in later for sentence in self.sentences])


def tally(ballots: Iterable[Ballot], position_bias: float) -> Tally:
    """One list for each item. Writers may have seen different candidates, so it holds them all."""
    by_item: dict[str, list[Ballot]] = {}
    for ballot in ballots:
        by_item.setdefault(ballot.item, []).append(ballot)
    blocks, sizes, chosen, weights = [], [], [], []
    offset = 0
    for cast in by_item.values():
        rows: dict[str, int] = {}
        for ballot in cast:
            names = [candidate.lower() for candidate in ballot.candidates]
            usable = (~np.isnan(ballot.evidence[:, 0])).tolist()
            new = [
                i
                for i, name in enumerate(names)
                if usable[i] and name not in rows and names.index(name) == i
            ]
            if new:
                rows |= {names[i]: offset + len(rows) + n for n, i in enumerate(new)}
                blocks.append(ballot.evidence if len(new) == len(names) else ballot.evidence[new])
            chosen.append(rows[names[ballot.position]])
            weights.append(1 if ballot.typed else position_weight(ballot.position, position_bias))
        sizes.append(len(rows))
        offset += len(rows)
    width = max(block.shape[1] for block in blocks)  # an earlier release stored fewer features
    evidence = np.concatenate([fit_width(block, width) for block in blocks])
    votes, corrected = (np.bincount(chosen, w, offset).astype(np.float32) for w in (None, weights))
    features, shipped, trigram = (
        evidence[:, columns].astype(np.float32) for columns in (slice(2, None), 0, 1)
    )
    lists = JudgedLists(features, shipped, trigram, votes, np.array(sizes))
    return Tally(Usage(lists, corrected), [cast[0].sentence for cast in by_item.values()])


def refresh_features(services: Services, scope: str, report: Callable[[float], None]) -> None:
    """Compute the features of imported lists, and of those that another release stored."""
    signature = services.feature_signature
    stale = (
        select(ShownList.id)
        .join(Vote)
        .where(ShownList.scope == scope, ShownList.signature != signature)
    )
    with services.database.begin() as session:
        list_ids = list(session.scalars(stale.order_by(ShownList.item)))
    for done, list_id in enumerate(list_ids):
        report(done / len(list_ids))
        with services.database.begin() as session:
            shown = session.get(ShownList, list_id)
        if shown:
            values = {**_describe(services, shown), "signature": signature}
            with services.database.begin() as session:
                session.execute(update(ShownList).filter_by(id=list_id).values(values))
                target = {name: values[name] for name in ("lemma", "pos") if name in values}
                if target:
                    session.execute(update(Vote).filter_by(list_id=list_id).values(target))


def _describe(services: Services, shown: ShownList) -> dict[str, object]:
    try:
        found = services.models.call(
            Priority.BATCH,
            lambda engine: engine.suggester.describe(
                shown.sentence, shown.start, shown.end, shown.grade, shown.candidates
            ),
        )
    except InvalidInput:
        return {"evidence": b""}
    known = {candidate.text.lower(): candidate.evidence for candidate in found.candidates}
    evidence = pack_evidence([known.get(text.lower()) for text in shown.candidates])
    return {"evidence": evidence, "lemma": found.lemma, "pos": found.pos}
