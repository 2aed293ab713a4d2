"""Questions to a running arena, which the benchmarks and the tests share."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import asyncpg
from prometheus_client.parser import text_string_to_metric_families

from seabattle_readmodel.projector import Projector
from seabattle_store.postgres import Postgres


def metric(page: str, name: str) -> float:
    """From the text of `/metrics`, summed over all its labels."""
    families = text_string_to_metric_families(page)
    return sum(sample.value for family in families for sample in family.samples if sample.name == name)


def projection_lag(database_url: str) -> int:
    """From the database, since a query service's own gauge may be a moment old."""

    async def ask() -> int:
        database = Postgres(database_url)
        try:
            return await Projector(database).lag()
        finally:
            await database.close()

    return asyncio.run(ask())


@contextmanager
def without_packing(database_url: str) -> Iterator[None]:
    """Nothing turns the packer off, so its lock is held, and it waits there."""
    with asyncio.Runner() as runner:
        connection = runner.run(asyncpg.connect(database_url))
        runner.run(connection.execute("SELECT pg_advisory_lock(hashtext('seabattle packing'))"))
        try:
            yield
        finally:
            runner.run(connection.close())
