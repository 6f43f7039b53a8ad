"""A file sent as the whole body of a request. `BodyLimit` has bounded its size."""

from typing import Annotated

from fastapi import Depends, Request

from app.web.body_parts import check_lines


async def _body(request: Request) -> bytes:
    check_lines(content := await request.body())
    return content


Upload = Annotated[bytes, Depends(_body)]
