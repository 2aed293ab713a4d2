"""The event loop of a command: signals, logs and background work."""

import asyncio
import gc
import logging
import resource
import signal
import sys
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, TypeVar

import structlog
from structlog.typing import EventDict

from seabattle_protocol import names

T = TypeVar("T")
# Our matrices are small, and after each of them numpy's idle threads would spin on every core.
ONE_THREAD = ("OPENBLAS_NUM_THREADS", "1")

_on_signal: list[Callable[[], object]] = []


def run_async(work: Coroutine[Any, Any, T], *, service: str | None = None) -> T:
    """A signal cancels the work, so that its clean-up runs. A `service` logs all that it does, as JSON."""
    _set_up_logs(service)
    with suppress(ValueError, OSError):
        # Each spectator and each bot's pipe is an open file.
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65_536) if most > 0 else 10_240, most))
    # Games make many short-lived objects and few cycles, so the default collects far too often.
    gc.freeze()
    gc.set_threshold(5000, 10, 10)
    try:
        from uvloop import new_event_loop
    except ImportError:
        from asyncio import new_event_loop  # type: ignore[assignment]
    try:
        with asyncio.Runner(loop_factory=new_event_loop) as runner:
            return runner.run(_interruptible(work))
    except asyncio.CancelledError:
        sys.exit(130)


async def _interruptible(work: Coroutine[Any, Any, T]) -> T:
    task = asyncio.current_task()
    assert task
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Respect nohup.
            asyncio.get_running_loop().add_signal_handler(
                number, lambda: _on_signal.pop()() if _on_signal else task.cancel()
            )
    return await work


@contextmanager
def asked_to_stop() -> Iterator[asyncio.Event]:
    """The first signal only sets this event. A second one cancels."""
    stop = asyncio.Event()
    _on_signal.append(stop.set)
    try:
        yield stop
    finally:
        _on_signal.clear()


@asynccontextmanager
async def background(*jobs: Coroutine[Any, Any, Any]) -> AsyncIterator[None]:
    """Run the jobs beside the block. One that fails interrupts it."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(job) for job in jobs]
        yield
        for task in tasks:
            task.cancel()


def _with_tournament(_: object, __: str, line: EventDict) -> EventDict:
    if line.get("game"):
        line.setdefault("tournament", names.tournament_of(line["game"]))
    return line


def _set_up_logs(service: str | None) -> None:
    steps: list[Any] = [structlog.processors.add_log_level, _with_tournament]
    if service:
        steps += [
            lambda _, __, line: line | {"service": service},
            structlog.processors.TimeStamper("iso"),
            structlog.processors.format_exc_info,
        ]
    render = structlog.processors.JSONRenderer() if service else structlog.dev.ConsoleRenderer(colors=False)
    structlog.configure(
        processors=[*steps, render],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO if service else logging.WARNING),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=render, foreign_pre_chain=steps))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    # It logs a traceback for each broken connection, which we report in one line.
    logging.getLogger("sqlalchemy.pool").setLevel(logging.CRITICAL)
