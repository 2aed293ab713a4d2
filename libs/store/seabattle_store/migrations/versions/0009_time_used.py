"""Hosted bots' time and workers' load, and lists of games and tournaments that are made again."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("seats", sa.Column("used_ms", sa.BigInteger()))
    op.add_column("workers", sa.Column("busy", sa.Boolean()))
    # Made again from the log: cancelled tournaments lose their places, and built-ins their namesakes' games.
    op.execute("DELETE FROM checkpoints WHERE projection IN ('games', 'tournaments')")
