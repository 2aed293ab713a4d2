"""Plays one bot's games in one tournament."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, suppress
from functools import partial

from msgspec.structs import replace

from seabattle_errors import ConflictError, InputError, SeabattleError, UnavailableError
from seabattle_protocol import limits, names
from seabattle_protocol.messages import GameOver, command_line
from seabattle_runner.entrants import Entrant, brain_in_process, brain_of
from seabattle_runner.processes.logs import BotLog
from seabattle_runner.processes.move_log import MoveLog
from seabattle_runner.processes.pool import open_pool
from seabattle_runner.processes.print_order import Care
from seabattle_runner.processes.program import ProgramError
from seabattle_runner.processes.program_state import ProgramState
from seabattle_runner.processes.stdio_brain import StdioBrain
from seabattle_runner.sandbox.limits import MB, Policy
from seabattle_sdk.brains import CRASHED, Answer, Brain, Seeds
from seabattle_sdk.seat import Seat
from seabattle_service.tasks import first_to_end
from seabattle_store.bot_logs import GameLog
from seabattle_tournaments.jobs import work
from seabattle_tournaments.jobs.forms import LOGS_AT_ONCE, PlayJob
from seabattle_tournaments.saved_runs import hello_of

from .client import SeededClient
from .context import Context, warn
from .host import await_room
from .meters import TimeMeter

_SECONDS = 0.1
_GAME_OVER_SECONDS = 10
# Any stranger can start a game against a hand-in, so those leave the cores to verdicts and grading.
_GUESTS_NICENESS = 10
# A ladder plays many matches at once, so a bot that has this much memory at its start gets few processes.
_LARGE_BYTES, _LARGE_PROCESSES = 64 * MB, 2


class LogSender:
    """Sends what a hand-in printed in each game to the arena, once that game is over."""

    def __init__(self, add_logs: Callable[[Mapping[str, GameLog]], Awaitable[None]]) -> None:
        self._add_logs = add_logs
        self._logs: dict[str, MoveLog] = {}
        self._sent: dict[str, int] = {}  # How much of each. A bot may print more about a game after its end.
        self._has_logs = asyncio.Event()

    def open(self, game: str) -> BotLog:
        self._has_logs.set()
        return self._logs.setdefault(game, MoveLog())

    async def run(self, is_playing: Callable[[str], bool]) -> None:
        while await self._has_logs.wait():
            await asyncio.sleep(_SECONDS)
            await self.send(is_playing)

    async def send(self, is_playing: Callable[[str], bool]) -> None:
        """Send the logs of games that are over.

        What cannot be sent now is tried again, as far as the arena would keep it.
        """
        over = [game for game in self._logs if not is_playing(game)]
        due = [game for game in over if self._logs[game].changes != self._sent.get(game, 0)][-limits.LOGS :]
        with suppress(UnavailableError):
            for start in range(0, len(due), LOGS_AT_ONCE):
                some = {game: self._logs[game] for game in due[start : start + LOGS_AT_ONCE]}
                seen = {game: log.changes for game, log in some.items()}
                await self._add_logs({game: GameLog(log.text(), log.index()) for game, log in some.items()})
                self._sent |= seen
        for age, game in enumerate(reversed(over)):
            log = self._logs[game]
            if age >= limits.LOGS or (log.is_closed and log.changes == self._sent.get(game, 0)):
                del self._logs[game]
                self._sent.pop(game, None)


class UnbuiltError(SeabattleError):
    """An accepted version did not build here. It may on another worker."""


async def run_play(
    context: Context, job: PlayJob, policy: Policy, ending: asyncio.Event, meter: TimeMeter
) -> None:
    """Play a bot's games until its tournament is `ending`, and the bot has heard so."""
    logs, seeds = (
        LogSender(partial(work.add_logs, context.arena, context.holder, job.lease)),
        dict[str, int](),
    )
    client: SeededClient | None = None

    async def host() -> None:
        nonlocal client
        async with AsyncExitStack() as held:
            brain = await _brain(
                context, job, policy, held, lambda game: seeds.get(game, 0), logs.open, meter
            )
            hello = hello_of(Entrant(job.bot, job.command), brain, _capacity(context, job, brain, meter))
            fetch_seeds = partial(work.seeds, context.arena, context.holder, job.lease)
            meter.client = client = SeededClient(context.bus_of(job.lease), brain, hello, seeds, fetch_seeds)
            await first_to_end(_play(context, job, client), _see_out(client, ending))

    # Logs go on being sent while its processes end, which takes seconds if one hangs.
    await first_to_end(host(), logs.run(lambda game: client is not None and client.is_playing(game)))
    await logs.send(lambda _: False)  # With what its processes printed as they ended.


