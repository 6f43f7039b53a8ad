"""An index by which old documents are found"""

from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_index(op.f("ix_documents_updated_at"), "documents", ["updated_at"])
