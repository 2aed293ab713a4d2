"""What each account is writing in the browser."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, case, delete, select

from .database import time_now, upsert
from .tables import draft_files, drafts, earlier_drafts

_C = draft_files.c


class Content(NamedTuple):
    data: bytes
    is_text: bool  # The editor may have it.


@dataclass
class DraftFile:
    """`text` is null for data, or for what is too large to edit. Such a file is kept as it is.

    It last changed at the draft's `revision`, and `by` is the account of who did that, or null for the staff.
    """

    path: str
    text: str | None
    size: int
    revision: int
    at: int
    by: str | None


def revision_of(connection: Connection, account: str) -> int:
    """Give the count of a draft's changes, which is 0 if there is no draft."""
    return connection.scalar(select(drafts.c.revision).filter_by(account=account)) or 0


def listed(connection: Connection, account: str) -> list[DraftFile]:
    columns = (_C.path, case((_C.is_text, _C.data)), _C.size, _C.revision, _C.at, _C.person)
    rows = connection.execute(select(*columns).where(_C.account == account).order_by(_C.path))
    return [DraftFile(path, None if data is None else data.decode(), *rest) for path, data, *rest in rows]


def contents(connection: Connection, account: str) -> tuple[int, dict[str, bytes]]:
    """Give a draft's revision with its files. It is one statement, so they belong together."""
    query = select(drafts.c.revision, _C.path, _C.data).outerjoin(draft_files, _C.account == drafts.c.account)
    rows = connection.execute(query.where(drafts.c.account == account).order_by(_C.path)).all()
    return rows[0].revision if rows else 0, {path: data for _, path, data in rows if path is not None}


def save(connection: Connection, account: str, changes: Mapping[str, Content | None], by: str | None) -> None:
    """Make a new revision, in which the files given as None are deleted. The account must be locked."""
    same = {"account": account, "revision": revision_of(connection, account) + 1}
    upsert(connection, drafts, [same])
    same |= {"at": time_now(connection), "person": by}
    if gone := [path for path, content in changes.items() if content is None]:
        connection.execute(delete(draft_files).where(_C.account == account, _C.path.in_(gone)))
    if kept := {path: content for path, content in changes.items() if content}:
        rows = [same | {"path": path, "size": len(one.data)} | one._asdict() for path, one in kept.items()]
        upsert(connection, draft_files, rows)


class Earlier(NamedTuple):
    """When a draft last had files replaced or deleted, and its revision before that."""

    at: int
    revision: int


def keep_as_earlier(connection: Connection, account: str, revision: int, files: Mapping[str, bytes]) -> None:
    row = {"account": account, "at": time_now(connection), "revision": revision}
    upsert(connection, earlier_drafts, [row | {"data": msgspec.msgpack.encode(files)}])


def earlier(connection: Connection, account: str) -> Earlier | None:
    query = select(earlier_drafts.c.at, earlier_drafts.c.revision).filter_by(account=account)
    return Earlier(*row) if (row := connection.execute(query).first()) else None


def earlier_files(connection: Connection, account: str) -> dict[str, bytes]:
    data = connection.scalars(select(earlier_drafts.c.data).filter_by(account=account)).one()
    return msgspec.msgpack.decode(data, type=dict[str, bytes])