async def _play(context: Context, job: PlayJob, client: SeededClient) -> None:
    await await_room(partial(work.busy_rivals, context.arena, context.holder, job.lease), warn)
    await client.run(patient=True)


async def _see_out(client: SeededClient, ending: asyncio.Event) -> None:
    await ending.wait()
    with suppress(TimeoutError):
        async with asyncio.timeout(_GAME_OVER_SECONDS):
            while not client.is_idle:
                await asyncio.sleep(0.01)


def _capacity(context: Context, job: PlayJob, brain: Brain, meter: TimeMeter) -> int | None:
    """Give the bot's capacity, or None to leave it to the bot."""
    if job.capacity or job.command:
        return job.capacity or context.capacity
    if job.processes == 1:
        return None
    is_large = meter.pool and any(one.memory_bytes() > _LARGE_BYTES for one in meter.pool.processes)
    return max(_LARGE_PROCESSES if is_large else job.processes, brain.games_at_once)


async def _brain(
    context: Context,
    job: PlayJob,
    policy: Policy,
    held: AsyncExitStack,
    seeds: Seeds,
    logs: Callable[[str], BotLog],
    meter: TimeMeter,
) -> Brain:
    if job.version is None:
        assert job.command in names.BUILT_INS, "whatever a job says, no command line is run here"
        if not job.rated:  # Any stranger can start such a game, and a process for each would be too much.
            return brain_in_process(job.command, seeds)
        pool = await held.enter_async_context(open_pool(warn, context.clock))
        return await brain_of(Entrant(job.bot, job.command), pool, seeds, games_at_once=job.games_at_once)
    try:
        policy = policy.with_built_ins(job.built_ins)
        building = context.built(job.lease, job.version, policy, is_draft=job.is_draft)
        built = await held.enter_async_context(building)
    except ConflictError:
        raise
    except InputError as error:
        await context.machine.rule_out_own_fault(str(error))
        if job.is_last_try:
            return _UnbuiltBrain(str(error), logs)
        raise UnbuiltError from None  # The compiler's words quote her code, and so stay out of our log.
    meter.pool = pool = await held.enter_async_context(open_pool(warn, context.clock))
    # Unrated games are the ones that authors debug, and are few.
    care = Care.ONCE_IT_PRINTS if job.rated or job.is_for_guest else Care.ALWAYS
    program = built.program(job.bot)
    if job.is_for_guest and program.sandbox:
        program = program._replace(sandbox=replace(program.sandbox, niceness=_GUESTS_NICENESS))
    state = ProgramState(program, job.games_at_once, lambda _: None, care=care)
    brain = StdioBrain(pool, state, seeds, logs)
    try:
        await brain.start()
    except ProgramError as error:  # Each game then tries to start it, and has its last words in the log.
        await context.machine.rule_out_own_fault(str(error))
    return brain


class _UnbuiltBrain:
    """Stands in for a version that does not build.

    It loses every game, so that the others' tournament can end.
    """

    keeps_lines = False
    games_at_once = 1

    def __init__(self, problem: str, logs: Callable[[str], BotLog]) -> None:
        self._problem = problem
        self._logs = logs

    def ask(self, seat: Seat) -> Answer:
        (log := self._logs(seat.game)).reach(seat.turn)
        log.note(f"this version can no longer be built: {self._problem}")
        log.close()
        return command_line(CRASHED, seat.game, seat.turn)

    def finish(self, seat: Seat, ending: GameOver) -> None:
        pass
