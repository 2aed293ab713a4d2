"""A run's own bots: their lease, their accounts and their clients."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager, suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from secrets import token_hex

from seabattle_accounts import hellos
from seabattle_bus.link import BusError
from seabattle_errors import CommandError
from seabattle_protocol import names
from seabattle_protocol.messages import Hello
from seabattle_runner.launcher import Launcher
from seabattle_sdk.brains import Brain
from seabattle_sdk.client import Client
from seabattle_service.tasks import background
from seabattle_store import leases
from seabattle_store.database import Database, StoreError

from .entrants import BUILT_INS, Entrant, brain_of
from .runs import Run, log_path
from .wiring import Arena

_RENEW_SECONDS = 0.2
_AT_ONCE = 8


async def brains_of(run: Run, launcher: Launcher, home: Path) -> dict[Entrant, Brain]:
    local, brains = [entrant for entrant in run.entrants if entrant.command], list[Brain]()
    for start in range(0, len(local), _AT_ONCE):
        async with asyncio.TaskGroup() as group:
            trials = [
                group.create_task(
                    brain_of(
                        bot, launcher, partial(run.seed_for, bot.name), partial(log_path, home, bot=bot.name)
                    )
                )
                for bot in local[start : start + _AT_ONCE]
            ]
        brains += [trial.result() for trial in trials]
    return dict(zip(local, brains, strict=True))


async def has_runner(database: Database, tournament: str) -> bool:
    """Watches the run's lease until it is renewed or has run out."""
    lease, last_ms = names.run_lease(tournament), 0
    while age := (await database.read(leases.ages, [lease])).get(lease):
        if age.renewed_ms_ago < last_ms or age.renewed_ms_ago > leases.LEASE_MS:
            return age.renewed_ms_ago < last_ms
        last_ms = age.renewed_ms_ago
        await asyncio.sleep(0.05)
    return False


@asynccontextmanager
async def holding_lease(database: Database, tournament: str) -> AsyncIterator[None]:
    lease, holder = names.run_lease(tournament), token_hex(8)

    async def renew() -> None:
        if not await database.write_autocommit(leases.renew, lease, holder):
            raise CommandError(f"another process has taken over the bots of {tournament}")

    async def keep() -> None:
        while True:
            await asyncio.sleep(_RENEW_SECONDS)
            with suppress(StoreError):
                await renew()

    await renew()
    try:
        async with background(keep()):
            yield
    finally:
        with suppress(StoreError, TimeoutError):
            async with asyncio.timeout(2):
                await database.write_autocommit(leases.drop, lease, holder)


@asynccontextmanager
async def run_clients(
    arena: Arena, run: Run, brains: dict[Entrant, Brain]
) -> AsyncIterator[Callable[[], bool]]:
    """Gives a function that says whether every bot has heard the end of its games."""
    clients, ours = [], f"seabattle {version('seabattle')}"
    async with arena.bus().connect() as link:
        for entrant, brain in brains.items():
            account = names.run_account(run.id, entrant.name)
            await link.declare_inbox(account)
            hello = Hello(entrant.capacity(run.capacity), ours if entrant.command in BUILT_INS else None)
            clients.append(Client(await arena.create_run_account(account), brain, hello))
    async with background(*(client.run(patient=True) for client in clients)):
        yield lambda: all(client.is_idle for client in clients)


async def delete_accounts(arena: Arena, tournament: str, bots: Collection[str]) -> None:
    """Delete the accounts of a run's bots, as far as the servers can be reached."""
    accounts = [names.run_account(tournament, bot) for bot in bots]
    with suppress(BusError, StoreError):
        await arena.database.write(hellos.forget, accounts)
        if not arena.embedded:
            async with arena.bus().connect() as link:
                for account in accounts:
                    await arena.management.delete_user(account)
                    await link.delete_inbox(account)
