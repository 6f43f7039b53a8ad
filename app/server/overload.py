"""Bounds the requests in progress, which would otherwise queue without end for a thread."""

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from app.errors import Unavailable
from app.server.error_replies import refuse


class RequestLimit:
    def __init__(self, app: ASGIApp, limit: int) -> None:
        self._app = app
        self._limit = limit
        self._open = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A busy process is alive, and restarting it would only add to the load.
        if scope["type"] != "http" or scope["path"] == "/healthz":
            await self._app(scope, receive, send)
        elif self._open >= self._limit:
            busy = Unavailable("Plainer has too many requests. Try again soon.", retry_after=2)
            await refuse(Request(scope), busy)(scope, receive, send)
        else:
            self._open += 1
            try:
                await self._app(scope, receive, send)
            finally:
                self._open -= 1
