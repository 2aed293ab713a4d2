"""Tests wait for conditions, never for fixed times."""

import asyncio
import time


def until(condition, seconds=60):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while True:
        began = time.monotonic()
        if value := condition():
            return value
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        # A costly condition, such as a command, must leave a core to what it waits for.
        time.sleep(min(max(0.03, time.monotonic() - began), 0.2))


async def eventually(condition, seconds=60):
    async with asyncio.timeout(seconds):
        while not (value := await condition()):
            await asyncio.sleep(0.02)
    return value
