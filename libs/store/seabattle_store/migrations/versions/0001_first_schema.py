"""The log, leases, accounts and projections."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
INT, BIG, SMALL, TEXT, BOOL = sa.Integer(), sa.BigInteger(), sa.SmallInteger(), sa.Text(), sa.Boolean()


def _table(name: str, key: dict[str, Any], needed: dict[str, Any], **optional: Any) -> None:
    op.create_table(
        name,
        *(sa.Column(column, kind, primary_key=True, autoincrement=False) for column, kind in key.items()),
        *(sa.Column(column, kind, nullable=False) for column, kind in needed.items()),
        *(sa.Column(column, kind) for column, kind in optional.items()),
    )


def _partial_index(name: str, table: str, columns: list[str], where: str) -> None:
    op.create_index(name, table, columns, postgresql_where=sa.text(where), sqlite_where=sa.text(where))


def upgrade() -> None:
    _log()
    _table("leases", {"name": NAME}, {"holder": NAME, "since": BIG, "renewed": BIG})
    op.create_table(
        "requests",
        sa.Column("id", INT, primary_key=True),
        sa.Column("partition", INT, nullable=False),
        sa.Column("tournament", NAME, nullable=False),
        sa.Column("body", TEXT, nullable=False),
        sqlite_autoincrement=True,
    )
    _table("hellos", {"account": NAME}, {"capacity": INT}, version=TEXT)
    _table("accounts", {"name": NAME}, {"password_hash": TEXT, "cut_off": BOOL}, title=TEXT)
    _table("keys", {"key": NAME}, {"used_at": BIG})
    _projections()


def _log() -> None:
    entry = {"stream": NAME, "seq": INT, "type": NAME, "version": SMALL, "body": TEXT}
    _table("events", {"partition": INT, "position": BIG}, entry)
    op.create_index("events_by_stream", "events", ["stream", "seq"], unique=True)
    milestone = "type IN ('game_started', 'game_finished')"
    _partial_index("events_milestones", "events", ["partition", "position"], milestone)
    _table("partitions", {"partition": INT}, {"position": BIG, "epoch": BIG, "expires": BIG}, holder=NAME)
    _table("streams", {"id": NAME}, {"partition": INT, "open": BOOL}, account0=NAME, account1=NAME)
    _partial_index("streams_open", "streams", ["partition"], "open")
    refusal = "'the event log is append-only'"
    if op.get_bind().dialect.name == "sqlite":
        for act in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER events_no_{act} BEFORE {act} ON events "
                f"BEGIN SELECT RAISE(ABORT, {refusal}); END"
            )
        return
    op.execute(
        "CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql "
        f"AS $$ BEGIN RAISE {refusal}; END $$"
    )
    op.execute(
        "CREATE TRIGGER events_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events "
        "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
    )


def _projections() -> None:
    _table("checkpoints", {"partition": INT}, {"position": BIG})
    start = {"tournament": NAME, "rules": NAME, "player0": NAME, "player1": NAME, "started_at": BIG}
    _table("games", {"id": NAME}, start, finished_at=BIG, winner=SMALL, loser=NAME, reason=NAME, moves=INT)
    op.create_index("games_by_start", "games", ["started_at", "id"])
    for column in ("tournament", "rules", "player0", "player1", "loser", "reason"):
        op.create_index(f"games_by_{column}", "games", [column, "started_at", "id"])
    _table("tournaments", {"id": NAME}, {"started_at": BIG, "status": NAME, "summary": TEXT, "report": TEXT})
    op.create_index("tournaments_by_start", "tournaments", ["started_at", "id"])
    score = {"wins": BIG, "losses": BIG, "draws": BIG}
    _table("records", {"bot": NAME, "rules": NAME}, score | {"habits": TEXT})
    _table("meetings", {"rules": NAME, "bot": NAME, "rival": NAME}, score)
