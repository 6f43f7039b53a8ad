from typing import Annotated, Literal

from pydantic import BaseModel, Field

from app.web.schemas import Grade, Text
from app.writing.offsets import Unit
from ml.grades import DEFAULT_GRADE
from ml.results import Edit, Highlight, Notice
from ml.text.readability import Readability

_Count = Annotated[int, Field(ge=0, lt=2**31)]


class TextRequest(BaseModel):
    text: Text
    offsets: Unit = "codepoints"


class FormattedRequest(TextRequest):
    format: Literal["text", "markdown"] = "text"

    @property
    def markdown(self) -> bool:
        return self.format == "markdown"


class AnalyzeRequest(FormattedRequest):
    grade: Grade = DEFAULT_GRADE
    protect_quotes: bool = True


class SpanRequest(TextRequest):
    start: int
    end: int


class SuggestRequest(SpanRequest):
    grade: Grade = DEFAULT_GRADE
    prefetch: bool = False


class Sentence(BaseModel):
    start: int
    end: int


class AnalyzeReply(BaseModel):
    highlights: list[Highlight]
    sentences: list[Sentence]
    readability: Readability
    warnings: list[Notice]


class Counts(BaseModel):
    words: _Count
    sentences: _Count
    syllables: _Count
    polysyllables: _Count


class ReadabilityReply(BaseModel):
    readability: Readability
    warnings: list[Notice]


class Candidate(BaseModel):
    text: str
    score: float
    sources: list[str]
    edit: Edit


class Explanation(BaseModel):
    text: str
    edit: Edit  # puts it after the term, in brackets


class SuggestReply(BaseModel):
    id: str
    model: str
    candidates: list[Candidate]
    explanation: Explanation | None
