"""Errors that a caller can act on. Each message names the cause and the remedy."""


class PlainerError(Exception):
    """Base class; `code` is the machine-readable name that the API sends."""

    code = "error"


class InvalidInput(PlainerError, ValueError):
    code = "invalid_input"


class InvalidSpan(InvalidInput):
    code = "invalid_span"


class ModelUnavailable(PlainerError):
    code = "model_unavailable"
