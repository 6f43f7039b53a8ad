from typing import Literal

from pydantic import BaseModel, Field

from app.web.schemas import Grade
from app.writing.schemas import FormattedRequest
from ml.grades import DEFAULT_GRADE
from ml.results import SentenceRewrite

JobStatus = Literal["queued", "running", "done", "failed"]
_MOST_KEPT = 10_000


class Stretch(BaseModel):
    start: int
    end: int


class RewriteRequest(FormattedRequest):
    grade: Grade = DEFAULT_GRADE
    within: Stretch | None = Field(None, description="Only the sentences that overlap this.")
    keep: list[Stretch] = Field([], max_length=_MOST_KEPT, description="Must come back verbatim.")


class JobReply(BaseModel):
    id: str
    status: JobStatus
    reason: str
    done: int
    total: int | None = Field(description="Sentences; null until the worker has counted them.")
    sentences: list[SentenceRewrite]
    text: str | None = Field(description="The whole text as rewritten, once the job is done.")
