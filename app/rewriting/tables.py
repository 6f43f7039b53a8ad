from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from app.database import Base


class LongRewrite(Base):
    """The text of a rewrite job. Deleting the row cancels the job."""

    __tablename__ = "long_rewrites"

    id: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    job_id: Mapped[int] = mapped_column(ForeignKey("jobs.id", ondelete="CASCADE"), unique=True)
    request: Mapped[dict[str, Any]] = mapped_column(JSON, deferred=True)  # a RewriteRequest
    total: Mapped[int | None]  # sentences, once the worker has counted them


class RewrittenSentence(Base):
    """Stored one by one, so that the page can show them early and a killed job can resume."""

    __tablename__ = "rewritten_sentences"

    rewrite_id: Mapped[str] = mapped_column(
        ForeignKey("long_rewrites.id", ondelete="CASCADE"), primary_key=True
    )
    position: Mapped[int] = mapped_column(primary_key=True)
    result: Mapped[dict[str, Any]] = mapped_column(JSON)  # a SentenceRewrite, in the caller's units
