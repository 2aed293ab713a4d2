"""Removed accounts, sessions, past deadlines, and versions that wait for the arena or have been pruned."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("accounts", sa.Column("broker_hash", sa.Text()))
    op.add_column("contest", sa.Column("zone", NAME))
    op.add_column("versions", sa.Column("pruned", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("versions", sa.Column("retry_at", sa.BigInteger()))
    op.create_table(
        "sessions",
        sa.Column("id", NAME, primary_key=True),
        sa.Column("name", NAME, nullable=False),
        sa.Column("expires", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "past_deadlines",
        sa.Column("account", NAME, primary_key=True),
        sa.Column("at", sa.BigInteger(), primary_key=True, autoincrement=False),
    )
    # A worker's own failure used to reject a version for good.
    op.execute(
        "UPDATE versions SET status = 'waiting', log = '' WHERE status = 'rejected' AND log LIKE "
        "'%The worker failed, which is no fault of this version. Hand it in again, or tell the organiser.'"
    )
    _retire_names()


def _retire_names() -> None:
    """An account that was removed left no row, so its name and its games could be given to another."""
    database = op.get_bind()
    seated = " UNION ".join(
        f"SELECT {seat} FROM streams WHERE {seat} NOT LIKE '%.%'" for seat in ("account0", "account1")
    )
    played = set(database.scalars(sa.text(seated)))
    for table in database.scalars(sa.text("SELECT ratings FROM ladders")):
        played |= {one["account"] for one in json.loads(table)["versions"] if one["account"]}
    retire = sa.text("INSERT INTO accounts (name, kind, cut_off) VALUES (:name, 'erased', false)")
    for name in sorted(played - set(database.scalars(sa.text("SELECT name FROM accounts")))):
        database.execute(retire, {"name": name})
