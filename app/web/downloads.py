"""Replies that a browser saves as a file."""

import json
from collections.abc import Iterable, Mapping
from urllib.parse import quote

from fastapi.responses import StreamingResponse


def attachment(filename: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='')}"}


def download(chunks: Iterable[str | bytes], media_type: str, filename: str) -> StreamingResponse:
    return StreamingResponse(chunks, media_type=media_type, headers=attachment(filename))


def json_lines(records: Iterable[Mapping[str, object]], filename: str) -> StreamingResponse:
    lines = (json.dumps(record, default=str) + "\n" for record in records)
    return download(lines, "application/x-ndjson", filename)
