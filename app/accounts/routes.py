"""Logging in and out, the first admin, and a user's own account."""

from datetime import timedelta

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel
from sqlalchemy.orm import Session

from app.accounts import credentials, throttle, users
from app.accounts.identity import SESSION_COOKIE, Caller, check_origin
from app.accounts.tables import User
from app.errors import Forbidden, LoginRequired
from app.services import Services, ServicesDep
from app.web.schemas import Line

router = APIRouter(prefix="/api/v1", tags=["accounts"])

_LOGIN_PERIOD = timedelta(minutes=10)
_TRIES_PER_NAME, _TRIES_PER_ADDRESS = 10, 200


class Login(BaseModel):
    name: Line
    password: Line


class Setup(Login):
    token: Line


class PasswordChange(BaseModel):
    current: Line
    password: Line


def _start_session(
    session: Session, user: User, request: Request, response: Response, services: Services
) -> None:
    response.set_cookie(
        SESSION_COOKIE,
        credentials.issue(session, "session", user.id),
        max_age=int(credentials.SESSION_LIFETIME.total_seconds()),
        httponly=True,
        samesite="lax",
        secure=(services.settings.public_url or str(request.url)).startswith("https:"),
    )


def _verify(services: Services, request: Request, name: str, password: str) -> User:
    address = request.client.host if request.client else ""
    limits = {
        f"login from {address}": _TRIES_PER_ADDRESS,
        f"login as {name.strip()}": _TRIES_PER_NAME,
    }
    for key, limit in limits.items():
        throttle.spend(
            services.database, key, limit=limit, period=_LOGIN_PERIOD, what="login attempts"
        )
    with services.database.begin() as session:
        user = users.check_password(session, name, password)
    if not user:
        raise LoginRequired("That name and password do not match. Try again, or ask an admin.")
    throttle.forgive(services.database, f"login as {user.name}")
    return user


@router.post("/login", status_code=204)
def log_in(body: Login, request: Request, response: Response, services: ServicesDep) -> None:
    check_origin(request, services.settings)
    user = _verify(services, request, body.name, body.password)
    with services.database.begin() as session:
        _start_session(session, user, request, response, services)


@router.post("/logout", status_code=204)
def log_out(_: Caller, request: Request, response: Response, services: ServicesDep) -> None:
    with services.database.begin() as session:
        credentials.spend(session, "session", request.cookies.get(SESSION_COOKIE, ""))
    response.delete_cookie(SESSION_COOKIE)


@router.post("/setup", status_code=204)
def create_first_admin(
    body: Setup, request: Request, response: Response, services: ServicesDep
) -> None:
    check_origin(request, services.settings)
    with services.database.begin() as session:
        if not credentials.spend(session, "setup", body.token) or users.admins(session):
            raise Forbidden(
                "This link is used up or wrong. Log in, or restart Plainer for a new one."
            )
        user = users.create(session, body.name, role="admin", password=body.password)
        _start_session(session, user, request, response, services)


@router.post("/me/password", status_code=204)
def change_password(
    body: PasswordChange, user: Caller, request: Request, response: Response, services: ServicesDep
) -> None:
    _verify(services, request, user.name, body.current)
    with services.database.begin() as session:
        users.set_password(session, users.find(session, user.id), body.password)
        _start_session(session, user, request, response, services)


@router.post("/me/token")
def replace_own_token(user: Caller, services: ServicesDep) -> dict[str, str]:
    """A new API token. It is shown once, and the old one stops working."""
    with services.database.begin() as session:
        return {"token": users.replace_token(session, user)}
