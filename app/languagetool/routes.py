"""These routes ignore cookies and store nothing."""

import re
from importlib.metadata import version
from typing import Annotated, Any
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, Request
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from app.accounts import identity, users
from app.accounts.tables import User
from app.errors import LoginRequired
from app.languagetool import annotated
from app.languagetool.matches import find_matches
from app.services import Services, ServicesDep
from app.writing.adviser import Adviser
from app.writing.service import check_length
from ml.errors import InvalidInput

router = APIRouter(prefix="/v2", tags=["languagetool"])

_EXTENSION_ORIGIN = r"(chrome|moz|safari-web|ms-browser)-extension://[\w.-]+|app://obsidian\.md"
_LANGUAGES = {"en": "English"} | {
    f"en-{region}": f"English ({region})" for region in ("US", "GB", "AU", "CA", "NZ", "ZA")
}
_MOST_FIELDS = 1000
_PROTOCOL_DATE = "2026-01-01 00:00:00 +0000"  # some clients parse `buildDate`


class ExtensionCors:
    """CORS for browser extensions, on these routes alone."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._open = CORSMiddleware(
            app,
            allow_origin_regex=_EXTENSION_ORIGIN,
            allow_methods=["GET", "POST"],
            allow_headers=["*"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        chosen = self._open if scope.get("path", "").startswith(f"{router.prefix}/") else self._app
        await chosen(scope, receive, send)


async def _fields(request: Request, services: ServicesDep) -> dict[str, str]:
    """Read by hand, because FastAPI takes an empty `text` for a missing one."""
    if request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded"):
        # LibreOffice 7.4 sends UTF-8 unescaped, which Starlette would read as Latin-1.
        body = (await request.body()).decode(errors="replace")
        try:
            fields = parse_qsl(body, keep_blank_values=True, max_num_fields=_MOST_FIELDS)
        except ValueError as error:
            raise InvalidInput("The form has too many fields. Escape each & as %26.") from error
        return {**request.query_params, **dict(fields)}
    async with request.form(max_files=0, max_part_size=services.settings.max_upload_bytes) as form:
        return {**request.query_params, **{name: str(value) for name, value in form.items()}}


def _caller(request: Request, services: Services, api_key: str | None) -> User:
    if token := api_key or identity.bearer_token(request):
        return identity.token_owner(services, token)
    if not re.fullmatch(_EXTENSION_ORIGIN, request.headers.get("origin", "")):
        identity.check_origin(request, services.settings)
    if not identity.is_local(request, services.settings):
        raise LoginRequired("This server needs a login. Send a Plainer API token as `apiKey`.")
    with services.database.begin() as session:
        return users.built_in(session, users.LOCAL_WRITER, "writer")


@router.get("/languages")
def languages() -> list[dict[str, str]]:
    return [{"name": name, "code": "en", "longCode": code} for code, name in _LANGUAGES.items()]


@router.post("/check")
def check(
    request: Request, fields: Annotated[dict[str, str], Depends(_fields)], services: ServicesDep
) -> dict[str, Any]:
    """Form fields: `language`, one of `text` and `data`, and `apiKey` where a login is needed."""
    user = _caller(request, services, fields.get("apiKey"))
    asked = fields.get("language", "")
    if asked != "auto" and asked.lower().replace("_", "-").partition("-")[0] != "en":
        raise InvalidInput("Plainer checks English only. Send `language` as en-US, en-GB or auto.")
    given = annotated.Annotated.parse(fields.get("text"), fields.get("data"))
    check_length(services.settings, given.text)
    matches, incomplete = find_matches(
        Adviser.of(services, user), given, services.settings.languagetool_grade
    )
    code = asked if asked in _LANGUAGES else "en-US"
    language = {"name": _LANGUAGES[code], "code": code}
    return {
        "software": {
            "name": "Plainer",
            "version": version("plainer"),
            "buildDate": _PROTOCOL_DATE,
            "apiVersion": 1,
            "premium": False,
            "status": "",
        },
        "warnings": {"incompleteResults": incomplete},
        "language": {**language, "detectedLanguage": {**language, "confidence": 1.0}},
        "matches": matches,
    }
