"""The event loop of a command: its signals and its limits."""

import asyncio
import gc
import resource
import signal
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from seabattle_service.logs import set_up_logs

T = TypeVar("T")
_on_signal: list[Callable[[], object]] = []


def run_async(work: Coroutine[Any, Any, T], *, service: str | None = None) -> T:
    """A signal cancels the work, so that its clean-up runs. A `service` logs all that it does, as JSON."""
    set_up_logs(service)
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
