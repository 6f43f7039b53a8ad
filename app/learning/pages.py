from functools import partial

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from sqlalchemy import select

from app.accounts.identity import Admin, Caller
from app.accounts.rendering import render
from app.accounts.users import SHORTEST_PASSWORD
from app.database import utcnow
from app.learning import iteration, rankers, reports
from app.learning.tables import WRITERS, LearnedWord, RankerVersion
from app.services import ServicesDep

router = APIRouter(include_in_schema=False)
_JOBS_SHOWN = 10


@router.get("/account")
def account_page(request: Request, user: Caller, services: ServicesDep) -> HTMLResponse:
    with services.database.begin() as session:
        favourites = reports.favourites(session, user.id)
    return render(request, "account.html", user, favourites=favourites, shortest=SHORTEST_PASSWORD)


@router.get("/admin")
def console(request: Request, admin: Admin, services: ServicesDep) -> HTMLResponse:
    settings = services.settings
    versions = select(RankerVersion).filter_by(scope=WRITERS).order_by(RankerVersion.id.desc())
    words = select(LearnedWord).filter_by(removed=False).order_by(LearnedWord.writers.desc())
    with services.database.begin() as session:
        return render(
            request,
            "admin/learning.html",
            admin,
            live=rankers.serving(session, services.feature_signature).name,
            versions=session.scalars(versions).all(),
            can_run=partial(rankers.can_run, signature=services.feature_signature),
            jobs=session.scalars(iteration.history().limit(_JOBS_SHOWN)).all(),
            next_run=settings.next_retrain(utcnow()),
            new_choices=iteration.choices_since_last_try(session),
            lists_needed=max(0, settings.retrain_min_lists - reports.lists_with_votes(session)),
            settings=settings,
            progress=reports.progress(session),
            activity=reports.activity(session),
            words=session.scalars(words).all(),
        )
