"""Requests get outcomes, accounts get kinds, and each projection gets checkpoints of its own."""

import json
from contextlib import suppress

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_UNFINISHED = sa.text("""
    SELECT stream, body FROM streams JOIN events ON stream = id AND seq = 1
    WHERE open AND streams.partition < 0
    UNION ALL SELECT tournament, body FROM requests
""")
_ADD_ACCOUNT = sa.text("""
    INSERT INTO accounts (name, cut_off, kind, lease) VALUES (:name, false, 'run', :lease)
    ON CONFLICT DO NOTHING
""")


def upgrade() -> None:
    _checkpoints()
    _kinds()
    op.create_table(
        "outcomes",
        sa.Column("request", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
    )
    op.create_index("outcomes_by_age", "outcomes", ["at"])


def _checkpoints() -> None:
    """The three projections start from where they stood together."""
    connection = op.get_bind()
    if connection.dialect.name == "postgresql":
        op.execute("LOCK TABLE checkpoints")  # Or a running projector could move on after we have read.
    reached = connection.execute(sa.text("SELECT partition, position FROM checkpoints")).all()
    op.drop_table("checkpoints")
    checkpoints = op.create_table(
        "checkpoints",
        sa.Column("projection", NAME, primary_key=True),
        sa.Column("partition", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
    )
    rows = [
        {"projection": projection, "partition": partition, "position": position}
        for partition, position in reached
        for projection in (("games", "records") if partition >= 0 else ("tournaments",))
    ]
    op.bulk_insert(checkpoints, rows)


def _kinds() -> None:
    """A run's own bots had no rows. Those of unfinished tournaments need them, or their clocks would run."""
    with op.batch_alter_table("accounts") as accounts:
        accounts.alter_column("password_hash", existing_type=sa.Text(), nullable=True)
        accounts.add_column(sa.Column("kind", NAME, nullable=False, server_default="registered"))
        accounts.add_column(sa.Column("lease", NAME))
    connection = op.get_bind()
    for tournament, body in connection.execute(_UNFINISHED).all():
        lease, local = f"run.{tournament}", []
        with suppress(ValueError, LookupError, TypeError):  # Not every request is a start, or can be read.
            local = [player["name"] for player in json.loads(body)["players"] if player["local"]]
        for name in local:
            connection.execute(_ADD_ACCOUNT, {"name": f"{lease}.{name}", "lease": lease})
