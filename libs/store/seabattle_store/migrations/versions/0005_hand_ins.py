"""Hand-ins with their files and logs, a job for each bot that a worker hosts, and what a roster says."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def _keys(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, NAME, primary_key=True) for name in names]


def upgrade() -> None:
    for column in ("roster_id", "full_name", "email"):
        op.add_column("accounts", sa.Column(column, sa.Text()))
    op.create_table("workers", *_keys("holder"), sa.Column("kit", sa.Text(), nullable=False))
    op.create_table(
        "versions",
        *_keys("account", "version"),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("filename", sa.Text(), nullable=False),
        sa.Column("files", sa.Integer(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("language", NAME),
        sa.Column("rules", sa.Text(), nullable=False),
        sa.Column("status", NAME, nullable=False),
        sa.Column("log", sa.Text(), nullable=False),
    )
    op.create_index("versions_by_status", "versions", ["status"])
    op.create_table(
        "archives", *_keys("account", "version"), sa.Column("data", sa.LargeBinary(), nullable=False)
    )
    op.create_table(
        "bot_logs",
        *_keys("account", "game"),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_index("bot_logs_by_age", "bot_logs", ["account", "at", "game", "size"])
    _split_jobs()


def _split_jobs() -> None:
    op.add_column("jobs", sa.Column("whole", sa.Boolean(), nullable=False, server_default=sa.true()))
    seats = op.create_table(
        "seats",
        *_keys("tournament", "bot"),
        sa.Column("version", NAME),
        sa.Column("language", NAME),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
    )
    jobs = op.get_bind().execute(sa.text("SELECT tournament, run FROM jobs")).all()
    op.bulk_insert(
        seats,
        [
            {"tournament": tournament, "bot": bot["name"], "at": 0, "tries": 0}
            for tournament, run in jobs
            for bot in json.loads(run)["entrants"]
        ],
    )
