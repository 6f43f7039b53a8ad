"""A file sent as the whole body of a request. `BodyLimit` has bounded its size."""

from typing import Annotated

from fastapi import Depends, Request


async def _body(request: Request) -> bytes:
    return await request.body()


Upload = Annotated[bytes, Depends(_body)]
