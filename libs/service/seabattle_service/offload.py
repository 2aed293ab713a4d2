"""Runs a long computation in a process of its own. In a thread it would hold up everything else.

The workers of anyio's and multiprocessing's pools take a file in the current folder for a module, and that
folder may hold students' code. `anyio.run_process` can pass -P, but outlives a cancelled asyncio task.
"""

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from subprocess import PIPE
from typing import TypeVar, cast

from seabattle_errors import SeabattleError, UnavailableError

T = TypeVar("T")

_NICENESS = 10


async def offload(work: Callable[[], T], *, is_quick: bool = False, niceness: int = _NICENESS) -> T:
    """Run `work` in a new process, and give its result.

    Both are pickled, so `work` is a module's function or a `partial` of one.
    What `is_quick` would take less time than a process's start, and gets a thread.
    """
    if is_quick:
        return await asyncio.to_thread(work)
    try:
        # With -P, no file in the current folder is taken for a module.
        child = await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-m", __name__, stdin=PIPE, stdout=PIPE, start_new_session=True
        )
    except OSError as error:
        raise UnavailableError(f"this machine cannot start a process: {error.strerror}") from None
    try:
        output, _ = await child.communicate(pickle.dumps((work, niceness)))
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        await child.wait()
    if child.returncode:
        raise UnavailableError(f"a helping process ended with code {child.returncode}; try again")
    if isinstance(result := pickle.loads(output), SeabattleError):
        raise result
    return cast(T, result)


def _work() -> None:
    work, niceness = pickle.load(sys.stdin.buffer)
    os.nice(niceness)
    try:
        result = work()
    except SeabattleError as error:
        result = error
    with suppress(BrokenPipeError):
        pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _work()
