"""`demo`: the built-in bots play a small tournament in each variant, slowly enough to watch."""

import asyncio
import os
import sys
import webbrowser
from functools import partial
from typing import Annotated

from typer import Option

import seabattle_bots
from seabattle_competition.commands import Start
from seabattle_competition.report import report_of
from seabattle_contest.accounts import accounts_in
from seabattle_engine import PRESETS, VARIANTS
from seabattle_protocol.messages import GameOver
from seabattle_protocol.names import BUILT_INS
from seabattle_runner.entrants import INLINE, Entrant, entrant_of
from seabattle_runner.processes.program import ONE_THREAD
from seabattle_sdk.brains import Answer, Brain, InlineBrain
from seabattle_sdk.seat import Seat
from seabattle_service.server import address_of, listen
from seabattle_tournaments.lineup import Lineup
from seabattle_tournaments.plans import setup_of
from seabattle_tournaments.runs import TournamentRun
from seabattle_tournaments.saved_runs import new_run

from .. import reports
from ..endpoint import Endpoint
from ..options import Commands, Host, Port
from ..runtime import asked_to_stop
from ..settings import read_settings
from ..wiring import USUAL_PORT, WiredArena, open_arena
from .serve import serving_arena

app = Commands()


@app.command()
async def demo(
    host: Host = "127.0.0.1",
    port: Port = None,
    pace_ms: Annotated[int, Option(min=0, max=2000, help="The pause before a move on a 10×10 board.")] = 150,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
    stay: Annotated[bool | None, Option(help="Keep serving afterwards. The default in a terminal.")] = None,
) -> None:
    os.environ.setdefault(*ONE_THREAD)  # Before the admiral imports numpy.
    settings = read_settings().model_copy(update={"database_url": None, "broker_url": None})
    listener = listen(host, port, USUAL_PORT)
    url = address_of(listener)
    # The tournaments have services of their own, as those of any command beside `serve all` do.
    async with (
        open_arena(settings) as served,
        serving_arena(served, "all", Endpoint(listener)),
        open_arena(settings) as arena,
    ):
        print(f"Watch at {url}\nPlay at {url}/#/play", flush=True)
        # Without a display, Python would start a text browser in this very terminal.
        if browser and (sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()):
            asyncio.get_running_loop().run_in_executor(None, webbrowser.open, url)
        with asked_to_stop() as stop:
            async with arena.with_services() as partition, asyncio.TaskGroup() as group:
                for variant in VARIANTS:
                    group.create_task(_play(arena, partition, variant, pace_ms, stop))
            if (sys.stdout.isatty() if stay is None else stay) and not stop.is_set():
                print(f"\nThe page stays at {url} until Ctrl-C.", flush=True)
                await stop.wait()


class _Paced:
    def __init__(self, brain: Brain, seconds: float) -> None:
        self.keeps_lines, self.games_at_once = brain.keeps_lines, brain.games_at_once
        self._brain = brain
        self._seconds = seconds

    def ask(self, seat: Seat) -> Answer:
        return self._slowly(seat)

    async def _slowly(self, seat: Seat) -> bytes | None:
        # Larger boards take many more moves, so those come faster.
        await asyncio.sleep(self._seconds * 100 / (seat.state.rules.width * seat.state.rules.height))
        answer = self._brain.ask(seat)
        return answer if isinstance(answer, bytes) else await answer

    def finish(self, seat: Seat, ending: GameOver) -> None:
        self._brain.finish(seat, ending)


async def _play(arena: WiredArena, partition: int, variant: str, pace_ms: int, stop: asyncio.Event) -> None:
    entrants = [entrant_of(name) for name in BUILT_INS]
    setup = setup_of(entrants, [PRESETS[variant]], games=2, title=f"Demo: {variant}")
    run = new_run(f"demo-{variant}", entrants, None, 4)
    run.partition = partition
    run.save(arena.home)
    # At this pace even the admiral can think on the event loop, which spares twenty processes.
    kinds = {**INLINE, "admiral": seabattle_bots.Admiral}
    brains = {bot: InlineBrain(kinds[bot.name], partial(run.seed_for, bot.name)) for bot in entrants}
    paced: dict[Entrant, Brain] = {bot: _Paced(brain, pace_ms / 1000) for bot, brain in brains.items()}
    running = TournamentRun(arena, accounts_in(arena), run, Start(setup), Lineup(paced, []), throwaway=True)
    tournament = await running.play(stop)
    print()
    reports.show(report_of(tournament))
    sys.stdout.flush()
