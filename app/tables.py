"""Every feature's tables, for migrations and backups."""

from app.accounts import tables as accounts
from app.database import Base
from app.documents import tables as documents
from app.glossary import tables as glossary
from app.jobs import tables as jobs
from app.learning import tables as learning
from app.rewriting import tables as rewriting
from app.studies import tables as studies

__all__ = [
    "accounts",
    "documents",
    "glossary",
    "is_ours",
    "jobs",
    "learning",
    "metadata",
    "rewriting",
    "studies",
]

metadata = Base.metadata


def is_ours(name: str | None, kind: str, _: object) -> bool:
    """Huey makes and owns its tables, so Alembic leaves them alone."""
    return not (kind == "table" and name and name.startswith("huey_"))
