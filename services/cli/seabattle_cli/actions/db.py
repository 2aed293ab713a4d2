"""`db upgrade`, `db rebuild` and `db gateway-url`."""

from functools import partial

from seabattle_accounts.passwords import gateway_url
from seabattle_errors import InputError
from seabattle_organiser import maintenance
from seabattle_service.retry import Retry
from seabattle_store import migrate

from ..settings import read_settings
from ..wiring import open_arena


async def upgrade(partitions: int | None, *, wait: bool) -> None:
    async with open_arena(checked=False, timeout=None) as arena:
        if arena.embedded:
            arena.warn(f"SEABATTLE_DATABASE_URL is not set, so this is the embedded arena in {arena.home}")
        attempt = partial(
            maintenance.upgrade, arena, None if arena.embedded else arena.management, partitions
        )
        await (Retry("waiting", 0.5).run(attempt) if wait else attempt())
    print(f"The database has schema {migrate.REVISION}.")


async def rebuild() -> None:
    async with open_arena(timeout=None) as arena:
        entries = await maintenance.rebuild(arena)
    print(f"The projections are made again from {entries:,} entries.")


def print_gateway_url() -> None:
    if not (url := read_settings().broker_url):
        raise InputError("set SEABATTLE_BROKER_URL to the administrator's URL, from which it is worked out")
    print(gateway_url(url.get_secret_value()))
