import secrets
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from sqlalchemy import select

from app.accounts.identity import Admin
from app.accounts.rendering import render
from app.errors import NotFound
from app.learning import iteration, reports
from app.services import ServicesDep
from app.studies import assignments, batches, platforms, quality, results
from app.studies.admin_routes import StudyReply
from app.studies.design import Design
from app.studies.mturk_study import cost_to_publish
from app.studies.tables import Study
from app.studies.task_routes import limit_rate
from app.web.guards import CONTENT_POLICY
from app.web.schemas import RowId, RowKey

router = APIRouter(include_in_schema=False)


@router.get("/join/{join_key}")
def join(join_key: RowKey, request: Request, services: ServicesDep) -> Response:
    query = dict(request.query_params)
    with services.database.begin() as session:
        if not (study := session.scalar(select(Study).filter_by(join_key=join_key))):
            raise NotFound("There is no such study. Check the link.")
        task = assignments.next_task(study, query.get(platforms.worker_parameter(study.design), ""))
    limit_rate(request, services, join_key)
    return RedirectResponse(f"/tasks/{task.id}?{urlencode(query)}")


@router.get("/tasks/{task_id}")
def task_page(task_id: RowKey, request: Request, services: ServicesDep) -> Response:
    with services.database.begin() as session:
        task = assignments.find_task(session, task_id)
        design, text = task.batch.study.design, quality.task_text(task)
    limit_rate(request, services, task_id)
    visitor = platforms.visitor(design, request.query_params, services.settings)
    # A plain link names nobody, so the page takes this id unless the browser remembers one.
    fresh_id = secrets.token_hex(12) if design.platform == "link" else ""
    page = render(
        request,
        "task.html",
        None,
        task=task,
        design=design,
        text=text,
        preview=not (visitor or fresh_id),
        fresh_id=fresh_id,
    )
    origins = " ".join(platforms.origins(design, services.settings)) or "'none'"
    forms = f"'self' {origins}" if design.platform == "mturk" else "'self'"
    page.headers["Content-Security-Policy"] = CONTENT_POLICY.format(forms=forms, frames=origins)
    return page


@router.get("/admin/studies")
def studies_page(request: Request, admin: Admin, services: ServicesDep) -> HTMLResponse:
    with services.database.begin() as session:
        studies = session.scalars(select(Study).order_by(Study.id.desc())).all()
        return render(
            request,
            "admin/studies.html",
            admin,
            studies=studies,
            defaults=Design(name="-", platform="link"),
        )


@router.get("/admin/studies/{study_id}")
def study_page(
    study_id: RowId, request: Request, admin: Admin, services: ServicesDep
) -> HTMLResponse:
    with services.database.begin() as session:
        study = batches.find_study(session, study_id)
        return render(
            request,
            "admin/study.html",
            admin,
            design=study.design,
            study=StudyReply.of(study, services.settings),
            cost=cost_to_publish(study),
            job=session.scalar(iteration.history(study.scope).limit(1)),
            participation=results.participation(session, study),
            submissions=results.submissions(session, study),
            marked_changes=results.marked_changes,
            progress=reports.progress(session, study.scope) if study.design.own_ranker else None,
        )
