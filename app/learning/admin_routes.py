from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel
from sqlalchemy import select

from app.errors import NotFound
from app.jobs.tables import Job
from app.learning import exchange, iteration, par4sim, rankers
from app.learning.tables import LearnedWord
from app.services import ServicesDep
from app.web.downloads import download, json_lines
from app.web.schemas import Moment, RowId
from app.web.uploads import Upload

router = APIRouter()


class IterationReply(BaseModel):
    id: int
    status: str
    reason: str
    trigger: str
    progress: float
    created_at: Moment
    model: str | None
    scores: dict[str, float] | None  # the gate's: NDCG@10 of the new ranker and the live one
    new_choices: dict[str, Any] | None  # earlier rankers' NDCG@10 on the choices since the last

    @classmethod
    def of(cls, job: Job) -> "IterationReply":
        return cls.model_validate({n: getattr(job, n, job.result.get(n)) for n in cls.model_fields})


class WordReply(BaseModel, from_attributes=True):
    id: int
    lemma: str
    wording: str
    writers: int
    leads: bool


@router.post("/iterations", status_code=202)
def start_iteration(services: ServicesDep) -> IterationReply:
    """Queue an iteration. If one is waiting or running, that one is returned."""
    return IterationReply.of(iteration.start(services, "admin"))


@router.get("/iterations/{job_id}")
def get_iteration(job_id: RowId, services: ServicesDep) -> IterationReply:
    with services.database.begin() as session:
        if (job := session.get(Job, job_id)) and job.kind == iteration.KIND:
            return IterationReply.of(job)
    raise NotFound(f"There is no iteration {job_id}. Use the id that starting one returned.")


@router.post("/rankers/{version_id}/promote", status_code=204)
def promote(version_id: RowId, services: ServicesDep) -> None:
    """Serve a kept version, whatever the gate said. Version 0 is the shipped ranker."""
    with services.database.begin() as session:
        rankers.promote(session, version_id, services.feature_signature)


@router.post("/rankers/rollback", status_code=204)
def roll_back(services: ServicesDep) -> None:
    with services.database.begin() as session:
        rankers.roll_back(session, services.feature_signature)


@router.post("/rankers/empty", status_code=204)
def start_from_empty(services: ServicesDep) -> None:
    """Serve a ranker that knows nothing, as Par4Sim did. Later iterations build on it."""
    with services.database.begin() as session:
        rankers.start_empty(session, services.feature_signature)


@router.get("/words")
def list_words(services: ServicesDep) -> list[WordReply]:
    with services.database.begin() as session:
        words = session.scalars(select(LearnedWord).filter_by(removed=False))
        return [WordReply.model_validate(word) for word in words]


@router.delete("/words/{word_id}", status_code=204)
def remove_word(word_id: RowId, services: ServicesDep) -> None:
    with services.database.begin() as session:
        if not (word := session.get(LearnedWord, word_id)):
            raise NotFound(f"There is no learned word {word_id}. Reload the list.")
        word.removed = True


@router.get("/choices", response_class=Response)
def export_choices(services: ServicesDep) -> Response:
    """Every choice, as JSON Lines."""
    return json_lines(exchange.choice_records(services.database), "plainer-choices.jsonl")


@router.get("/par4sim", response_class=Response)
def export_par4sim(services: ServicesDep) -> Response:
    with services.database.begin() as session:
        rows = "".join(par4sim.export_rows(session))
    return download([rows], "text/tab-separated-values", "plainer-par4sim.tsv")


@router.post("/par4sim")
def import_par4sim(content: Upload, services: ServicesDep) -> dict[str, int]:
    """The body is the file."""
    with services.database.begin() as session:
        return par4sim.import_rows(session, content)
