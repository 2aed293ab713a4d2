"""A worker's part in the doctor's checkup: its own home, sandbox and starters."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from socket import gethostname

import structlog
from msgspec.structs import replace

from seabattle_arena.doctor.clock import now_ms
from seabattle_arena.doctor.findings import Finding
from seabattle_arena.doctor.home import try_home
from seabattle_arena.doctor.starters import try_starters
from seabattle_runner.sandbox.limits import Limits, Sandbox
from seabattle_service.tasks import is_set_within
from seabattle_service.timings import CHECKUP
from seabattle_tournaments.jobs.forms import Health, Orders

_NICENESS = 10


class Examiner:
    """Tries the home at every round, and the starters when it is asked.

    It also tries those once by itself, but not at the start, when games that waited need the cores.
    They are tried one at a time, and give way to bots.
    """

    def __init__(self, home: Path, hidden: tuple[str, ...], changed: Callable[[], object]) -> None:
        self.health: Health | None = None
        self._home = home
        self._hidden = hidden
        self._changed = changed
        self._limits = Limits()
        self._asked: str | None = None
        self._is_asked = asyncio.Event()

    def hear(self, orders: Orders) -> None:
        self._limits = orders.policy.limits
        if orders.checkup not in (None, self._asked):
            self._asked = orders.checkup
            self._is_asked.set()

    async def run(self) -> None:
        while True:
            self._is_asked.clear()
            try:
                await self._examine()
            except Exception:  # No checkup may end the arena.
                structlog.get_logger().exception("checkup_failed")
            await is_set_within(self._is_asked, CHECKUP.seconds)

    async def _examine(self) -> None:
        before, asked = self.health, self._asked
        home = await try_home(self._home, runs_bots=True)
        health = replace(before, home=home) if before else Health(gethostname(), home)
        # The free room changes all the time, and is news only to one who asks.
        has_changed = not before or _codes(before.home) != _codes(home)
        if asked != health.asked or (before and (has_changed or "sandbox" not in _codes(before.starters))):
            starters = []
            if all(one.level != "failure" for one in home):
                sandbox = Sandbox(self._limits, self._hidden, niceness=_NICENESS)
                starters = await try_starters(self._home, sandbox, at_once=1)
            has_changed |= asked != health.asked or starters != health.starters
            health = replace(health, starters=starters, tried_at=now_ms() if starters else None, asked=asked)
        if has_changed:
            self.health = health
            self._changed()


def _codes(findings: list[Finding]) -> list[str]:
    return [one.code for one in findings]
