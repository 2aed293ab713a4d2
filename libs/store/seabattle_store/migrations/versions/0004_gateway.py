"""Connections through gateways, workers' jobs, people's challenges, and games that are not rated."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("hellos", sa.Column("challenges", sa.Boolean(), nullable=False, server_default=sa.false()))
    for table in ("games", "tournaments"):
        op.add_column(table, sa.Column("rated", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.create_table(
        "connections",
        sa.Column("account", NAME, primary_key=True),
        sa.Column("process", NAME, nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("open", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "jobs", sa.Column("tournament", NAME, primary_key=True), sa.Column("run", sa.Text(), nullable=False)
    )
    op.create_table(
        "challenges",
        sa.Column("id", NAME, primary_key=True),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("rules", NAME, nullable=False),
        sa.Column("rival", NAME),
        sa.Column("guest", NAME, nullable=False),
        sa.Column("friend", NAME),
        sa.Column("started", sa.Boolean(), nullable=False),
        sa.Column("rematch", NAME),
    )
    for column in ("at", "guest", "friend"):
        op.create_index(f"challenges_by_{column}", "challenges", [column])
