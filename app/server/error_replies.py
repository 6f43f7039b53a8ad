"""Every error leaves as {"error": {"code", "message"}}, or as a page for a browser."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from starlette.exceptions import HTTPException

from app.accounts.rendering import render
from app.errors import Refusal, Unavailable
from app.logs import log_failure
from ml.errors import InvalidInput, PlainerError

_API_PREFIXES = ("/api/", "/v2/")
_REMEDIES = {404: "Check the address.", 405: "Check the method."}
logger = logging.getLogger(__name__)


def error_reply(
    request: Request, status: int, code: str, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    path = request.url.path
    if "text/html" in request.headers.get("accept", "") and not path.startswith(_API_PREFIXES):
        if status == HTTPStatus.UNAUTHORIZED:
            return RedirectResponse(f"/login?next={quote(path)}", HTTPStatus.SEE_OTHER)
        page = render(request, "error.html", None, title=HTTPStatus(status).phrase, message=message)
        page.status_code = status
        return page
    return JSONResponse({"error": {"code": code, "message": message}}, status, headers)


def refuse(request: Request, error: Exception) -> Response:
    status = 422 if isinstance(error, InvalidInput) else 503
    headers = {}
    if isinstance(error, Refusal):
        status = error.status
        if error.retry_after:
            headers["Retry-After"] = str(error.retry_after)
    if status == HTTPStatus.UNAUTHORIZED:
        headers["WWW-Authenticate"] = "Bearer"
    return error_reply(request, status, getattr(error, "code", "error"), str(error), headers)


def _invalid_request(request: Request, error: Exception) -> Response:
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    if first["type"] == "json_invalid" or isinstance(first.get("input"), bytes):
        message = "The body is not valid JSON. Send a JSON object, as application/json."
        return error_reply(request, 400, "invalid_json", message)
    field = ascii(".".join(map(str, first["loc"][1:] or first["loc"])))
    message = f"{field}: {first['msg']}. Correct it and send the request again."
    return error_reply(request, 422, InvalidInput.code, message)


def _http_error(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    if isinstance(error.__cause__, Refusal):  # FastAPI wraps what reading a body raises
        return refuse(request, error.__cause__)
    status = HTTPStatus(error.status_code)
    message = f"{str(error.detail).rstrip('.')}. {_REMEDIES.get(status, 'Check the request.')}"
    return error_reply(request, status, status.name.lower(), message, error.headers)


def _database_down(request: Request, error: Exception) -> Response:
    log_failure(logger, error)
    message = "The database is down, busy or out of disk space. Try again, then tell an admin."
    return refuse(request, Unavailable(message, retry_after=5))


def _unexpected(request: Request, _: Exception) -> Response:
    message = "Plainer failed on this request. Its log says where; please tell an admin."
    return error_reply(request, 500, "internal_error", message)


def install_error_replies(app: FastAPI) -> None:
    app.add_exception_handler(PlainerError, refuse)
    app.add_exception_handler(RequestValidationError, _invalid_request)
    app.add_exception_handler(HTTPException, _http_error)
    app.add_exception_handler(OperationalError, _database_down)
    app.add_exception_handler(PoolTimeout, _database_down)
    app.add_exception_handler(Exception, _unexpected)
