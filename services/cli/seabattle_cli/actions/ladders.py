"""The `ladder` commands."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from seabattle_bus.address import ArenaAddress
from seabattle_client.api import ApiClient
from seabattle_formats.files import read_rules
from seabattle_formats.moments import parse_moment, unix_ms
from seabattle_store.partitions import DIRECTOR_PARTITION
from seabattle_tournaments.ladder_form import LadderForm, ladder_of
from seabattle_tournaments.ladders import Action, DirectLadders, Ladders, RemoteLadders

from ..arenas import authors_account, authors_address, gateway_address
from ..settings import read_settings
from ..views import ladders as view
from ..views.output import print_json
from ..wiring import open_arena

_CLOSING_SECONDS = 10


@asynccontextmanager
async def _at(address: ArenaAddress) -> AsyncIterator[Ladders]:
    async with aclosing(ApiClient(address)) as api:
        yield RemoteLadders(api)


@asynccontextmanager
async def _ladders(*, to_change: bool = False) -> AsyncIterator[Ladders]:
    """Embedded, only `serve all` stays to run a ladder, so changes go to that."""
    settings = read_settings()
    if settings.arena_url or (to_change and not settings.database_url):
        async with _at(gateway_address(settings)) as ladders:
            yield ladders
    else:
        async with open_arena(settings) as arena:
            yield DirectLadders(arena, DIRECTOR_PARTITION)


def _typed(name: str) -> str:
    return name.strip().lower()


async def create(name: str, rules: list[str], closes: str | None, *, as_json: bool, **settings: Any) -> None:
    now, rulesets = datetime.now(), [msgspec.to_builtins(read_rules(spec, Path())) for spec in rules]
    closes_at = None if closes is None else unix_ms(parse_moment(closes, now))
    form = LadderForm(_typed(name), rulesets, closes_at=closes_at, **settings)
    ladder_of(form, unix_ms(now))  # A mistake is told before any arena is looked for.
    async with _ladders(to_change=True) as ladders:
        report = await ladders.create(form)
    if as_json:
        print_json(report)
    else:
        view.show_heading(report)
        print(f"Hand-ins join it by themselves. To see the table: seabattle ladder status {report.name}")


async def status(name: str, *, as_json: bool) -> None:
    async with _ladders() as ladders:
        report = await ladders.report(_typed(name))
    (print_json if as_json else view.show_table)(report)


async def list_ladders(*, as_json: bool) -> None:
    async with _ladders() as ladders:
        listed = await ladders.all()
    (print_json if as_json else view.show_list)(listed)


async def apply(name: str, action: Action, *, as_json: bool) -> None:
    async with _ladders(to_change=True) as ladders:
        report = await ladders.apply(_typed(name), action)
        for _ in range(_CLOSING_SECONDS * 10):
            if report.status != "closing":
                break
            await asyncio.sleep(0.1)
            report = await ladders.report(report.name)
    (print_json if as_json else view.show_table if action == "close" else view.show_heading)(report)


async def set_playing(name: str, given: str | None, *, plays: bool, as_json: bool) -> None:
    account = authors_account(given)
    async with _at(authors_address(given)) as ladders:
        report = await ladders.set_playing(_typed(name), account, plays=plays)
    if as_json:
        print_json(report)
    elif plays:
        print(f"{account} plays on {report.name}.")
    else:
        print(f"{account} has left {report.name}. To come back: seabattle ladder join {report.name}")
