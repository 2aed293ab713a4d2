"""Ladders, and what an organiser sets for a contest."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    _project_again()  # First, since a projector locks its checkpoint before it writes to `tournaments`.
    _add_ladders()
    _add_contest()


def _project_again() -> None:
    """Records gain their timeouts, and reports their rounds, so both are made again from the log."""
    if op.get_bind().dialect.name == "postgresql":
        op.execute("LOCK TABLE checkpoints")  # Or a running projector could add to what we have emptied.
    op.execute("DELETE FROM checkpoints WHERE projection IN ('records', 'tournaments')")
    for table in ("records", "meetings"):
        op.execute(f"DELETE FROM {table}")


def _add_ladders() -> None:
    op.create_table(
        "ladders",
        sa.Column("name", NAME, primary_key=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("ratings", sa.Text(), nullable=False),
    )
    op.create_table(
        "ladder_meetings",
        sa.Column("ladder", NAME, primary_key=True),
        *(
            sa.Column(name, sa.Integer(), primary_key=True, autoincrement=False)
            for name in ("entry", "rival")
        ),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("wins", "losses", "draws")),
    )
    op.add_column("tournaments", sa.Column("ladder", NAME, nullable=False, server_default=""))
    op.create_index("tournaments_by_ladder", "tournaments", ["ladder", "started_at", "id"])


def _add_contest() -> None:
    op.add_column("accounts", sa.Column("extension", sa.BigInteger()))
    op.add_column("seats", sa.Column("owner", NAME))
    op.add_column("versions", sa.Column("fingerprint", NAME))
    op.create_table(
        "contest",
        sa.Column("id", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("deadline", sa.BigInteger()),
        sa.Column("closed_at", sa.BigInteger()),
        sa.Column("sign_up_code", NAME),
        sa.Column("sign_up_places", sa.Integer()),
    )
    op.create_table(
        "trials",
        sa.Column("id", NAME, primary_key=True),
        sa.Column("account", NAME, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("rival", NAME, nullable=False),
        sa.Column("rules", sa.Text(), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
    )
    op.create_index("trials_by_account", "trials", ["account", "at"])
    op.create_table(
        "choices",
        sa.Column("account", NAME, primary_key=True),
        sa.Column("rank", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("version", NAME, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("by_organiser", sa.Boolean(), nullable=False),
    )
    # When an author went back to a version was not kept, so the time of its hand-in stands for that.
    op.execute("INSERT INTO choices SELECT account, rank, version, at, false FROM versions")
