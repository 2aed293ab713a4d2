"""`bot run`: play in an arena as a registered bot."""

import asyncio
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from seabattle_bus.bots import bus_for
from seabattle_errors import InputError
from seabattle_protocol import names
from seabattle_protocol.messages import GameOver, Hello
from seabattle_runner.entrants import base_seed, brain_of, entrant_of
from seabattle_runner.processes.pool import open_pool
from seabattle_sdk.brains import Answer, Brain, derived_seed
from seabattle_sdk.client import Client
from seabattle_sdk.seat import Seat
from seabattle_tournaments.trimming import KeptLog, trimming

from ...options import (
    Bot,
    Capacity,
    Commands,
    GamesAtOnce,
    Sandboxed,
    Seed,
)
from ...output import plain, warn
from ...reports import OWN_FAULTS
from ...sandboxes import built
from ...settings import read_settings

app = Commands()


@app.command()
async def run(
    bot: Bot,
    url: Annotated[
        str | None, Option(envvar="SEABATTLE_BOT_URL", help="From `bot add`: amqp://…, http://… or https://…")
    ] = None,
    capacity: Capacity = None,
    games_at_once: GamesAtOnce = 1,
    version: Annotated[str | None, Option(help="Any text, kept with its games.")] = None,
    seed: Seed = None,
    challenges: Annotated[bool, Option("--challenges", help="Let people play it from the page.")] = False,
    journal: Annotated[
        Path | None, Option(metavar="FILE", help="Add all that it sends and is told, for `audit journal`.")
    ] = None,
    sandboxed: Sandboxed = False,
) -> None:
    """Play in an arena as a registered bot, until Ctrl-C."""
    if not url:
        raise InputError("give --url, or set SEABATTLE_BOT_URL, to the URL that `seabattle bot add` printed")
    entrant = entrant_of(bot, sandboxed=sandboxed)
    bus, home = bus_for(url), read_settings().folder
    seeds, account = partial(derived_seed, base_seed(seed)), names.account_of(bus.user) or ""
    version = version and plain(version)
    (entrant,) = await built([entrant])
    async with trimming(home), open_pool(warn) as pool:
        logs = partial(KeptLog, home, bot=account)
        brain = await brain_of(entrant, pool, seeds, logs, games_at_once, is_remote=True)

        def hello() -> Hello:
            return Hello(entrant.capacity(capacity, brain.games_at_once), version, challenges)

        with suppress(asyncio.CancelledError):
            await Client(bus, _Narrated(brain, account), hello, _say, journal).run()


def _say(line: str) -> None:
    print(plain(line), file=sys.stderr)


class _Narrated:
    """A brain that says when each game starts and ends."""

    def __init__(self, brain: Brain, account: str) -> None:
        self.keeps_lines = brain.keeps_lines
        self._brain = brain
        self._account = account
        self._playing: set[str] = set()

    @property
    def games_at_once(self) -> int:
        return self._brain.games_at_once

    def ask(self, seat: Seat) -> Answer:
        if seat.game not in self._playing:
            self._playing.add(seat.game)
            view, how = seat.view(), "goes on" if seat.state.boards[seat.number].placed else "starts"
            _say(f"{seat.game} {how}: {view.rules.name} against {view.opponent}")
        return self._brain.ask(seat)

    def finish(self, seat: Seat, ending: GameOver) -> None:
        self._playing.discard(seat.game)
        view, reason = seat.view(), seat.state.outcome.reason if seat.state.outcome else ""
        result = {True: "won", False: "lost", None: "nobody won"}[view.won]
        why = (
            f"; see `seabattle game log {seat.game} {self._account}`"
            if not view.won and reason in OWN_FAULTS
            else ""
        )
        _say(f"{seat.game} against {view.opponent} is over: {result} ({reason}){why}")
        self._brain.finish(seat, ending)
