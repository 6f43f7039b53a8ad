"""Logs as JSON lines. They never hold a writer's text."""

import json
import logging
import traceback
from datetime import UTC, datetime


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's own message may quote the text that caused it.
            entry["error"] = type(error).__name__
            frames = traceback.extract_tb(error.__traceback__)
            entry["trace"] = [f"{f.filename}:{f.lineno} {f.name}" for f in frames]
        return json.dumps(entry)


def configure_logs(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("app").setLevel(level.upper())


def log_failure(logger: logging.Logger, error: BaseException) -> None:
    logger.error("unexpected failure", exc_info=error)
