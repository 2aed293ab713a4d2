import pytest

from seabattle_store import leases, migrate
from seabattle_store.database import Sqlite
from seabattle_store.postgres import Postgres


@pytest.fixture(params=["sqlite", "postgres"])
async def database(request, tmp_path):
    if request.param == "sqlite":
        opened = Sqlite(tmp_path / "arena.db")
    else:
        opened = Postgres(request.getfixturevalue("servers").fresh_database())
    await opened.write(migrate.upgrade)
    await opened.write(leases.add_partitions, [-1, 0, 1])
    yield opened
    await opened.close()
