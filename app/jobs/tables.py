from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlalchemy.orm import Mapped, mapped_column

from app.database import Base, utcnow


class Job(Base):
    """The truth about a job. Huey carries only its id, and may lose or repeat that."""

    __tablename__ = "jobs"
    __table_args__ = {"sqlite_autoincrement": True}  # noqa: RUF012

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    scope: Mapped[str]
    trigger: Mapped[str]
    status: Mapped[str] = mapped_column(default="queued")
    # Set while queued or running. Being unique, it makes two triggers at once run one job.
    active_key: Mapped[str | None] = mapped_column(unique=True)
    slot: Mapped[datetime | None] = mapped_column(unique=True)  # the scheduled time that it serves
    attempt: Mapped[int] = mapped_column(default=0)  # the lease: only this attempt may finish it
    heartbeat: Mapped[datetime] = mapped_column(default=utcnow)
    progress: Mapped[float] = mapped_column(default=0.0)
    reason: Mapped[str] = mapped_column(default="")
    result: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
    created_at: Mapped[datetime] = mapped_column(default=utcnow)
