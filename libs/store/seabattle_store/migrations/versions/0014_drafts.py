"""Authors' drafts and their runs."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("bot_logs", sa.Column("moves", sa.LargeBinary()))
    op.add_column("accounts", sa.Column("challenges", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.add_column("challenges", sa.Column("version", NAME))
    op.add_column("challenges", sa.Column("address", NAME))
    op.create_table(
        "drafts",
        sa.Column("account", NAME, primary_key=True),
        sa.Column("revision", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "draft_files",
        sa.Column("account", NAME, primary_key=True),
        sa.Column("path", NAME, primary_key=True),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("person", NAME),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("is_text", sa.Boolean(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "earlier_drafts",
        sa.Column("account", NAME, primary_key=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "draft_runs",
        sa.Column("id", NAME, primary_key=True),
        sa.Column("account", NAME, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("rival", NAME, nullable=False),
        sa.Column("rules", sa.Text(), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.Column("status", NAME, nullable=False),
        sa.Column("log", sa.Text(), nullable=False),
        sa.Column("version", NAME, nullable=False),
        sa.Column("language", NAME),
        sa.Column("built_ins", sa.Boolean()),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("partition", sa.Integer(), nullable=False),
        sa.Column("start", sa.Text(), nullable=False),
    )
    op.create_index("draft_runs_by_account", "draft_runs", ["account", "at"])
    op.create_index("draft_runs_by_status", "draft_runs", ["status"])
    op.create_table(
        "draft_archives",
        sa.Column("account", NAME, primary_key=True),
        sa.Column("version", NAME, nullable=False),
        sa.Column("language", NAME),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
