"""Contests. What an arena has stored becomes the contest `main`, with one assignment of that name."""

import json
import time
from hashlib import sha256
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
PARTITION = -3_000_000


def upgrade() -> None:
    _create_tables()
    op.add_column("accounts", sa.Column("contest", NAME, nullable=False, server_default="main"))
    for column in ("login", "given_name", "family_name", "canvas_id"):
        op.add_column("accounts", sa.Column(column, sa.Text()))
    for table in ("versions", "choices"):
        op.add_column(table, sa.Column("assignment", NAME, nullable=False, server_default="main"))
    op.execute(
        "INSERT INTO sign_ups SELECT 'main', sign_up_code, coalesce(sign_up_places, 0) FROM contest "
        "WHERE sign_up_code IS NOT NULL"
    )
    if events := _events_of_main():
        _write(events)
    op.drop_column("accounts", "extension")
    op.drop_table("contest")
    op.drop_table("past_deadlines")


def _create_tables() -> None:
    def key(name: str, kind: Any = NAME) -> sa.Column[Any]:
        return sa.Column(name, kind, primary_key=True, autoincrement=False)

    def needed(name: str, kind: Any = NAME) -> sa.Column[Any]:
        return sa.Column(name, kind, nullable=False)

    op.create_table("contests", key("name"), needed("hash"), needed("signed", sa.Boolean()))
    op.create_table("sign_ups", key("contest"), needed("code"), needed("places", sa.Integer()))
    op.create_table(
        "reasons",
        key("contest"),
        key("seq", sa.Integer()),
        sa.Column("account", NAME),
        needed("reason", sa.Text()),
    )
    op.create_table("uploads", key("id"), needed("account"), needed("at", sa.BigInteger()))
    op.create_table(
        "previews",
        *map(key, ("account", "version", "key")),
        *(needed(name, sa.Integer()) for name in ("wins", "games")),
    )


def _events_of_main() -> list[dict[str, Any]]:
    """An empty arena gets none, so that a backup can be restored into it."""
    database = op.get_bind()
    deadline, closed_at, zone = database.execute(
        sa.text("SELECT deadline, closed_at, zone FROM contest")
    ).first() or (None, None, None)
    people = database.execute(
        sa.text("SELECT name, extension FROM accounts WHERE kind IN ('registered', 'removed') ORDER BY name")
    ).all()
    if not (people or deadline or closed_at):
        return []
    main = {"assignment": "main"}
    events: list[dict[str, Any]] = [
        {"type": "contest_described", "zone": zone},
        {"type": "assignment_set", "plan": {"name": "main", "deadline": deadline}},
        {"type": "accounts_changed", "added": [name for name, _ in people]},
    ]
    if closed_at and (deadline is None or closed_at < deadline):
        events.append({"type": "hand_ins_closed", "since": closed_at} | main)
    extended = ((name, until) for name, until in people if until is not None)
    return events + [
        {"type": "deadline_extended", "account": name, "until": at} | main for name, at in extended
    ]


def _write(events: list[dict[str, Any]]) -> None:
    def canonical(event: dict[str, Any]) -> str:
        return json.dumps(event, sort_keys=True, separators=(",", ":"), ensure_ascii=False)

    database, last = op.get_bind(), ""
    at = max(int(time.time() * 1000), *(event.get("since", 0) for event in events))
    for seq, event in enumerate(events, 1):
        stamped = event | {"contest": "main", "seq": seq, "at": at}
        last = sha256((last + canonical(stamped)).encode()).hexdigest()
        database.execute(
            sa.text(
                "INSERT INTO events (partition, position, stream, seq, type, version, body) "
                f"VALUES ({PARTITION}, {seq}, 'contest.main', {seq}, :type, 1, :body)"
            ),
            {"type": event["type"], "body": canonical(stamped | {"hash": last})},
        )
    columns = "partition, position, epoch, expires"
    op.execute(f"INSERT INTO partitions ({columns}) VALUES ({PARTITION}, {len(events)}, 0, 0)")
    op.execute(f"INSERT INTO contests VALUES ('main', '{last}', false)")
