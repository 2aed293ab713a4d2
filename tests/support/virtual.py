"""An event loop whose clock jumps ahead whenever nothing is ready, so that minutes pass in milliseconds."""

import asyncio
import functools
import inspect
import selectors
from unittest.mock import patch

import structlog

_EPOCH = 1_800_000_000


class _Leaping(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "every task waits for ever"
        self.now += timeout
        return []


def in_virtual_time(work):
    selector = _Leaping()
    with (
        patch("time.monotonic", lambda: selector.now),
        patch("time.time", lambda: _EPOCH + selector.now),
        structlog.testing.capture_logs(),
        asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(selector)) as runner,
    ):
        return runner.run(work)


def freeze_the_process(seconds):
    """Time passes while no task runs."""
    asyncio.get_running_loop()._selector.now += seconds


def as_virtual_test(test, run):
    """A plain test that calls `run`, which gives `test` its first argument. pytest gives the others."""

    @functools.wraps(test)
    def wrapper(**fixtures):
        in_virtual_time(run(**fixtures))

    signature = inspect.signature(test)
    wrapper.__signature__ = signature.replace(parameters=list(signature.parameters.values())[1:])
    del wrapper.__wrapped__
    return wrapper
