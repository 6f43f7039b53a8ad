"""Field types that several features' requests share."""

from datetime import datetime
from typing import Annotated

from fastapi import Path
from pydantic import AfterValidator, BaseModel, Field, WithJsonSchema

from ml.grades import HIGHEST_GRADE, LOWEST_GRADE


def storable(text: str) -> str:
    """PostgreSQL refuses NUL, and nothing stores half a surrogate pair. Offsets are kept."""
    return text.replace("\0", " ").encode("utf-8", "replace").decode()


Text = Annotated[str, AfterValidator(storable)]
Line = Annotated[str, Field(max_length=200), AfterValidator(storable)]
Grade = Annotated[int, Field(ge=LOWEST_GRADE, le=HIGHEST_GRADE)]
# JSON Schema's "date-time" needs a zone, and clients have always had these without one.
Moment = Annotated[
    datetime, WithJsonSchema({"type": "string", "description": "ISO 8601 in UTC, with no zone."})
]
RowId = Annotated[int, Path(ge=0, lt=2**31)]
RowKey = Annotated[str, Path(pattern=r"^[\w-]{1,64}$")]


class ErrorDetail(BaseModel):
    code: str
    message: str


class ErrorReply(BaseModel):
    error: ErrorDetail
