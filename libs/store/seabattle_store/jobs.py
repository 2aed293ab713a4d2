"""The workers and their jobs. Each bot that they host in a tournament is a job, taken by a lease.

A job may last for hours, and a queue would hand it on only when a connection closed. A lease also lapses for
a worker that is frozen, and keeps that one out when it wakes.
"""

import json
from collections.abc import Mapping
from secrets import token_hex
from typing import NamedTuple

from sqlalchemy import Connection, Executable, delete, exists, func, select, update

from . import leases
from .database import built_once, insert_into, notify, now, upsert
from .requests import may_go_on
from .tables import hosted_bots, jobs, seeds, workers


class HostedBot(NamedTuple):
    tournament: str
    bot: str
    version: str | None  # None for a built-in.
    language: str | None
    tries: int
    age_ms: int
    may_go_on: bool


def add(
    connection: Connection,
    tournament: str,
    run: bytes,
    bots: Mapping[str, tuple[str | None, str | None]],
    *,
    whole: bool,
    owners: Mapping[str, str] | None = None,
) -> None:
    """Add a job for each of a tournament's hosted bots.

    `bots` has each one's version and language, and `owners` the account of any that has another name.
    """
    job = insert_into(connection, jobs).values(tournament=tournament, run=run.decode(), whole=whole)
    if connection.scalar(job.on_conflict_do_nothing().returning(jobs.c.tournament)):
        rows = [
            {"bot": bot, "version": version, "language": language, "owner": (owners or {}).get(bot)}
            for bot, (version, language) in bots.items()
        ]
        same = {"tournament": tournament, "at": now(connection), "tries": 0}
        connection.execute(insert_into(connection, hosted_bots).values(same), rows)
        seed = {"tournament": tournament, "seed": json.dumps(json.loads(run)["seed"])}
        connection.execute(insert_into(connection, seeds).values(seed).on_conflict_do_nothing())
    notify(connection, "jobs")


def is_whole(connection: Connection, tournament: str) -> bool:
    """Say whether all its hosted bots are left to workers."""
    return bool(connection.scalar(select(jobs.c.whole).where(jobs.c.tournament == tournament)))


def hand_in_of(connection: Connection, tournament: str, bot: str) -> tuple[str, str]:
    """Give the account and the version that a hosted bot plays. The version is empty if none does."""
    query = select(hosted_bots.c.owner, hosted_bots.c.version).filter_by(tournament=tournament, bot=bot)
    owner, version = connection.execute(query).first() or (None, None)
    return owner or bot, version or ""


def run_of(connection: Connection, tournament: str) -> str | None:
    return connection.scalars(select(jobs.c.run).where(jobs.c.tournament == tournament)).first()


def seed_of(connection: Connection, tournament: str) -> str | None:
    """Give a tournament's seed. It is kept when the job has gone."""
    seed = connection.scalar(select(seeds.c.seed).where(seeds.c.tournament == tournament))
    return None if seed is None else str(json.loads(seed))


def shared_seed(connection: Connection, key: str) -> str:
    """Give the seed that several tournaments share under a key, which is drawn at the first call."""
    drawn = {"tournament": key, "seed": json.dumps(token_hex(16))}
    connection.execute(insert_into(connection, seeds).values(drawn).on_conflict_do_nothing())
    return seed_of(connection, key) or ""


@built_once
def _all_hosted(connection: Connection) -> Executable:
    named = (hosted_bots.c[name] for name in HostedBot._fields[:5])
    query = select(*named, now(connection) - hosted_bots.c.at, may_go_on(hosted_bots.c.tournament))
    return query.order_by(hosted_bots.c.tournament, hosted_bots.c.bot)


def all_hosted(connection: Connection) -> list[HostedBot]:
    return [HostedBot._make(row) for row in connection.execute(_all_hosted(connection))]


def count_try(connection: Connection, hosted: HostedBot) -> None:
    connection.execute(
        update(hosted_bots)
        .filter_by(tournament=hosted.tournament, bot=hosted.bot)
        .values(tries=hosted.tries + 1)
    )


def report_time(connection: Connection, hosted: HostedBot, used_ms: int) -> None:
    """Store the time that a bot has used. It never falls, though a new worker counts from 0."""
    query = update(hosted_bots).filter_by(tournament=hosted.tournament, bot=hosted.bot)
    connection.execute(query.where(func.coalesce(hosted_bots.c.used_ms, 0) < used_ms).values(used_ms=used_ms))


def time_used(connection: Connection) -> dict[tuple[str, str], int]:
    """Give the milliseconds that have been reported, by tournament and bot."""
    rows = connection.execute(select(hosted_bots).where(hosted_bots.c.used_ms.is_not(None)))
    return {(row.tournament, row.bot): row.used_ms for row in rows}


def remove(connection: Connection, hosted: HostedBot) -> None:
    """Remove a hosted bot. Its tournament's row goes with the last one."""
    connection.execute(delete(hosted_bots).filter_by(tournament=hosted.tournament, bot=hosted.bot))
    connection.execute(delete(jobs).where(~exists().where(hosted_bots.c.tournament == jobs.c.tournament)))


def introduce(connection: Connection, holder: str, reported: str) -> None:
    """Store what a worker says of itself. It counts while the worker's lease is alive."""
    connection.execute(delete(workers).where(workers.c.holder.not_in(leases.members(connection, "worker"))))
    upsert(connection, workers, [{"holder": holder, "kit": reported}])


def report_load(connection: Connection, holder: str, *, is_busy: bool) -> None:
    connection.execute(update(workers).filter_by(holder=holder).values(busy=is_busy))


def busy_workers(connection: Connection) -> set[str]:
    return set(connection.scalars(select(workers.c.holder).where(workers.c.busy)))


def capabilities(connection: Connection) -> dict[str, str | None]:
    """Give what each live worker has reported. It is None for one that is still trying its toolchains."""
    said = dict(connection.execute(select(workers.c.holder, workers.c.kit)).all())
    return {holder: said.get(holder) for holder in leases.members(connection, "worker")}
