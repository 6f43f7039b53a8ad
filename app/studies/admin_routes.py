from decimal import Decimal
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from app.learning import iteration
from app.services import ServicesDep
from app.settings import Settings
from app.studies import assignments, batches, materials, results
from app.studies.design import Design
from app.studies.mturk_study import MTurkStudy
from app.studies.tables import Study
from app.web.downloads import download
from app.web.schemas import Line, RowId, Text
from app.web.uploads import Upload

router = APIRouter(prefix="/studies")


class Texts(BaseModel):
    texts: list[Text]


class NewStudy(Design):
    texts: list[Text] | None = None  # the first batch


class TaskLink(BaseModel):
    id: str
    url: str


class StudyReply(BaseModel):
    id: int
    join_url: str  # leads each worker to a task that needs them
    completion_code: str
    tasks: list[TaskLink]  # of the latest batch
    batches: list[dict[str, int]]

    @classmethod
    def of(cls, study: Study, settings: Settings) -> "StudyReply":
        tasks = study.batches[-1].tasks if study.batches else []
        return cls(
            id=study.id,
            join_url=f"{settings.base_url}/join/{study.join_key}",
            completion_code=study.design.completion_code,
            tasks=[
                TaskLink(id=task.id, url=f"{settings.base_url}/tasks/{task.id}") for task in tasks
            ],
            batches=results.batch_progress(study),
        )


class Closing(BaseModel):
    retrain: bool = True


class Review(BaseModel):
    confirm: bool = False  # let the work count, though MTurk has not listed it
    exclude_worker: bool | None = None


class Payment(BaseModel):
    rejection: Text | None = None  # the reason that the worker reads; none approves


class Publishing(BaseModel):
    agreed_cost: Decimal | None = None  # needed outside the sandbox


def _add_batch(
    services: ServicesDep, study_id: int, texts: list[materials.Sentences]
) -> StudyReply:
    with services.database.begin() as session:
        batches.add_batch(session, study := batches.find_study(session, study_id), texts)
        return StudyReply.of(study, services.settings)


@router.post("", status_code=201)
def create_study(body: NewStudy, services: ServicesDep) -> StudyReply:
    design = Design.model_validate(body.model_dump(exclude={"texts"}))
    with services.database.begin() as session:
        study = batches.create_study(session, design, services.feature_signature)
        if body.texts is not None:
            batches.add_batch(session, study, [materials.sentences_of(text) for text in body.texts])
        return StudyReply.of(study, services.settings)


@router.get("/{study_id}")
def get_study(study_id: RowId, services: ServicesDep) -> StudyReply:
    with services.database.begin() as session:
        return StudyReply.of(batches.find_study(session, study_id), services.settings)


@router.post("/{study_id}/batches", status_code=201)
def add_batch(study_id: RowId, body: Texts, services: ServicesDep) -> StudyReply:
    return _add_batch(services, study_id, [materials.sentences_of(text) for text in body.texts])


@router.post("/{study_id}/batches/upload", status_code=201)
def upload_batch(
    study_id: RowId,
    name: Annotated[Line, Query()],
    file: Upload,
    services: ServicesDep,
    least_votes: Annotated[int, Query(ge=1)] = 2,
) -> StudyReply:
    """The body is a text, CSV, TSV, JSON Lines or CWI 2018 file."""
    return _add_batch(services, study_id, materials.read_file(name, file, least_votes))


@router.post("/{study_id}/close")
def close_batch(study_id: RowId, body: Closing, services: ServicesDep) -> dict[str, int | None]:
    return {"iteration": batches.close_batch(services, study_id, retrain=body.retrain)}


@router.post("/{study_id}/retrain", status_code=202)
def retrain(study_id: RowId, services: ServicesDep) -> dict[str, int]:
    with services.database.begin() as session:
        scope = batches.find_study(session, study_id).scope
    return {"iteration": iteration.start(services, "study", scope).id}


@router.patch("/submissions/{assignment_id}", status_code=204)
def review(assignment_id: RowId, body: Review, services: ServicesDep) -> None:
    with services.database.begin() as session:
        assignment = assignments.find_submission(session, assignment_id)
        if body.confirm:
            assignments.confirm(session, assignment)
        if body.exclude_worker is not None:
            assignments.set_excluded(session, assignment.worker, excluded=body.exclude_worker)


@router.get("/{study_id}/submissions.csv", response_class=Response)
def export_submissions(study_id: RowId, services: ServicesDep) -> Response:
    with services.database.begin() as session:
        rows = results.submissions_csv(session, batches.find_study(session, study_id))
    return download([rows], "text/csv", f"study-{study_id}-submissions.csv")


@router.get("/{study_id}/votes.tsv", response_class=Response)
def export_votes(study_id: RowId, services: ServicesDep) -> Response:
    with services.database.begin() as session:
        rows = results.votes_tsv(session, batches.find_study(session, study_id))
    return download([rows], "text/tab-separated-values", f"study-{study_id}-votes.tsv")


@router.post("/{study_id}/mturk/publish")
def publish(study_id: RowId, body: Publishing, services: ServicesDep) -> dict[str, int]:
    return {"published": MTurkStudy(services, study_id).publish(body.agreed_cost)}


@router.post("/{study_id}/mturk/sync")
def sync(study_id: RowId, services: ServicesDep) -> dict[str, int | list[str]]:
    confirmed, problems = MTurkStudy(services, study_id).sync()
    return {"confirmed": confirmed, "problems": problems}


@router.post("/{study_id}/mturk/expire")
def expire(study_id: RowId, services: ServicesDep) -> dict[str, int]:
    return {"expired": MTurkStudy(services, study_id).expire()}


@router.post("/{study_id}/mturk/pay/{assignment_id}", status_code=204)
def pay(study_id: RowId, assignment_id: RowId, body: Payment, services: ServicesDep) -> None:
    MTurkStudy(services, study_id).pay(assignment_id, body.rejection)
