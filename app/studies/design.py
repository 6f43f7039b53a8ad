"""What a researcher decides about a study."""

import secrets
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from app.web.schemas import Grade, storable
from ml.grades import DEFAULT_GRADE

Prose = Annotated[str, Field(max_length=10_000), AfterValidator(storable)]
_Seconds = Annotated[int, Field(ge=30, le=31_536_000)]
_Country = Annotated[str, Field(pattern="^[A-Z]{2}$")]


def _listed(countries: object) -> object:
    return countries.upper().replace(",", " ").split() if isinstance(countries, str) else countries


class HitTerms(BaseModel):
    """The bounds are MTurk's, so that a bad value is refused before any call."""

    sandbox: bool = True
    reward: Decimal = Field(default=Decimal("0.50"), ge=0, le=1000, decimal_places=2)
    title: str = Field(default="Make a short text easier to read", min_length=1, max_length=128)
    description: str = Field(
        default="Replace hard words with simpler ones.", min_length=1, max_length=2000
    )
    keywords: str = Field(default="english, editing, simplify", max_length=1000)
    lifetime_seconds: _Seconds = 3 * 24 * 3600
    duration_seconds: _Seconds = 3600
    countries: Annotated[list[_Country], BeforeValidator(_listed), Field(max_length=30)] = []
    least_approval_percent: int = Field(default=0, ge=0, le=100)
    masters: bool = False


class Design(BaseModel):
    name: Annotated[str, Field(min_length=1, max_length=200), AfterValidator(storable)]
    platform: Literal["mturk", "prolific", "link"]
    workers_per_task: int = Field(default=10, ge=1, le=1000)
    own_ranker: bool = False
    shuffle: bool = False
    attention_check: bool = False
    least_edits: int = Field(default=3, ge=0, le=100)
    grade: Grade = DEFAULT_GRADE
    readers: Prose = "children, language learners and people who find reading hard"
    instructions: Prose = (
        "Replace hard words and phrases with simpler ones that fit the sentence and keep its "
        "meaning. If no suggestion fits, keep the word or type your own."
    )
    consent: Prose = ""
    completion_code: str = Field(default="", pattern=r"^[A-Za-z0-9-]{0,64}$")
    mturk: HitTerms = HitTerms()

    @model_validator(mode="after")
    def _give_prolific_a_code(self) -> Self:
        if self.platform == "prolific" and not self.completion_code:
            self.completion_code = secrets.token_hex(4).upper()
        return self
