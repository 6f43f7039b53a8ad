"""Rendering a page for whoever is looking at it."""

from fastapi import Request
from fastapi.responses import HTMLResponse

from app.accounts import credentials, users
from app.accounts.identity import SESSION_COOKIE
from app.accounts.tables import User
from app.web.templates import ENVIRONMENT


def render(
    request: Request, template: str, user: User | None, /, **context: object
) -> HTMLResponse:
    secret = request.cookies.get(SESSION_COOKIE)
    shared = {
        "user": user,
        "logged_in": bool(user and user.name != users.LOCAL_WRITER),
        "csrf": credentials.csrf_token(secret) if secret and user else "",
        "path": request.url.path,
    }
    page = ENVIRONMENT.get_template(template).render(**shared, **context)
    return HTMLResponse(page)
