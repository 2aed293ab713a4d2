import asyncio
import os
import signal
import time
from functools import partial

import psutil
import pytest

from seabattle_errors import InputError, UnavailableError
from seabattle_runner.hand_ins.tidying import receive
from seabattle_service.offload import offload
from tests.support.waiting import eventually


async def test_it_runs_in_another_process_that_imports_nothing_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)
    assert await offload(os.getppid) == os.getpid()


async def test_our_errors_arrive_and_a_death_is_the_arenas_fault():
    with pytest.raises(InputError, match=r"bot\.zip"):
        await offload(partial(receive, "bot.zip", b"PK\3\4 and no more"))
    with pytest.raises(UnavailableError, match="code -9"):
        await offload(partial(signal.raise_signal, signal.SIGKILL))


async def test_work_that_is_cancelled_ends():
    async def helpers():
        ours = psutil.Process().children()
        return [one for one in ours if one.pid not in before]

    async def all_gone():
        return not await helpers()

    before = {one.pid for one in psutil.Process().children()}
    task = asyncio.create_task(offload(partial(time.sleep, 200)))
    await eventually(helpers)
    task.cancel()
    await eventually(all_gone)
