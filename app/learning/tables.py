"""`scope` says whose ranker a row belongs to. It is empty for the one that writers share."""

from datetime import datetime

from sqlalchemy import JSON, ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from app.database import Base, utcnow

WRITERS = ""


class ShownList(Base):
    """One reply of `suggest`. Its sentence and span are enough to compute the features again."""

    __tablename__ = "shown_lists"
    __table_args__ = (Index(None, "seen", "created_at"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"), index=True)
    scope: Mapped[str] = mapped_column(default=WRITERS)
    sentence: Mapped[str]
    start: Mapped[int]
    end: Mapped[int]
    item: Mapped[str]  # a hash of the sentence and the span
    lemma: Mapped[str]
    pos: Mapped[str]
    grade: Mapped[int]
    model: Mapped[str]
    candidates: Mapped[list[str]] = mapped_column(JSON)  # in the order shown
    evidence: Mapped[bytes]  # see log.pack_evidence
    signature: Mapped[str]  # of the features in `evidence`
    seen: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=utcnow)


class Choice(Base):
    """What a writer did, in the order received. Never changed."""

    __tablename__ = "choices"
    __table_args__ = (UniqueConstraint("user_id", "id"), {"sqlite_autoincrement": True})

    number: Mapped[int] = mapped_column(primary_key=True)
    id: Mapped[str]
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id", ondelete="CASCADE"))
    list_id: Mapped[str] = mapped_column(
        ForeignKey("shown_lists.id", ondelete="CASCADE"), index=True
    )
    action: Mapped[str]
    text: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=utcnow)


class Vote(Base):
    """A writer's standing choice on an item: their last, unless they undid it."""

    __tablename__ = "votes"
    __table_args__ = (Index(None, "user_id", "lemma"),)

    user_id: Mapped[int] = mapped_column(
        ForeignKey("users.id", ondelete="CASCADE"), primary_key=True
    )
    scope: Mapped[str] = mapped_column(primary_key=True)
    item: Mapped[str] = mapped_column(primary_key=True)
    list_id: Mapped[str] = mapped_column(
        ForeignKey("shown_lists.id", ondelete="CASCADE"), index=True
    )
    number: Mapped[int]  # of the choice
    action: Mapped[str]
    lemma: Mapped[str]
    pos: Mapped[str]
    wording: Mapped[str | None]  # the replacement's lemma
    position: Mapped[int | None]  # in the list as shown, from 0
    counted: Mapped[bool] = mapped_column(default=True)  # False keeps it out of training


class RankerVersion(Base):
    __tablename__ = "rankers"
    __table_args__ = {"sqlite_autoincrement": True}  # noqa: RUF012

    id: Mapped[int] = mapped_column(primary_key=True)
    scope: Mapped[str] = mapped_column(default=WRITERS)
    live_for: Mapped[str | None] = mapped_column(unique=True)  # its scope, while it is served
    replaced_id: Mapped[int | None]  # what was live before it; None for the shipped ranker
    trees: Mapped[bytes | None] = mapped_column(deferred=True)
    from_empty: Mapped[bool]
    signature: Mapped[str]
    rejected: Mapped[bool] = mapped_column(default=False)
    must_forget: Mapped[bool] = mapped_column(default=False)  # some of its votes were withdrawn
    created_at: Mapped[datetime] = mapped_column(default=utcnow)


class LearnedWord(Base):
    __tablename__ = "learned_words"
    __table_args__ = (UniqueConstraint("lemma", "pos", "wording"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    lemma: Mapped[str]
    pos: Mapped[str]
    wording: Mapped[str]
    writers: Mapped[int]  # who typed it
    leads: Mapped[bool]
    removed: Mapped[bool] = mapped_column(default=False)  # by an admin, for good
