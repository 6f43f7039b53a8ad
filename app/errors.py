"""Refusals, each with its HTTP status. A message names the cause and the remedy."""

from ml.errors import PlainerError


class Refusal(PlainerError):
    status = 400

    def __init__(self, message: str, *, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class LoginRequired(Refusal):
    status, code = 401, "login_required"


class Forbidden(Refusal):
    status, code = 403, "forbidden"


class NotFound(Refusal):
    status, code = 404, "not_found"


class TooSlow(Refusal):
    status, code = 408, "too_slow"


class Conflict(Refusal):
    status, code = 409, "conflict"


class TooLarge(Refusal):
    status, code = 413, "too_large"


class TooManyRequests(Refusal):
    status, code = 429, "too_many_requests"


class Unavailable(Refusal):
    status, code = 503, "unavailable"
