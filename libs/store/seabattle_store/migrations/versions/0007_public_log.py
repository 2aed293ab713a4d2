"""The public log, which a director fills, and the seeds that outlast workers' jobs."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

NAME = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    _add_public_log()
    _refuse_changes()
    _keep_seeds()


def _table(name: str, keys: dict[str, Any], **needed: Any) -> sa.Table:
    return op.create_table(
        name,
        *(sa.Column(key, kind, primary_key=True, autoincrement=False) for key, kind in keys.items()),
        *(sa.Column(column, kind, nullable=False) for column, kind in needed.items()),
    )


def _add_public_log() -> None:
    _table("public_leaves", {"number": sa.BigInteger()}, stream=NAME, body=sa.Text())
    op.create_index("public_leaves_by_stream", "public_leaves", ["stream"])
    _table("public_tiles", {"level": sa.SmallInteger(), "number": sa.BigInteger()}, hashes=sa.LargeBinary())
    _table("public_checkpoint", {"id": sa.Integer()}, size=sa.BigInteger(), key=NAME, note=sa.Text())
    _table("public_positions", {"type": NAME, "partition": sa.Integer()}, position=sa.BigInteger())


def _refuse_changes() -> None:
    if op.get_bind().dialect.name == "sqlite":
        for act in ("update", "delete"):
            op.execute(
                f"CREATE TRIGGER public_leaves_no_{act} BEFORE {act} ON public_leaves "
                "BEGIN SELECT RAISE(ABORT, 'the public log is append-only'); END"
            )
        return
    op.execute(
        "CREATE TRIGGER public_leaves_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON public_leaves "
        "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
    )


def _keep_seeds() -> None:
    seeds = _table("seeds", {"tournament": NAME}, seed=sa.Text())
    jobs = op.get_bind().execute(sa.text("SELECT tournament, run FROM jobs")).all()
    op.bulk_insert(
        seeds, [{"tournament": name, "seed": json.dumps(json.loads(run)["seed"])} for name, run in jobs]
    )
