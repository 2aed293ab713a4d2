"""The time that each hosted bot has used, and whether each worker's machine is busy."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("seats", sa.Column("used_ms", sa.BigInteger()))
    op.add_column("workers", sa.Column("busy", sa.Boolean()))
