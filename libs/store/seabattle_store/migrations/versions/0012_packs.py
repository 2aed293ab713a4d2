"""Packs, which may take the place of a finished stream's rows; and smaller leaves and indexes of games."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_REFUSAL = "'the event log is append-only'"
_IS_OPEN = "SELECT 1 FROM streams WHERE id = new.stream AND open"


def upgrade() -> None:
    _add_packs()
    if op.get_bind().dialect.name == "sqlite":
        _guard_sqlite()
    else:
        _guard_postgres()
    op.add_column("public_leaves", sa.Column("receipt", sa.LargeBinary()))
    for column in ("tournament", "rules", "player0", "player1", "loser", "reason"):
        op.drop_index(f"games_by_{column}")
        op.create_index(f"games_by_{column}", "games", [column, "started_at"])


def _add_packs() -> None:
    op.create_table(
        "packs",
        sa.Column("stream", NAME, primary_key=True),
        sa.Column("first_seq", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("last_seq", sa.Integer(), nullable=False),
        sa.Column("partition", sa.Integer(), nullable=False),
        sa.Column("first_position", sa.BigInteger(), nullable=False),
        sa.Column("last_position", sa.BigInteger(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    for end in ("first", "last"):
        op.create_index(f"packs_by_{end}", "packs", ["partition", f"{end}_position"])
    op.create_table(
        "packed_hours",
        sa.Column("hour", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("games", sa.BigInteger(), nullable=False),
        sa.Column("bytes", sa.BigInteger(), nullable=False),
    )


def _packed_upto(row: str) -> str:
    """Give SQL for the last packed seq of a row's stream. A stream is packed from its start."""
    last = f"SELECT last_seq FROM packs WHERE packs.stream = {row}.stream ORDER BY first_seq DESC LIMIT 1"
    return f"coalesce(({last}), 0)"


def _guard_sqlite() -> None:
    op.execute("DROP TRIGGER events_no_delete")
    for name, when in {
        "events_no_delete": f"DELETE ON events WHEN old.seq > {_packed_upto('old')}",
        "packs_no_update": "UPDATE ON packs",
        "packs_no_delete": "DELETE ON packs",
        # INSERT OR REPLACE would delete a pack, and fire no trigger for that.
        "packs_of_closed": f"INSERT ON packs WHEN EXISTS ({_IS_OPEN}) OR EXISTS "
        "(SELECT 1 FROM packs WHERE stream = new.stream AND first_seq = new.first_seq)",
    }.items():
        op.execute(f"CREATE TRIGGER {name} BEFORE {when} BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END")


def _guard_postgres() -> None:
    # Once for each statement and stream, since a trigger for each row would cost more than the deletion.
    unpacked = f"""
        SELECT 1 FROM (SELECT stream, max(seq) AS upto FROM gone GROUP BY stream) AS run
        WHERE upto > {_packed_upto("run")}
    """
    for function, query in {"refuse_unpacked": unpacked, "refuse_open": _IS_OPEN}.items():
        op.execute(
            f"CREATE FUNCTION {function}() RETURNS trigger LANGUAGE plpgsql "
            f"AS $$ BEGIN IF EXISTS ({query}) THEN RAISE {_REFUSAL}; END IF; RETURN new; END $$"
        )
    op.execute("DROP TRIGGER events_append_only ON events")
    for name, when, function in (
        ("events_append_only", "BEFORE UPDATE OR TRUNCATE ON events", "refuse_change"),
        ("events_only_packed", "AFTER DELETE ON events REFERENCING OLD TABLE AS gone", "refuse_unpacked"),
        ("packs_append_only", "BEFORE UPDATE OR DELETE OR TRUNCATE ON packs", "refuse_change"),
        ("packs_of_closed", "BEFORE INSERT ON packs FOR EACH ROW", "refuse_open"),
    ):
        op.execute(f"CREATE TRIGGER {name} {when} EXECUTE FUNCTION {function}()")
    # To shorten its file would lock the referees out, and plans made while it was empty would read it whole.
    op.execute("ALTER TABLE events SET (vacuum_truncate = false)")
