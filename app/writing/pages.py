from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.accounts.identity import Caller
from app.accounts.rendering import render

router = APIRouter(include_in_schema=False)


@router.get("/")
def editor(request: Request, user: Caller) -> HTMLResponse:
    return render(request, "editor.html", user, document=None)
