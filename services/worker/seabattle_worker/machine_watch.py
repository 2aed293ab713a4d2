"""Whether this machine can run hand-ins. That may change at any time, as with an upgrade or a new policy."""

import asyncio
from collections.abc import Callable
from pathlib import Path

import structlog

from seabattle_arena.doctor.findings import found_in
from seabattle_errors import UnavailableError
from seabattle_runner.builds.building import sandbox_problem, toolchains
from seabattle_runner.builds.noexec import noexec_behind, noexec_problem
from seabattle_runner.python_packages import python_packages, useful_packages
from seabattle_service.tasks import Retry, is_set_within
from seabattle_tournaments.jobs.forms import Capabilities

HAND_INS_WAIT = "hand-ins will wait: "  # How `/readyz` begins to say so.
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 1, 30
_log = structlog.get_logger()


class MachineWatch:
    def __init__(self, builds: Path, on_change: Callable[[], None]) -> None:
        self.capabilities: Capabilities | None = None
        self.is_tried = False
        self.problem: str | None = None  # Why some or all hand-ins cannot run, with the cure.
        self._builds = builds
        self._on_change = on_change
        self._in_doubt = asyncio.Event()

    async def run(self, is_working: Callable[[], bool]) -> None:
        """Try the machine at the start, after a fault, and now and then while it works or has a problem.

        Without a sandbox the worker still plays for built-ins.
        """
        pause = _FIRST_PAUSE_SECONDS
        while True:
            await self._try()
            if self.problem:
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
                continue
            pause = _FIRST_PAUSE_SECONDS
            while not (await is_set_within(self._in_doubt, _LONGEST_PAUSE_SECONDS) or is_working()):
                pass

    def doubt(self) -> None:
        self._in_doubt.set()

    async def rule_out_own_fault(self, said: str) -> None:
        """Raise `UnavailableError` if a bot that has failed with these words may owe that to the machine."""
        if problem := noexec_behind(said, self._builds) or await sandbox_problem():
            raise UnavailableError(str(problem))

    async def _try(self) -> None:
        self._in_doubt.clear()
        no_sandbox = await sandbox_problem()
        problem = str(no_sandbox) if no_sandbox else noexec_problem(self._builds)
        if problem and problem != self.problem:
            _log.warning("no_sandbox" if no_sandbox else "no_compiled_bots", cause=problem)
        self.problem, self.is_tried = problem, True
        if no_sandbox:
            self._tell(Capabilities(problem, finding=found_in("no_sandbox", no_sandbox)))
        elif self.capabilities is None or self.capabilities.problem:
            found = await Retry("worker_waiting", _FIRST_PAUSE_SECONDS).run(toolchains)
            _log.info("toolchains", **found)
            self._tell(Capabilities(None, found, await asyncio.to_thread(python_packages)))
            await asyncio.to_thread(useful_packages)  # Now, so that no game waits for it at a bot's crash.

    def _tell(self, capabilities: Capabilities) -> None:
        if capabilities != self.capabilities:
            self.capabilities = capabilities
            self._on_change()
