import secrets
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.database import Base, utcnow
from app.learning.tables import WRITERS
from app.studies.design import Design


def _unguessable() -> str:
    return secrets.token_hex(16)


class Study(Base):
    __tablename__ = "studies"

    id: Mapped[int] = mapped_column(primary_key=True)
    settings: Mapped[dict[str, Any]] = mapped_column(JSON)  # a Design
    join_key: Mapped[str] = mapped_column(unique=True, default=_unguessable)
    secret: Mapped[str] = mapped_column(default=_unguessable)  # for pseudonyms and workers' keys
    created_at: Mapped[datetime] = mapped_column(default=utcnow)
    batches: Mapped[list["Batch"]] = relationship(back_populates="study", order_by="Batch.number")

    @property
    def design(self) -> Design:
        return Design.model_validate(self.settings)

    @property
    def scope(self) -> str:
        return f"study:{self.id}" if self.settings["own_ranker"] else WRITERS


class Batch(Base):
    __tablename__ = "batches"
    __table_args__ = (UniqueConstraint("study_id", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"))
    number: Mapped[int]
    ranker_id: Mapped[int | None] = mapped_column(ForeignKey("rankers.id"))  # None: the shipped one
    closed: Mapped[bool] = mapped_column(default=False)
    study: Mapped[Study] = relationship(back_populates="batches")
    tasks: Mapped[list["Task"]] = relationship(back_populates="batch", order_by="Task.number")


class Task(Base):
    __tablename__ = "tasks"

    id: Mapped[str] = mapped_column(primary_key=True, default=_unguessable)  # its link's secret
    batch_id: Mapped[int] = mapped_column(ForeignKey("batches.id"), index=True)
    number: Mapped[int]
    text: Mapped[str]
    spans: Mapped[list[tuple[int, int]] | None] = mapped_column(JSON)  # None: the model highlights
    hit_id: Mapped[str | None]
    batch: Mapped[Batch] = relationship(back_populates="tasks")
    assignments: Mapped[list["Assignment"]] = relationship(
        back_populates="task", order_by="Assignment.id"
    )


class Worker(Base):
    __tablename__ = "workers"
    __table_args__ = (UniqueConstraint("study_id", "platform_id"),)

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    study_id: Mapped[int] = mapped_column(ForeignKey("studies.id"))
    platform_id: Mapped[str]  # needed to pay them; never exported
    pseudonym: Mapped[str]
    country: Mapped[str] = mapped_column(default="")
    excluded: Mapped[bool] = mapped_column(default=False)


class Assignment(Base):
    """One worker's go at one task."""

    __tablename__ = "assignments"
    __table_args__ = (UniqueConstraint("task_id", "worker_id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    task_id: Mapped[str] = mapped_column(ForeignKey("tasks.id"))
    worker_id: Mapped[int] = mapped_column(ForeignKey("workers.user_id"), index=True)
    visit: Mapped[str]  # MTurk's assignmentId, Prolific's SESSION_ID, or the browser's random id
    key_hash: Mapped[str] = mapped_column(unique=True)
    text: Mapped[str]
    comment: Mapped[str] = mapped_column(default="")
    started_at: Mapped[datetime] = mapped_column(default=utcnow)
    held_until: Mapped[datetime]  # after which, unless it is submitted, its place is free
    submitted_at: Mapped[datetime | None]
    confirmed: Mapped[bool] = mapped_column(default=False)
    platform_status: Mapped[str] = mapped_column(default="")
    task: Mapped[Task] = relationship(back_populates="assignments")
    worker: Mapped[Worker] = relationship()

    @property
    def holds_place(self) -> bool:
        return bool(self.submitted_at) or self.held_until > utcnow()


class AssignmentList(Base):
    __tablename__ = "assignment_lists"

    list_id: Mapped[str] = mapped_column(
        ForeignKey("shown_lists.id", ondelete="CASCADE"), primary_key=True
    )
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), index=True)
