"""Making a study, and opening and closing its batches."""

from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from app.errors import Conflict, NotFound
from app.learning import iteration, rankers
from app.services import Services
from app.studies.design import Design
from app.studies.materials import Passage, Sentences, cut_into_tasks
from app.studies.tables import Batch, Study, Task
from ml.text.tokens import canonical


def create_study(session: Session, design: Design, signature: str) -> Study:
    session.add(study := Study(settings=design.model_dump(mode="json")))
    session.flush()
    if design.own_ranker:
        rankers.start_empty(session, signature, study.scope)
    return study


def find_study(session: Session, study_id: int) -> Study:
    if study := session.get(Study, study_id):
        return study
    raise NotFound(f"There is no study {study_id}. The console lists them all.")


def lock(session: Session, study: Study) -> None:
    """Make racing requests take turns, on either database, and drop what was read before."""
    session.execute(update(Study).filter_by(id=study.id).values(secret=Study.secret))
    session.expire_all()


def open_batch(study: Study) -> Batch:
    if study.batches and not study.batches[-1].closed:
        return study.batches[-1]
    raise Conflict("This study has no open batch. Add texts to start one.")


def add_batch(session: Session, study: Study, texts: Sequence[Sentences]) -> Batch:
    """The ranker that is live now stays the batch's until it closes."""
    passages: dict[str, Passage] = {
        canonical(passage.text): passage for passage in cut_into_tasks(texts)
    }
    lock(session, study)
    if study.batches and not study.batches[-1].closed:
        raise Conflict(f"Batch {len(study.batches)} is still open. Close it first.")
    last_job = session.scalar(iteration.history(study.scope).limit(1))
    if study.design.own_ranker and last_job and last_job.active_key:
        raise Conflict("The study's ranker is still training. Add the batch when that ends.")
    for text in session.scalars(select(Task.text).join(Batch).where(Batch.study_id == study.id)):
        if canonical(text) in passages:
            raise Conflict(
                f"The task that starts {text[:40]!r} is in an earlier batch. Remove its text."
            )
    live = rankers.live_version(session, study.scope)
    tasks = [
        Task(number=n, text=p.text, spans=p.spans) for n, p in enumerate(passages.values(), start=1)
    ]
    batch = Batch(number=len(study.batches) + 1, ranker_id=live.id if live else None, tasks=tasks)
    study.batches.append(batch)
    session.flush()
    return batch


def close_batch(services: Services, study_id: int, *, retrain: bool) -> int | None:
    """Nobody new may start, but those at work may finish. Returns the iteration's id."""
    with services.database.begin() as session:
        study = find_study(session, study_id)
        open_batch(study).closed = True
    return iteration.start(services, "study", study.scope).id if retrain else None
