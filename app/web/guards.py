"""Middleware that bounds what comes in and marks what goes out."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.errors import TooLarge

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    # Pasted HTML marks its emphasis in style attributes, which the page must be able to read.
    "style-src-attr 'unsafe-inline'; "
    "connect-src 'self'; base-uri 'none'; form-action {forms}; frame-ancestors {frames}"
)
_HEADERS = {
    "Content-Security-Policy": CONTENT_POLICY.format(forms="'self'", frames="'none'"),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class BodyLimit:
    """Refuses an oversized body by its declared length, or as soon as it runs over."""

    def __init__(self, app: ASGIApp, limit: int) -> None:
        self._app = app
        self._limit = limit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared = Headers(scope=scope).get("content-length", "") if scope["type"] == "http" else ""
        received = 0

        def check(size: int) -> None:
            if size > self._limit:
                raise TooLarge(
                    f"The request is over {self._limit:,} bytes. Send less, or raise "
                    "PLAINER_MAX_UPLOAD_BYTES."
                )

        async def bounded_receive() -> Message:
            nonlocal received
            check(int(declared) if declared.isdecimal() else 0)
            message = await receive()
            received += len(message.get("body", b""))
            check(received)
            return message

        await self._app(scope, bounded_receive, send)


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def marked_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                cache = "no-cache" if scope["path"].startswith("/static/") else "no-store"
                for name, value in {**_HEADERS, "Cache-Control": cache}.items():
                    headers.setdefault(name, value)
            await send(message)

        await self._app(scope, receive, marked_send)
