from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.accounts import users
from app.accounts.identity import Admin
from app.accounts.rendering import render
from app.services import ServicesDep

router = APIRouter(include_in_schema=False)


@router.get("/login")
def login_page(request: Request, services: ServicesDep, next: str = "/") -> HTMLResponse:
    with services.database.begin() as session:
        has_admin = bool(users.admins(session))
    # Only a path of ours: "//host" and "/\host" lead to other sites.
    is_ours = next.startswith("/") and next[1:2] != "/" and next.replace("/", "a").isalnum()
    return render(request, "login.html", None, next=next if is_ours else "/", has_admin=has_admin)


@router.get("/setup")
def setup_page(request: Request, token: str = "") -> HTMLResponse:
    return render(request, "setup.html", None, token=token, shortest=users.SHORTEST_PASSWORD)


@router.get("/admin/users")
def users_page(request: Request, admin: Admin, services: ServicesDep) -> HTMLResponse:
    with services.database.begin() as session:
        return render(request, "admin/users.html", admin, people=users.people(session))
