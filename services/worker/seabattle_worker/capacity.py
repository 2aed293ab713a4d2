"""How many games a worker's bot offers to play at once."""

from seabattle_runner.processes.process import Process
from seabattle_runner.sandbox.limits import MB, Limits
from seabattle_sdk.brains import Brain
from seabattle_tournaments.jobs.forms import PlayJob
from seabattle_tournaments.saved_runs import PROCESSES

from .meters import TimeMeter

# A bot is light if, after so many answers, it has thought no longer than this for each,
_ANSWERS, _ANSWER_MS = 50, 5
# if it has started in so much CPU time, and while no process of it has more than this share of its memory.
_START_SECONDS, _MEMORY_SHARE = 0.3, 1 / 8


class HandInCapacity:
    """The capacity of a hand-in that has been started.

    One that plays a game at a time gets more than a few processes only once it has proved light.
    """

    def __init__(self, job: PlayJob, brain: Brain, meter: TimeMeter, limits: Limits) -> None:
        self._most = job.processes
        self._brain = brain
        self._meter = meter
        self._most_bytes = limits.memory_mb * MB * _MEMORY_SHARE
        self._is_heavy = any(one.cpu_seconds() > _START_SECONDS for one in self._processes)

    def __call__(self) -> int:
        at_once = self._brain.games_at_once
        if at_once < self._most and self._is_light():
            return self._most
        return max(at_once, min(self._most, PROCESSES))

    @property
    def _processes(self) -> list[Process]:
        return self._meter.pool.processes if self._meter.pool else []

    def _is_light(self) -> bool:
        client = self._meter.client
        if self._is_heavy or client is None or client.answers < _ANSWERS:
            return False
        self._is_heavy = any(one.memory_bytes() > self._most_bytes for one in self._processes)
        return not self._is_heavy and client.thinking_ms <= _ANSWER_MS * client.answers
