"""Plays one bot's games in one tournament."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from functools import partial

from seabattle_errors import ConflictError, InputError, SeabattleError
from seabattle_organiser.saved_runs import hello_of
from seabattle_organiser.work_forms import Policy, SeatJob
from seabattle_protocol import names
from seabattle_protocol.messages import GameOver, command_line
from seabattle_runner.entrants import Entrant, brain_in_process, brain_of
from seabattle_runner.processes.logs import BotLog
from seabattle_runner.processes.pool import open_pool
from seabattle_runner.processes.program import ProgramError
from seabattle_runner.processes.program_state import ProgramState
from seabattle_runner.processes.stdio_brain import StdioBrain
from seabattle_sdk.brains import CRASHED, Answer, Brain, Seeds
from seabattle_sdk.seat import Seat
from seabattle_service.tasks import first_to_end

from .context import Context, warn
from .log_sender import LogSender
from .rivals import await_room
from .seeded_client import SeededClient

_GAME_OVER_SECONDS = 10


class UnbuiltError(SeabattleError):
    """An accepted version did not build here. It may on another worker."""


async def run_seat(context: Context, job: SeatJob, policy: Policy, ending: asyncio.Event) -> None:
    """Until its tournament is `ending`, and the bot has heard so."""
    logs, seeds = LogSender(partial(context.work.add_logs, job.lease)), dict[str, int]()
    async with AsyncExitStack() as held:
        brain = await _brain(context, job, policy, held, lambda game: seeds.get(game, 0), logs.open)
        hello = hello_of(Entrant(job.bot, job.command), brain, _capacity(context, job, brain))
        client = SeededClient(
            context.bus_of(job.lease), brain, hello, seeds, partial(context.work.seeds, job.lease)
        )

        async def play() -> None:
            await await_room(partial(context.work.busy_rivals, job.lease), warn)
            await client.run(patient=True)

        async def see_out() -> None:
            await ending.wait()
            with suppress(TimeoutError):
                async with asyncio.timeout(_GAME_OVER_SECONDS):
                    while not client.is_idle:
                        await asyncio.sleep(0.01)

        await first_to_end(play(), see_out(), logs.run(client.is_playing))
    await logs.send(lambda _: False)  # With what its processes printed as they ended.


def _capacity(context: Context, job: SeatJob, brain: Brain) -> int | None:
    """None leaves it to the bot."""
    if job.capacity or job.command:
        return job.capacity or context.capacity
    return max(job.processes, brain.games_at_once) if job.processes > 1 else None


async def _brain(
    context: Context,
    job: SeatJob,
    policy: Policy,
    held: AsyncExitStack,
    seeds: Seeds,
    logs: Callable[[str], BotLog],
) -> Brain:
    if job.version is None:
        assert job.command in names.BUILT_INS, "whatever a job says, no command line is run here"
        if not job.rated:  # Any stranger can start such a game, and a process for each would be too much.
            return brain_in_process(job.command, seeds)
        pool = await held.enter_async_context(open_pool(warn, context.clock))
        return await brain_of(Entrant(job.bot, job.command), pool, seeds, games_at_once=job.games_at_once)
    try:
        built = await held.enter_async_context(context.built(job.lease, job.version, policy))
    except ConflictError:
        raise
    except InputError as error:
        if job.is_last_try:
            return _UnbuiltBrain(str(error), logs)
        raise UnbuiltError from None  # The compiler's words quote her code, and so stay out of our log.
    pool = await held.enter_async_context(open_pool(warn, context.clock))
    brain = StdioBrain(
        pool, ProgramState(built.program(job.bot), job.games_at_once, lambda _: None), seeds, logs
    )
    with suppress(ProgramError):  # Each game then tries to start it, and has its last words in the log.
        await brain.start()
    return brain


class _UnbuiltBrain:
    """It loses every game, so that the others' tournament can end."""

    keeps_lines = False
    games_at_once = 1

    def __init__(self, problem: str, logs: Callable[[str], BotLog]) -> None:
        self._problem = problem
        self._logs = logs

    def ask(self, seat: Seat) -> Answer:
        (log := self._logs(seat.game)).note(f"this version can no longer be built: {self._problem}")
        log.close()
        return command_line(CRASHED, seat.game, seat.turn)

    def finish(self, seat: Seat, ending: GameOver) -> None:
        pass
