from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.accounts.identity import Caller
from app.accounts.rendering import render
from app.glossary import entries
from app.services import ServicesDep

router = APIRouter(include_in_schema=False)


@router.get("/glossary")
def glossary_page(request: Request, user: Caller, services: ServicesDep) -> HTMLResponse:
    with services.database.begin() as session:
        own, team = entries.stored(session, user.id), entries.stored(session, None)
    return render(request, "glossary.html", user, own=own, team=team, starter=entries.starter())
