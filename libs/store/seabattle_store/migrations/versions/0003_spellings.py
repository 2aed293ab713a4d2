"""Rulesets that play alike share one key, and each spelling of one is kept."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_NOT_A_PRESET = sa.text("SELECT 1 FROM games WHERE rules LIKE '%:%' OR rules LIKE '%#%' LIMIT 1")


def upgrade() -> None:
    op.create_table(
        "spellings",
        sa.Column("spelling", NAME, primary_key=True),
        sa.Column("rules", NAME, nullable=False),
        sa.Column("first_at", sa.BigInteger(), nullable=False),
    )
    connection = op.get_bind()
    if connection.dialect.name == "postgresql":
        op.execute("LOCK TABLE checkpoints")  # Or a running projector could add rows after we have looked.
    # A plain preset's key stays as it is. With any other, these are made again from the log.
    if connection.scalar(_NOT_A_PRESET):
        op.execute("DELETE FROM checkpoints WHERE projection IN ('games', 'records')")
        for table in ("games", "records", "meetings"):
            op.execute(f"DELETE FROM {table}")
