"""Who is calling: a bearer token, a login cookie, or the local writer on loopback."""

import secrets
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request

from app.accounts import credentials, users
from app.accounts.tables import User
from app.errors import Forbidden, LoginRequired
from app.services import Services, ServicesDep
from app.settings import Settings, is_loopback

SESSION_COOKIE = "plainer_session"
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_READ_ONLY = ("GET", "HEAD")


def check_origin(request: Request, settings: Settings) -> None:
    """A browser names the page that sent a request. It must be one of ours."""
    origin = request.headers.get("origin")
    host = request.headers.get("host", "")
    if origin and origin not in (f"http://{host}", f"https://{host}", settings.public_url):
        raise Forbidden("This request came from another site. Send an API token instead.")


def is_local(request: Request, settings: Settings) -> bool:
    proxied = any(header in request.headers for header in _PROXY_HEADERS)
    if (
        settings.login_required
        or proxied
        or not (request.client and is_loopback(request.client.host))
    ):
        return False
    # A hostile name that resolves to 127.0.0.1 (DNS rebinding) still shows in Host.
    try:
        named = urlsplit(f"//{request.headers.get('host', '')}").hostname or ""
    except ValueError:
        named = ""
    if not is_loopback(named):
        raise Forbidden(
            "This server was reached under another name. Use localhost, or set PLAINER_PUBLIC_URL."
        )
    return True


def bearer_token(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def token_owner(services: Services, token: str) -> User:
    admin_token = services.settings.admin_token
    with services.database.begin() as session:
        if admin_token and _same(token, admin_token.get_secret_value()):
            return users.built_in(session, users.TOKEN_ADMIN, "admin")
        if user := credentials.owner(session, "token", token):
            return user
    raise LoginRequired("That token is wrong or was withdrawn. Ask an admin for a new one.")


def _same(given: str, expected: str) -> bool:
    return secrets.compare_digest(credentials.digest(given), credentials.digest(expected))


def current_user(request: Request, services: ServicesDep) -> User:
    if (token := bearer_token(request)) is not None:
        return token_owner(services, token)
    check_origin(request, services.settings)
    with services.database.begin() as session:
        secret = request.cookies.get(SESSION_COOKIE)
        if secret and (user := credentials.owner(session, "session", secret)):
            sent = request.headers.get("x-csrf-token", "")
            if request.method not in _READ_ONLY and not _same(sent, credentials.csrf_token(secret)):
                raise Forbidden("This page is out of date (its CSRF token is wrong). Reload it.")
            return user
        if is_local(request, services.settings):
            return users.built_in(session, users.LOCAL_WRITER, "writer")
    raise LoginRequired("Log in, or send `Authorization: Bearer TOKEN`.")


Caller = Annotated[User, Depends(current_user)]


def current_admin(user: Caller) -> User:
    if user.name == users.LOCAL_WRITER:
        raise LoginRequired("This is for admins. Log in as one, or send an admin's token.")
    if user.role != "admin":
        raise Forbidden("This is for admins. Ask one, or log in as one.")
    return user


Admin = Annotated[User, Depends(current_admin)]


def check_may_monitor(request: Request, services: Services) -> None:
    """A scraper's own token needs no database, so metrics still come when that is down."""
    token, expected = bearer_token(request), services.settings.metrics_token
    if token is None and is_local(request, services.settings):
        return
    if not (token and expected and _same(token, expected.get_secret_value())):
        current_admin(current_user(request, services))
