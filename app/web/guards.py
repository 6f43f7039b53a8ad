"""Middleware that bounds what comes in and marks what goes out."""

from anyio import move_on_after
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.errors import TooLarge, TooSlow, Unavailable
from app.web.body_parts import check_json

STALL_SECONDS = 30
_SMALL_BODY, _LARGEST_BODIES_AT_ONCE = 100_000, 3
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
    """Refuses a body while it is being read: when it is too long, stalls, or finds memory full."""

    def __init__(self, app: ASGIApp, limit: int) -> None:
        self._app = app
        self._limit = limit
        self._held = 0  # bytes, by all open requests

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        declared = headers.get("content-length", "")
        is_json = "json" in headers.get("content-type", "").lower()
        received, reading = 0, True
        json = bytearray()

        async def bounded_receive() -> Message:
            nonlocal received, reading
            if not reading:  # a streamed reply listens for the caller hanging up
                return await receive()
            self._check_size(int(declared) if declared.isdecimal() else 0)
            message = await _in_time(receive)
            size, reading = len(message.get("body", b"")), message.get("more_body", False)
            received += size
            self._held += size
            self._check_size(received)
            if received > _SMALL_BODY and self._held > _LARGEST_BODIES_AT_ONCE * self._limit:
                raise Unavailable("Plainer is reading other large files. Try again.", retry_after=2)
            if is_json:
                json.extend(message.get("body", b""))
                if not reading:
                    check_json(bytes(json))
                    json.clear()
            return message

        try:
            await self._app(scope, bounded_receive, send)
        finally:
            self._held -= received

    def _check_size(self, size: int) -> None:
        if size > self._limit:
            raise TooLarge(
                f"The request is over {self._limit:,} bytes. Send less, or raise "
                "PLAINER_MAX_UPLOAD_BYTES."
            )


async def _in_time(receive: Receive) -> Message:
    with move_on_after(STALL_SECONDS):
        return await receive()
    raise TooSlow(f"The request stalled for {STALL_SECONDS} seconds. Send it again.")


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
